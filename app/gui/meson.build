gui_sources = files(
  'main.c',
  'ms-application.c',
  'ms-banner.c',
  'ms-file-dialog.c',
  'ms-flame-page.c',
  'ms-graph-page.c',
  'ms-inspector.c',
  'ms-notice-bar.c',
  'ms-option-controls.c',
  'ms-overview-page.c',
  'ms-page.c',
  'ms-pages.c',
  'ms-recent.c',
  'ms-report-pane.c',
  'ms-reports-page.c',
  'ms-run-view.c',
  'ms-samples.c',
  'ms-session.c',
  'ms-settings.c',
  'ms-shortcuts.c',
  'ms-tab.c',
  'ms-tables-pane.c',
  'ms-timeline-page.c',
  'ms-view-state.c',
  'ms-watch.c',
  'ms-window.c',
)

resources = gnome.compile_resources('resources', 'makespan.gresource.xml', source_dir: ['.', '../../data'])
schemas = custom_target(input: '../../data' / app_id + '.gschema.xml', output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir=@OUTDIR@', meson.project_source_root() / 'data'],
  install: true, install_dir: get_option('datadir') / 'makespan')
gui = executable('makespan', gui_sources, resources, schemas, dependencies: [commands, widgets], install: true)
