library_sources = files(
  'db-agent-answer.c',
  'db-agent-session.c',
)

# The core is linked in and hidden, so that only dbagent.h is promised.
exports = meson.current_source_dir() / 'libdbagent.map'
libdbagent = shared_library('dbagent', library_sources,
  dependencies: core_dep,
  link_args: f'-Wl,--version-script=@exports@',
  link_depends: exports,
  soversion: 0,
  version: meson.project_version(),
  install: true,
)
install_headers('dbagent.h', subdir: 'dbagent-1')

libdbagent_dep = declare_dependency(link_with: libdbagent, include_directories: '.',
                                    dependencies: core_deps[0])

import('pkgconfig').generate(
  name: 'libdbagent',
  filebase: 'dbagent-1',
  description: 'Ask a database questions, under DB Agent’s guard',
  libraries: ['-L${libdir}', '-ldbagent'],
  requires: 'gio-2.0',
  subdirs: 'dbagent-1',
)

# The scanner's probe links ASan without starting it first, and would hang in p11-kit's constructor.
scanner_args = ['--quiet']
if get_option('b_sanitize').contains('address') and cc.get_id() == 'gcc'
  scanner_args += '--extra-library=:libasan_preinit.o'
endif

if dependency('gobject-introspection-1.0', required: get_option('introspection')).found()
  gnome.generate_gir(libdbagent,
    sources: ['dbagent.h', library_sources],
    namespace: 'DbAgent',
    nsversion: '1',
    symbol_prefix: 'db_agent',
    includes: 'Gio-2.0',
    header: 'dbagent.h',
    export_packages: 'dbagent-1',
    extra_args: scanner_args,
    fatal_warnings: true,
    install: true,
  )
endif
