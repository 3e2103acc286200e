data_resources = gnome.compile_resources('dba-data', 'data.gresource.xml', c_name: 'dba_data')

install_data('org.dbagent.App.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0/schemas')
schemas = gnome.compile_schemas(build_by_default: true, depend_files: 'org.dbagent.App.gschema.xml')
