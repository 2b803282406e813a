project('makespan', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu17', 'warning_level=2', 'optimization=2', 'debug=true'],
)

app_id = 'io.github.makespan.Makespan'
cc = meson.get_compiler('c')
i18n = import('i18n')
gnome = import('gnome')

# One source builds on these and on current releases: newer calls warn, and later deprecations stay quiet.
foreach library, version : {'GLIB': '2_74', 'GDK': '4_8', 'ADW': '1_2'}
  foreach bound : ['MIN_REQUIRED', 'MAX_ALLOWED']
    add_project_arguments('-D@0@_VERSION_@1@=@0@_VERSION_@2@'.format(library, bound, version), language: 'c')
  endforeach
endforeach
add_project_arguments(
  '-DG_LOG_DOMAIN="Makespan"',
  cc.get_supported_arguments(
    '-Wshadow', '-Wmissing-prototypes', '-Wformat=2', '-Wvla', '-Wundef',
    # Callbacks ignore parameters, tables leave members zero, and formats are translated.
    '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-Wno-format-nonliteral',
    # Lets floor() and its like be inlined.
    '-fno-math-errno',
  ),
  language: 'c',
)

config = configuration_data()
config.set_quoted('APP_ID', app_id)
config.set_quoted('PACKAGE_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('LOCALEDIR', get_option('prefix') / get_option('localedir'))
configure_file(output: 'config.h', configuration: config)

root = include_directories('.')
adwaita = dependency('libadwaita-1', version: '>= 1.2', required: get_option('gui'), include_type: 'system')

subdir('model')
subdir('widgets')
subdir('app/commands')
subdir('app/cli')
if adwaita.found()
  subdir('app/gui')
endif
subdir('data')
subdir('po')
if get_option('tests')
  json_glib = dependency('json-glib-1.0', include_type: 'system')
  subdir('tests')
endif
