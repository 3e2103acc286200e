#include "engines/flux/dba-flux.h"

#include "sql/dba-selection.h"

#include <glib/gi18n.h>

char *
dba_flux_quote (const char *text)
{
  GString *literal = g_string_new (text);

  g_string_replace (literal, "\\", "\\\\", 0);
  g_string_replace (literal, "\"", "\\\"", 0);
  g_string_replace (literal, "${", "\\${", 0);
  return g_string_free (g_string_append_c (g_string_prepend_c (literal, '"'), '"'), FALSE);
}

/* The first limit spares the server a pivot of everything. The second drops the rows in which a
 * field may be missing only because of the first. */
static char *
select_points (const DbaSelection *selection)
{
  g_autofree char *bucket = dba_flux_quote (selection->schema ?: "");
  g_autofree char *measurement = dba_flux_quote (selection->table);
  g_autofree char *limit =
      selection->limit > 0
          ? g_strdup_printf ("\n  |> limit(n: %" G_GUINT64_FORMAT ")", selection->limit)
          : g_strdup ("");

  return g_strdup_printf (
      "from(bucket: %s)\n"
      "  |> range(" DBA_FLUX_ALL_TIME ")\n"
      "  |> filter(fn: (r) => r._measurement == %s)%s\n"
      "  |> pivot(rowKey: [\"_time\"], columnKey: [\"_field\"], valueColumn: \"_value\")\n"
      "  |> drop(columns: [\"_start\", \"_stop\", \"_measurement\"])\n"
      "  |> sort(columns: [\"_time\"])%s",
      bucket, measurement, limit, limit);
}

const DbaDialect dba_dialect_flux = {
  .name = "Flux",
  .highlighting = "dba-flux",
  .vocabulary = "flux",
  .select = select_points,
  .name_quote = '"',
  .double_quoted_strings = TRUE,
  .backslash_escapes = TRUE,
  .escapes_in_names = TRUE,
  .slash_comments = TRUE,
  .dashes_are_plain = TRUE,
  .regex_literals = TRUE,
  .struct_literals = TRUE,
  .keeps_case = TRUE,
  .destructive_words = "to wideTo",
  .adding_words = "INSERT post publish",
};

const DbaEngine dba_flux_engine = {
  .id = "flux",
  .title = "InfluxDB 2 (Flux)",
  .schemes = (const char *const[]){ "flux", "influxdb2", NULL },
  .default_port = 8086,
  .fields =
      (const DbaFormField[]){
          { "database", DBA_FIELD_TEXT, N_ ("Bucket") },
          { "user", DBA_FIELD_HIDDEN },
          { "password", DBA_FIELD_TEXT, N_ ("API Token") },
          { "org", DBA_FIELD_TEXT, N_ ("Organization"), "default" },
          { "sslmode", DBA_FIELD_TEXT, NULL, "disable" },
          { 0 },
      },
  .lacks_read_only_mode = TRUE,
  .lacks_transactions = TRUE,
  .dialect = &dba_dialect_flux,
  .driver = &dba_flux_driver,
  .analyzer = &dba_flux_analyzer,
  .planner = &dba_flux_planner,
  .doctor = &dba_flux_doctor,
};
