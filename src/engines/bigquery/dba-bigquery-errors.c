#include "engines/bigquery/dba-bigquery.h"

#include "base/dba-error.h"
#include "sql/dba-lexer.h"

#include <glib/gi18n.h>

#define TAB_WIDTH 8

/* The first that fits: by the reason, or by words of the message. */
static const struct
{
  const char *reason;
  const char *words;
  const char *hint;
} hints[] = {
  { "accessDenied", "",
    N_ ("The account needs the role BigQuery Job User on the project that pays, and BigQuery Data "
        "Viewer on the dataset.") },
  { "bytesBilledLimitExceeded", "",
    N_ ("Name fewer columns, or filter on the partition column; LIMIT saves nothing. The cap is "
        "the connection’s maximum_bytes_billed.") },
  { "notFound", "",
    N_ ("Names of datasets and tables are case-sensitive, and one query reads in one location.") },
  { "resourcesExceeded", "",
    N_ ("Sort fewer rows, or use an approximate aggregate such as APPROX_COUNT_DISTINCT().") },
  { NULL, "partition elimination",
    N_ ("Compare that column with a constant in the WHERE clause.") },
  { NULL, "No matching signature",
    N_ ("BigQuery converts few types by itself. Use SAFE_CAST(), DATE() or TIMESTAMP().") },
  { NULL, "on a value with type ARRAY",
    N_ ("Flatten the array first, as in FROM t, UNNEST(t.items) AS item.") },
  { NULL, "neither grouped nor aggregated",
    N_ ("Add the column to GROUP BY, or wrap it in an aggregate such as ANY_VALUE().") },
  { NULL, "division by zero", N_ ("SAFE_DIVIDE() gives NULL instead.") },
  { NULL, "must be qualified with a dataset", N_ ("Write it as dataset.table.") },
};

gboolean
dba_bigquery_fail (GError **error, DbaJsonSpan reason, DbaJsonSpan message)
{
  g_autofree char *code = dba_json_span_dup_text (reason);
  g_autofree char *text = dba_json_span_dup_text (message) ?: g_strdup (code ?: "");

  dba_driver_fail (error, DBA_ERROR_QUERY, text, code, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (hints); i++)
    if ((hints[i].reason == NULL || g_strcmp0 (hints[i].reason, code) == 0)
        && strstr (text, hints[i].words) != NULL)
      {
        dba_error_set_hint (error, "%s", _ (hints[i].hint));
        break;
      }

  return FALSE;
}

gboolean
dba_bigquery_has_reason (const GError *error, const char *reasons)
{
  return dba_word_is_any (dba_error_get_engine_code (error), reasons);
}

/* "at [line:column]" counts characters, and a tab goes on to the next stop. */
void
dba_bigquery_locate_error (GError **error, const char *sql)
{
  const char *place = g_strrstr ((*error)->message, " at [");
  char *colon = NULL;
  guint64 line = place != NULL ? g_ascii_strtoull (place + strlen (" at ["), &colon, 10) : 0;
  guint64 column = line > 0 && *colon == ':' ? g_ascii_strtoull (colon + 1, NULL, 10) : 0;
  const char *at = sql;

  if (column == 0 || !g_utf8_validate (sql, -1, NULL))
    return;

  for (; line > 1 && strchr (at, '\n') != NULL; line--)
    at = strchr (at, '\n') + 1;
  for (guint64 width = 0; width + 1 < column && *at != '\0'; at = g_utf8_next_char (at))
    width += *at == '\t' ? TAB_WIDTH - width % TAB_WIDTH : 1;

  dba_error_set_position (error, g_utf8_pointer_to_offset (sql, at) + 1);
}
