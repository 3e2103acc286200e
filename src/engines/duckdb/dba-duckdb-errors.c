/* DuckDB's C interface gives an error as one text: "Kind Error: what", maybe some suggestions, and
 * a line of the statement with a caret under it. */

#include "engines/duckdb/dba-duckdb-errors.h"

#include "base/dba-error.h"
#include "db/dba-driver.h"

#include <glib/gi18n.h>

static const struct
{
  const char *sign;
  const char *hint;
} hints[] = {
  { "disabled by configuration",
    N_ ("Other files and extensions are out of reach. Open a file as a database of its own.") },
  { "exists in the", N_ ("Extensions are not loaded. Use DuckDB’s built-in functions.") },
  { "Could not set lock",
    N_ ("DuckDB lets one program write to a file, or many read it. Close the other program.") },
  { "not a valid DuckDB database",
    N_ ("It may be another kind of file. Data files need their usual extension, such as .csv.") },
  { "explicit type cast", N_ ("Convert the value first, as in TRY_CAST(value AS DATE).") },
  { "Conversion Error",
    N_ ("TRY_CAST() gives NULL for a value that does not convert, and try_strptime() reads dates "
        "in a format that you give.") },
  { "must appear in the GROUP BY", N_ ("Aggregate that column, or write GROUP BY ALL.") },
  { "Referenced column", N_ ("Text goes in single quotes, and names in double quotes.") },
};

/* The excerpt is cut with dots where the line is long. */
static int
find_position (const char *sql, const char *excerpt)
{
  g_auto (GStrv) lines = g_strsplit (excerpt, "\n", 3);
  char *text = lines[1] != NULL ? strstr (lines[0], ": ") : NULL;
  const char *found = NULL;

  if (text == NULL || strchr (lines[1], '^') == NULL)
    return 0;

  text += g_str_has_prefix (text, ": ...") ? 5 : 2;
  if (g_str_has_suffix (text, "..."))
    text[strlen (text) - 3] = '\0';

  found = sql;
  for (guint64 line = g_ascii_strtoull (lines[0], NULL, 10); line > 1 && found != NULL; line--)
    if ((found = strchr (found, '\n')) != NULL)
      found++;
  if (found == NULL || (found = strstr (found, text)) == NULL)
    return 0;

  return g_utf8_strlen (sql, found - sql)
         + MAX ((gssize) strcspn (lines[1], "^") - (text - lines[0]), 0) + 1;
}

gboolean
dba_duckdb_fail (GError **error, const char *message, const char *sql)
{
  g_autofree char *text = g_strdup (message != NULL ? message : _ ("DuckDB gave no reason."));
  char *excerpt = g_strrstr (text, "\n\nLINE ");
  const char *kind_end = g_strstr_len (text, 40, " Error: ");
  g_autofree char *code = kind_end != NULL ? g_strndup (text, kind_end - text) : NULL;
  int position = excerpt != NULL && sql != NULL ? find_position (sql, excerpt + 7) : 0;

  if (excerpt != NULL)
    *excerpt = '\0';
  dba_driver_fail (error, DBA_ERROR_QUERY, kind_end != NULL ? kind_end + 8 : text, code, position);

  for (gsize i = 0; i < G_N_ELEMENTS (hints); i++)
    if (strstr (text, hints[i].sign) != NULL)
      {
        dba_error_set_hint (error, "%s", _ (hints[i].hint));
        break;
      }

  return FALSE;
}
