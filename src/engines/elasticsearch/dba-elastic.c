#include "engines/elasticsearch/dba-elastic.h"

#include "base/dba-json.h"
#include "sql/dba-selection.h"

#include <glib/gi18n.h>

static char *
select_hits (const DbaSelection *selection)
{
  GString *text = g_string_new ("{\"index\": ");

  dba_json_append_string (text, selection->table, -1);
  for (gsize i = 0; selection->columns != NULL && selection->columns[i] != NULL; i++)
    {
      g_string_append (text, i == 0 ? ", \"_source\": [" : ", ");
      dba_json_append_string (text, selection->columns[i], -1);
      g_string_append (text, selection->columns[i + 1] == NULL ? "]" : "");
    }
  if (selection->limit > 0)
    g_string_append_printf (text, ", \"size\": %" G_GUINT64_FORMAT, selection->limit);

  return g_string_free (g_string_append_c (text, '}'), FALSE);
}

const DbaDialect dba_dialect_elastic = {
  .name = "Query DSL",
  .highlighting = "dba-json",
  .vocabulary = "elasticsearch",
  .select = select_hits,
  .name_quote = '"',
  .double_quoted_strings = TRUE,
  .backslash_escapes = TRUE,
  .escapes_in_names = TRUE,
  .hash_comments = TRUE,
  .slash_comments = TRUE,
  .dashes_are_plain = TRUE,
  .struct_literals = TRUE,
  .keeps_case = TRUE,
  .request_lines = TRUE,
  .destructive_words = "DELETE _bulk _close _delete_by_query _reindex _restore _update "
                       "_update_by_query",
  .adding_words = "PUT _aliases _cancel _create _doc _forcemerge _open _rollover",
};

const DbaEngine dba_elasticsearch_engine = {
  .id = "elasticsearch",
  .title = "Elasticsearch/OpenSearch",
  .schemes = (const char *const[]){ "elasticsearch", "opensearch", "elastic", NULL },
  .default_port = 9200,
  .fields =
      (const DbaFormField[]){
          { "database", DBA_FIELD_TEXT, N_ ("Index or Pattern"), "*" },
          { "password", DBA_FIELD_TEXT, N_ ("Password or API Key") },
          { "sslmode", DBA_FIELD_TEXT, NULL, "disable" },
          { 0 },
      },
  .lacks_read_only_mode = TRUE,
  .lacks_transactions = TRUE,
  .dialect = &dba_dialect_elastic,
  .driver = &dba_elastic_driver,
  .analyzer = &dba_elastic_analyzer,
  .planner = &dba_elastic_planner,
  .doctor = &dba_elastic_doctor,
};
