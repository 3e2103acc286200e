#include "engines/influxdb/dba-influxql.h"

#include "sql/dba-selection.h"

#include <glib/gi18n.h>

extern const DbaEngine dba_flux_engine;

char *
dba_influxql_quote (const char *name)
{
  GString *text = g_string_new (name);

  g_string_replace (text, "\\", "\\\\", 0);
  g_string_replace (text, "\"", "\\\"", 0);
  g_string_replace (text, "\n", "\\n", 0);
  return g_string_free (g_string_append_c (g_string_prepend_c (text, '"'), '"'), FALSE);
}

/* Every column, since tags without a field give no rows. */
static char *
select_points (const DbaSelection *selection)
{
  g_autofree char *database = dba_influxql_quote (selection->schema ?: "");
  g_autofree char *measurement = dba_influxql_quote (selection->table);
  GString *text = g_string_new ("SELECT * FROM ");

  if (selection->schema != NULL)
    g_string_append_printf (text, "%s..", database);
  g_string_append (text, measurement);
  if (selection->limit > 0)
    g_string_append_printf (text, " LIMIT %" G_GUINT64_FORMAT, selection->limit);

  return g_string_free (text, FALSE);
}

/* Only version 2 has organizations. */
static const DbaEngine *
choose (const DbaAddress *address)
{
  return dba_address_get_option (address, "org") != NULL ? &dba_flux_engine : NULL;
}

const DbaDialect dba_dialect_influxql = {
  .name = "InfluxQL",
  .highlighting = "dba-influxql",
  .vocabulary = "influxql",
  .select = select_points,
  .name_quote = '"',
  .backslash_escapes = TRUE,
  .escapes_in_names = TRUE,
  .return_ends_comment = TRUE,
  .regex_literals = TRUE,
  .keeps_case = TRUE,
  .reserved = "CARDINALITY CONTINUOUS DESTINATIONS DIAGNOSTICS DURATION EVERY EXACT FIELD GRANTS "
              "INF MEASUREMENT MEASUREMENTS NAME PASSWORD POLICIES POLICY PRIVILEGES QUERIES QUERY "
              "REPLICATION RESAMPLE RETENTION SERIES SHARD SHARDS SLIMIT SOFFSET STATS "
              "SUBSCRIPTION SUBSCRIPTIONS TAG USERS",
  .destructive_words = "ALTER DELETE DROP INTO KILL REVOKE SET",
  .adding_words = "CREATE GRANT INSERT",
};

const DbaEngine dba_influxdb_engine = {
  .id = "influxdb",
  .title = "InfluxDB 1 (InfluxQL)",
  .schemes = (const char *const[]){ "influxdb", "influx", NULL },
  .default_port = 8086,
  .fields = (const DbaFormField[]){ { "sslmode", DBA_FIELD_TEXT, NULL, "disable" }, { 0 } },
  .choose = choose,
  .lacks_read_only_mode = TRUE,
  .lacks_transactions = TRUE,
  .dialect = &dba_dialect_influxql,
  .driver = &dba_influxql_driver,
  .analyzer = &dba_influxql_analyzer,
  .planner = &dba_influxql_planner,
  .doctor = &dba_influxql_doctor,
};
