datadir = get_option('datadir')

i18n.merge_file(
  input: 'org.dbagent.App.desktop.in',
  output: 'org.dbagent.App.desktop',
  type: 'desktop',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'applications',
)

i18n.merge_file(
  input: configure_file(input: 'org.dbagent.App.metainfo.xml.in', output: '@PLAINNAME@',
                        configuration: {'HOMEPAGE': get_option('homepage')}),
  output: 'org.dbagent.App.metainfo.xml',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'metainfo',
)

custom_target('man',
  input: 'dbagent.1.in',
  output: 'dbagent.1',
  command: [find_program('python3'), files('../../build-aux/make-man.py'), dbagent, '@INPUT@'],
  env: {'ASAN_OPTIONS': 'detect_leaks=0'},
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

install_data('org.dbagent.App.mime.xml', rename: 'org.dbagent.App.xml',
             install_dir: datadir / 'mime/packages')
install_data('dbagent.bash', rename: 'dbagent', install_dir: datadir / 'bash-completion/completions')
install_data('_dbagent', install_dir: datadir / 'zsh/vendor-completions')
install_subdir('../icons/scalable/apps', install_dir: datadir / 'icons/hicolor/scalable')
install_subdir('../icons/symbolic/apps', install_dir: datadir / 'icons/hicolor/symbolic')

gnome.post_install(glib_compile_schemas: true)
