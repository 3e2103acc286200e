project('dbagent', 'c', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'],
)

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

config = configuration_data()
config.set_quoted('APP_ID', 'org.dbagent.App')
config.set_quoted('GETTEXT_PACKAGE', 'dbagent')
config.set_quoted('LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('PACKAGE_VERSION', meson.project_version())
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="dbagent"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-Wformat=2',
  '-Wno-format-nonliteral',
  '-Wno-missing-field-initializers',
  '-Wno-unused-parameter',
  '-Wshadow',
  language: ['c', 'cpp'],
)
add_project_arguments('-Wmissing-prototypes', '-Wstrict-prototypes', language: 'c')

subdir('data')
subdir('help')
subdir('po')
subdir('src')
subdir('data/install')
subdir('examples')
if get_option('tests')
  subdir('tests')
endif
