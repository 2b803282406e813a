datadir = get_option('datadir')

install_data('makespan-cli.bash', rename: 'makespan-cli', install_dir: datadir / 'bash-completion/completions')

make_man_page = find_program('make-man-page')
programs = {'makespan-cli': cli}
if adwaita.found()
  programs += {'makespan': gui}
endif
foreach name, program : programs
  custom_target(output: name + '.1', command: [make_man_page, program], capture: true,
    install: true, install_dir: get_option('mandir') / 'man1')
endforeach

if not adwaita.found()
  subdir_done()
endif

program = get_option('prefix') / get_option('bindir') / 'makespan'
# xdg-open does not understand quotes, so they are used only where they must be.
names = {'app_id': app_id, 'program': program.contains(' ') ? '"@0@"'.format(program) : program}

desktop_file = i18n.merge_file(
  input: configure_file(input: app_id + '.desktop.in.in', output: '@BASENAME@', configuration: names),
  output: app_id + '.desktop', type: 'desktop', po_dir: '../po',
  install: true, install_dir: datadir / 'applications',
)
metainfo = i18n.merge_file(
  input: app_id + '.metainfo.xml.in', output: app_id + '.metainfo.xml', po_dir: '../po',
  install: true, install_dir: datadir / 'metainfo',
)
configure_file(input: app_id + '.service.in', output: '@BASENAME@', configuration: names,
  install_dir: datadir / 'dbus-1/services')
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')
install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')

gnome.post_install(glib_compile_schemas: true, gtk_update_icon_cache: true, update_desktop_database: true,
  update_mime_database: true)
