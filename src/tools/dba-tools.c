/* The table of tools, in the order in which a model is offered them. */

#include "tools/dba-tool.h"

// clang-format off
extern const DbaTool dba_query_tool;
extern const DbaTool dba_search_tables_tool;
extern const DbaTool dba_describe_table_tool;
extern const DbaTool dba_list_tables_tool;
extern const DbaTool dba_list_relations_tool;
extern const DbaTool dba_get_schema_graph_tool;
extern const DbaTool dba_list_routines_tool;
extern const DbaTool dba_sample_rows_tool;
extern const DbaTool dba_refresh_schema_tool;
extern const DbaTool dba_chart_tool;
extern const DbaTool dba_execute_tool;
extern const DbaTool dba_apply_ddl_tool;
extern const DbaTool dba_compare_queries_tool;
extern const DbaTool dba_data_dictionary_tool;
extern const DbaTool dba_database_insights_tool;
extern const DbaTool dba_explain_query_tool;
extern const DbaTool dba_fetch_row_tool;
extern const DbaTool dba_performance_report_tool;
extern const DbaTool dba_propose_index_tool;
extern const DbaTool dba_report_tool;
extern const DbaTool dba_search_documents_tool;
extern const DbaTool dba_validate_query_tool;
extern const DbaTool dba_validate_database_query_tool;
extern const DbaTool dba_execute_database_query_tool;
extern const DbaTool dba_fetch_database_row_tool;
extern const DbaTool dba_search_database_schema_tool;
extern const DbaTool dba_get_table_info_tool;
extern const DbaTool dba_query_database_tool;
extern const DbaTool dba_get_database_metadata_tool;
extern const DbaTool dba_db_stats_tool;
extern const DbaTool dba_system_info_tool;
extern const DbaTool dba_discover_local_databases_tool;
extern const DbaTool dba_import_csv_tool;
extern const DbaTool dba_export_data_tool;
extern const DbaTool dba_backup_tool;
extern const DbaTool dba_bash_tool;
extern const DbaTool dba_write_file_tool;
extern const DbaTool dba_edit_file_tool;
extern const DbaTool dba_delete_file_tool;
extern const DbaTool dba_list_dir_tool;
extern const DbaTool dba_glob_files_tool;
extern const DbaTool dba_grep_files_tool;
extern const DbaTool dba_read_file_tool;
extern const DbaTool dba_use_skill_tool;
extern const DbaTool dba_call_procedure_tool;
extern const DbaTool dba_combine_tool;
extern const DbaTool dba_search_collections_tool;
extern const DbaTool dba_search_indices_tool;
extern const DbaTool dba_search_measurements_tool;
extern const DbaTool dba_execute_mql_tool;
extern const DbaTool dba_execute_flux_query_tool;
extern const DbaTool dba_execute_dsl_tool;

static const DbaTool *const tools[] = {
  &dba_query_tool,
  &dba_search_tables_tool,
  &dba_describe_table_tool,
  &dba_list_tables_tool,
  &dba_list_relations_tool,
  &dba_get_schema_graph_tool,
  &dba_list_routines_tool,
  &dba_sample_rows_tool,
  &dba_refresh_schema_tool,
  &dba_chart_tool,
  &dba_execute_tool,
  &dba_apply_ddl_tool,
  &dba_compare_queries_tool,
  &dba_data_dictionary_tool,
  &dba_database_insights_tool,
  &dba_explain_query_tool,
  &dba_fetch_row_tool,
  &dba_performance_report_tool,
  &dba_propose_index_tool,
  &dba_report_tool,
  &dba_search_documents_tool,
  &dba_validate_query_tool,
  &dba_validate_database_query_tool,
  &dba_execute_database_query_tool,
  &dba_fetch_database_row_tool,
  &dba_search_database_schema_tool,
  &dba_get_table_info_tool,
  &dba_query_database_tool,
  &dba_get_database_metadata_tool,
  &dba_db_stats_tool,
  &dba_system_info_tool,
  &dba_discover_local_databases_tool,
  &dba_import_csv_tool,
  &dba_export_data_tool,
  &dba_backup_tool,
  &dba_bash_tool,
  &dba_write_file_tool,
  &dba_edit_file_tool,
  &dba_delete_file_tool,
  &dba_list_dir_tool,
  &dba_glob_files_tool,
  &dba_grep_files_tool,
  &dba_read_file_tool,
  &dba_use_skill_tool,
  &dba_call_procedure_tool,
  &dba_combine_tool,
  &dba_search_collections_tool,
  &dba_search_indices_tool,
  &dba_search_measurements_tool,
  &dba_execute_mql_tool,
  &dba_execute_flux_query_tool,
  &dba_execute_dsl_tool,
  NULL,
};
// clang-format on

const DbaTool *const *
dba_tools_get_all (void)
{
  return tools;
}

const DbaTool *
dba_tools_find (const char *name)
{
  for (const DbaTool *const *tool = tools; *tool != NULL; tool++)
    if (g_strcmp0 ((*tool)->name, name) == 0)
      return *tool;

  return NULL;
}
