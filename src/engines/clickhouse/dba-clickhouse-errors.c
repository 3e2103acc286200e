/* An error is text, under any status:
 *
 *   Code: 60, e.displayText() = DB::Exception: Table a.b doesn't exist., e.what() = DB::Exception
 *   Code: 60. DB::Exception: Unknown table … (UNKNOWN_TABLE) (version 25.3.1.1 (official build))
 */

#include "engines/clickhouse/dba-clickhouse.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

#define OPENING "Code: (\\d{1,4})(?:, e\\.displayText\\(\\) =|\\.) [\\w:]*Exception: "
#define ENDING "(?:, e\\.what\\(\\) = [\\w:]+| \\(version \\d[^\\n]*\\))"
#define READONLY 164

static const struct
{
  guint code;
  const char *hint;
} hints[] = {
  { 43, N_ ("ClickHouse converts few types by itself. Use toString(), toFloat64(), toDate() or "
            "the like.") },
  { 46, N_ ("Most function names are case-sensitive and in camelCase, as in toStartOfMonth().") },
  { 47, N_ ("Column names are case-sensitive. Text goes in single quotes.") },
  { 60, N_ ("Table names are case-sensitive.") },
  { 158, N_ ("Filter on the table’s partition or sorting key, so that less is scanned. The limit "
             "is max_rows_to_read, in the connection or the account.") },
  { 184, N_ ("An alias is in sight throughout the query, and hides a column of the same name. "
             "Give the aggregate another name, or put it in HAVING.") },
  { 215, N_ ("Add the column to GROUP BY, or wrap it in an aggregate such as any().") },
  { 241, N_ ("Group by fewer values, use uniq() for count(DISTINCT), or put the smaller table on "
             "the right of the join.") },
  { 386, N_ ("Convert both sides to one type, such as with toInt64() or toString().") },
  { 497, N_ ("The account lacks that grant.") },
};

static char *
dup_match (const char *pattern, const char *text, int group)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, text, 0, &match) ? g_match_info_fetch (match, group) : NULL;
}

guint
dba_clickhouse_read_code (const char *text)
{
  g_autofree char *digits = dup_match (OPENING, text, 1);

  return digits != NULL ? g_ascii_strtoull (digits, NULL, 10) : 0;
}

char *
dba_clickhouse_dup_message (const char *text)
{
  /* From 25.11 a late error is followed by its length, a tag and a last line. */
  char *message = dup_match (
      "(?:" OPENING ")+(.*?)" ENDING "?\\s*(?:\\n\\d+ \\w+\\r\\n__exception__\\s*)?\\z", text, 2);

  return message ?: g_strndup (text, MIN (strcspn (text, "\r\n<"), 300));
}

gboolean
dba_clickhouse_ends_error (const char *text)
{
  return g_regex_match_simple (ENDING "\\n?\\z", text, G_REGEX_RAW, 0);
}

/* The server counts bytes. */
static int
find_position (const char *message, const char *sql)
{
  g_autofree char *digits =
      dup_match ("\\ASyntax error[^:]*: failed at position (\\d+)", message, 1);
  guint64 offset = digits != NULL ? g_ascii_strtoull (digits, NULL, 10) : 0;

  if (sql == NULL || offset == 0)
    return 0;

  return g_utf8_strlen (sql, MIN (offset - 1, strlen (sql))) + 1;
}

gboolean
dba_clickhouse_fail (GError **error, const char *text, const char *sql)
{
  guint number = dba_clickhouse_read_code (text);
  g_autofree char *message = dba_clickhouse_dup_message (text);
  g_autofree char *code = g_strdup_printf ("%u", number);
  char *expected = g_strrstr (message, ". Expected one of: ");

  /* That list runs to a page, and says little. */
  if (expected != NULL)
    *expected = '\0';

  /* With its code, the guard would report this as an attempt to write. */
  if (number == READONLY && strstr (message, "Table functions") != NULL)
    {
      dba_driver_fail (error, DBA_ERROR_QUERY, message, NULL, 0);
      dba_error_set_hint (error, _ ("In place of numbers(n), read system.numbers with a LIMIT."));
      return FALSE;
    }

  dba_driver_fail (error, DBA_ERROR_QUERY, message, code, find_position (message, sql));
  for (gsize i = 0; i < G_N_ELEMENTS (hints); i++)
    if (hints[i].code == number)
      dba_error_set_hint (error, "%s", _ (hints[i].hint));

  return FALSE;
}
