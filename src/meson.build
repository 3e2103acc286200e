includes = include_directories('.', '..')

core_deps = [
  dependency('gio-2.0', version: '>= 2.74'),
  dependency('gio-unix-2.0'),
  dependency('gmodule-no-export-2.0'),
  dependency('gnutls'),
  dependency('hiredis'),
  dependency('json-glib-1.0'),
  dependency('libcmark-gfm'),
  dependency('libgda-5.0', include_type: 'system'),
  dependency('libmariadb'),
  dependency('libmongoc-1.0', include_type: 'system'),
  dependency('libpq'),
  dependency('libsecret-1'),
  dependency('libsoup-3.0'),
  dependency('libxml-2.0', include_type: 'system'),
  dependency('odbc'),
  dependency('sqlite3'),
  dependency('tomlplusplus'),
  dependency('xlsxwriter'),
  dependency('yaml-0.1'),
  cc.find_library('csv', has_headers: 'csv.h'),
  cc.find_library('pg_query', has_headers: 'pg_query.h'),
  cc.find_library('m'),
]

ui_deps = [
  dependency('gtk4', version: '>= 4.8'),
  dependency('gtksourceview-5'),
  dependency('libadwaita-1', version: '>= 1.2'),
  cc.find_library('cmark-gfm-extensions'),
]

core_sources = []
subdir('base')
subdir('sql')
subdir('table')
subdir('llm')
subdir('db')
subdir('engines')
subdir('guard')
subdir('knowledge')
subdir('tools')
subdir('agent')
subdir('app')
subdir('serve')
subdir('ui')
subdir('cli')

ui_resources = gnome.compile_resources('dba-ui', 'ui/ui.gresource.xml', c_name: 'dba_ui')

# Resources register themselves from a constructor that nothing refers to, so they are linked whole.
core_dep = declare_dependency(
  link_with: static_library('core', core_sources, dependencies: core_deps,
                            include_directories: includes),
  link_whole: static_library('data', data_resources, dependencies: core_deps[0]),
  dependencies: core_deps,
  include_directories: includes,
)

ui_dep = declare_dependency(
  link_with: static_library('ui', ui_sources, dependencies: [core_deps, ui_deps],
                            include_directories: includes),
  link_whole: static_library('ui-data', ui_resources, dependencies: core_deps[0]),
  dependencies: [core_dep, ui_deps],
)

dbagent = executable('dbagent', cli_sources, dependencies: [ui_dep, dependency('libedit')],
                     install: true)

subdir('library')
