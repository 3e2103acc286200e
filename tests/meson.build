test_env = environment({
  'DBA_SOURCE_DIR': meson.project_source_root(),
  'G_DEBUG': 'gc-friendly',
  'G_SLICE': 'always-malloc',
  'GIO_USE_VFS': 'local',
  'GSETTINGS_BACKEND': 'memory',
  'GSK_RENDERER': 'cairo',
  'GTK_A11Y': 'none',
  'LSAN_OPTIONS': 'suppressions=@0@/support/leaks.supp'.format(meson.current_source_dir()),
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
})

support_sources = files(
  'support/test-cases.c',
  'support/test-database.c',
  'support/test-dialects.c',
  'support/test-guard.c',
  'support/test-health.c',
  'support/test-http.c',
  'support/test-llm.c',
  'support/test-relay.c',
  'support/test-rows.c',
  'support/test-sql-properties.c',
  'support/test-subject.c',
  'support/test-support.c',
  'support/test-tools.c',
  'support/test-tuning.c',
)

support_dep = declare_dependency(
  link_with: static_library('support', support_sources, dependencies: core_deps,
                            include_directories: includes),
  include_directories: '.',
)

# Each is FOLDER/test-NAME.c.
suites = {
  'agent': ['fan-out', 'gathering', 'review', 'route'],
  'app': ['core', 'lesson-files', 'plan-files', 'settings', 'suggest', 'themes'],
  'base': ['excerpt', 'json-span', 'json', 'right-of-way', 'task'],
  'db': ['catalog', 'files', 'health', 'hosts', 'login', 'plan-review', 'recovery', 'statements',
    'tunnel', 'url', 'values', 'watch'],
  'engines': ['conformance', 'odbc-cases', 'odbc-keywords', 'odbc-plans'],
  'guard': ['audit', 'dialects', 'gold', 'health', 'limits', 'personal', 'plans', 'policy',
    'properties', 'statements', 'writes'],
  'knowledge': ['cache', 'documents', 'recall', 'search', 'topic'],
  'llm': ['download', 'failures', 'llama', 'offers', 'proxies', 'requests', 'streams'],
  'serve': ['caller'],
  'sql': ['index-spec', 'other-languages', 'script', 'split', 'tidy'],
  'table': ['arrangement', 'chart-scale', 'chart', 'compare', 'csv', 'export', 'formats', 'result',
    'row-document', 'stats'],
  'tools': ['dictionary', 'index-advice', 'index-builds', 'insights', 'mend', 'repair', 'report',
    'rewrites', 'tiers', 'validate'],
  'ui': ['chat-text', 'document', 'grid', 'language', 'layout', 'lazy-list', 'markdown',
    'plan-scene', 'plot', 'schema', 'sql-document', 'toolkit', 'transcript'],
}

foreach folder, names : suites
  foreach name : names
    program = executable(f'@folder@-@name@', f'@folder@/test-@name@.c',
                         dependencies: [support_dep, folder == 'ui' ? ui_dep : core_dep])
    test(program.name(), program, args: '--keep-going', env: test_env, protocol: 'tap',
         suite: folder, timeout: 600)
  endforeach
endforeach

foreach name : ['catalog', 'chat', 'guard', 'plan', 'search']
  executable(f'bench-@name@', f'bench/bench-@name@.c', 'bench/stalls.c',
             dependencies: [support_dep, ui_dep], build_by_default: false)
endforeach

# For build-aux/test-current-gtk.
shared_module('old-extents', 'ui/old-extents.c', dependencies: ui_deps, build_by_default: false)

# These link only with clang; see build-aux/fuzz. Each has the sources that it needs of the window's.
markdown_sources = files('../src/ui/markdown/dba-markdown.c', '../src/ui/markdown/dba-marks.c',
                         '../src/ui/markdown/dba-markdown-inline.c')
foreach name : ['answer', 'csv', 'dialects', 'editor', 'files', 'influx', 'json', 'lexer', 'mongodb',
                'plan', 'reply', 'url']
  executable(f'fuzz-@name@', f'fuzz/fuzz-@name@.c', name == 'answer' ? markdown_sources : [],
             dependencies: [support_dep, core_dep], link_args: '-fsanitize=fuzzer',
             build_by_default: false)
endforeach
