/* Written from the table's description, since INFORMATION_SCHEMA's own text is billed. */

#include "engines/bigquery/dba-bigquery.h"

#include "sql/dba-quote.h"

#define DIALECT (&dba_dialect_bigquery)

static void
append_name (GString *sql, const char *before, const char *name)
{
  g_autofree char *quoted = dba_sql_quote_name (DIALECT, name);

  g_string_append (g_string_append (sql, before), quoted);
}

static void
append_columns (GString *sql, const DbaTable *table)
{
  g_autoptr (GString) key = g_string_new (NULL);

  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      append_name (sql, i > 0 ? ",\n  " : " (\n  ", column->name);
      g_string_append_printf (sql, " %s", column->type);
      if (column->default_value != NULL)
        g_string_append_printf (sql, " DEFAULT %s", column->default_value);
      if (!column->nullable)
        g_string_append (sql, " NOT NULL");
      if (column->primary_key)
        append_name (key, key->len > 0 ? ", " : "", column->name);
    }

  if (key->len > 0)
    g_string_append_printf (sql, ",\n  PRIMARY KEY (%s) NOT ENFORCED", key->str);
  if (table->columns->len > 0)
    g_string_append (sql, "\n)");
}

static void
append_time_partitioning (GString *sql, const DbaTable *table, DbaJsonSpan json)
{
  g_autofree char *name = dba_json_span_dup_text (dba_json_span_get (json, "field"));
  g_autofree char *unit = dba_json_span_dup_text (dba_json_span_get (json, "type"));
  const DbaTableColumn *column = name != NULL ? dba_table_get_column (table, name) : NULL;
  const char *type = column != NULL ? column->type : "TIMESTAMP";

  if (g_str_equal (type, "DATE") && g_str_equal (unit ?: "DAY", "DAY"))
    {
      append_name (sql, "\nPARTITION BY ", name);
      return;
    }

  g_string_append_printf (sql, "\nPARTITION BY %s_TRUNC(", type);
  append_name (sql, "", name ?: "_PARTITIONTIME");
  g_string_append_printf (sql, ", %s)", unit ?: "DAY");
}

static void
append_range_partitioning (GString *sql, DbaJsonSpan json)
{
  static const char *const bounds[] = { "start", "end", "interval" };
  g_autofree char *name = dba_json_span_dup_text (dba_json_span_get (json, "field"));

  append_name (sql, "\nPARTITION BY RANGE_BUCKET(", name ?: "");
  for (gsize i = 0; i < G_N_ELEMENTS (bounds); i++)
    dba_json_span_append_text (dba_json_span_find (json, "range", bounds[i], NULL),
                               g_string_append (sql, i > 0 ? ", " : ", GENERATE_ARRAY("));
  g_string_append (sql, "))");
}

static void
append_layout (GString *sql, const DbaTable *table, DbaJsonSpan json)
{
  DbaJsonSpan by_time = dba_json_span_get (json, "timePartitioning");
  DbaJsonSpan by_range = dba_json_span_get (json, "rangePartitioning");
  DbaJsonSpan clustering = dba_json_span_find (json, "clustering", "fields", NULL);
  const char *before = "\nCLUSTER BY ";

  if (by_time.text != NULL)
    append_time_partitioning (sql, table, by_time);
  else if (by_range.text != NULL)
    append_range_partitioning (sql, by_range);

  for (DbaJsonSpan field = { 0 }; dba_json_span_next (clustering, NULL, &field); before = ", ")
    {
      g_autofree char *name = dba_json_span_dup_text (field);

      append_name (sql, before, name ?: "");
    }

  if (dba_json_span_equals (dba_json_span_get (json, "requirePartitionFilter"), "true"))
    g_string_append (sql, "\nOPTIONS (require_partition_filter = TRUE)");
}

static char *
build_ddl (const DbaTable *table, DbaJsonSpan json)
{
  static const char *const kinds[] = { [DBA_TABLE_TABLE] = "TABLE",
                                       [DBA_TABLE_VIEW] = "VIEW",
                                       [DBA_TABLE_MATERIALIZED_VIEW] = "MATERIALIZED VIEW",
                                       [DBA_TABLE_FOREIGN] = "EXTERNAL TABLE" };
  g_autofree char *own =
      dba_json_span_dup_text (dba_json_span_find (json, "tableReference", "tableId", NULL));
  g_autofree char *name = dba_sql_quote_table (DIALECT, table->schema, own ?: table->name);
  GString *sql = g_string_new (NULL);

  g_string_printf (sql, "CREATE %s %s", kinds[table->kind], name);
  if (table->definition == NULL)
    append_columns (sql, table);
  append_layout (sql, table, json);
  if (table->definition != NULL)
    g_string_append_printf (sql, "\nAS %s", table->definition);

  return g_string_free (sql, FALSE);
}

GStrv
dba_bigquery_load_ddl (DbaSession *session, const DbaTable *table, GCancellable *cancellable,
                       GError **error)
{
  DbaBigquery *api = dba_bigquery_enter (session, 0, cancellable);
  g_autoptr (DbaBigqueryReply) reply =
      dba_bigquery_load_table (api, table->schema, table->name, error);
  GStrv statements = NULL;

  dba_bigquery_leave (api, error);
  if (reply == NULL)
    return NULL;

  statements = g_new0 (char *, 2);
  statements[0] = build_ddl (table, reply->json);
  return statements;
}
