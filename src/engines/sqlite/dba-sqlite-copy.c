/* Each column is declared by what it holds, so that the text '42' of one engine joins with the
 * number 42 of another, and 2.00 does not divide like an integer. */

#include "engines/dba-scratch.h"

#include "db/dba-importer.h"
#include "engines/sqlite/dba-sqlite.h"
#include "sql/dba-quote.h"
#include "table/dba-number.h"

#include <float.h>

/* The first integer that shares its double with another has this many digits. */
#define LONG_DIGITS 16

typedef struct
{
  guint kinds; /* a bit for each that its cells have */
  gboolean has_fraction;
  gboolean has_long_integer;
  gboolean exceeds_integer;
  gboolean exceeds_double;
} Seen;

typedef struct
{
  DbaResult *rows;
  DbaRowReader *reader;
  GCancellable *cancellable;
  guint n_columns;
  Seen *seen;
  guint64 next;
  DbaCell *row;
  GStringChunk *texts;
} Copy;

GStrv
dba_scratch_dup_names (DbaResult *rows)
{
  guint n_columns = dba_result_get_n_columns (rows);
  GStrv names = dba_columns_dup_unique_names (dba_result_get_columns (rows), n_columns);
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  /* SQLite takes "id" and "ID" for one name. */
  for (guint i = 0; i < n_columns; i++)
    while (!g_hash_table_add (taken, g_ascii_strdown (names[i], -1)))
      {
        g_autofree char *name = names[i];

        names[i] = g_strconcat (name, "_2", NULL);
      }

  return names;
}

static gboolean
fits_double (const DbaCell *cell, const DbaNumber *number)
{
  g_autofree char *text = NULL;
  char shortest[DBA_SQLITE_NUMBER_SIZE];
  gsize start = 0, end = 0;

  dba_number_find_significant (number, &start, &end);
  if (end - start <= DBL_DIG)
    return TRUE;

  text = dba_cell_dup_text (cell);
  return dba_sqlite_format_real (shortest, g_ascii_strtod (text, NULL)) == cell->length
         && memcmp (shortest, text, cell->length) == 0;
}

static void
note_number (Seen *seen, const DbaCell *cell)
{
  g_autofree char *text = NULL;
  DbaNumber number;

  if (!dba_number_parse (&number, cell->text, cell->length))
    seen->has_fraction = TRUE;
  else if (number.n_fraction > 0 || number.n_suffix > 0)
    {
      seen->has_fraction = TRUE;
      seen->exceeds_double = seen->exceeds_double || !fits_double (cell, &number);
    }
  else if (number.n_whole >= LONG_DIGITS)
    {
      text = dba_cell_dup_text (cell);
      seen->has_long_integer = TRUE;
      seen->exceeds_integer |=
          !g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, NULL, NULL);
    }
}

static void
survey (Copy *self)
{
  for (guint64 row = 0; row < dba_result_get_n_rows (self->rows); row++)
    {
      const DbaCell *cells = dba_row_reader_get (self->reader, row);

      for (guint i = 0; i < self->n_columns; i++)
        {
          self->seen[i].kinds |= cells[i].kind != DBA_KIND_NULL ? 1u << cells[i].kind : 0;
          if (cells[i].kind == DBA_KIND_NUMBER)
            note_number (&self->seen[i], &cells[i]);
        }
    }
}

/* A type that holds TEXT keeps text as it is, and its first word tells the driver what it means. */
static const char *
choose_type (const Seen *seen)
{
  if (seen->exceeds_integer)
    return "TEXT";

  switch (seen->kinds)
    {
    case 1 << DBA_KIND_NUMBER:
      return !seen->has_fraction ? "INTEGER" : seen->has_long_integer ? "NUMERIC" : "REAL";
    case 1 << DBA_KIND_TEXT:
      return "TEXT";
    case 1 << DBA_KIND_TIME:
      return "DATETIME TEXT";
    case 1 << DBA_KIND_JSON:
      return "JSON TEXT";
    case 1 << DBA_KIND_BOOLEAN:
      return "BOOLEAN";
    default:
      return "";
    }
}

/* SQLite's date functions give NULL for a zone without minutes, as in 10:00:00+01. */
static DbaCell
complete_zone (Copy *self, DbaCell cell)
{
  g_autofree char *text = NULL;

  if (cell.length < 4 || (cell.text[cell.length - 3] != '+' && cell.text[cell.length - 3] != '-')
      || memchr (cell.text, ':', cell.length) == NULL)
    return cell;

  text = g_strdup_printf ("%.*s:00", (int) cell.length, cell.text);
  return (DbaCell){ g_string_chunk_insert (self->texts, text), strlen (text), cell.kind };
}

static DbaCell
convert (Copy *self, DbaCell cell, const Seen *seen)
{
  gboolean truth = FALSE;

  if (cell.kind == DBA_KIND_TIME)
    return complete_zone (self, cell);
  if (cell.kind == DBA_KIND_BOOLEAN && dba_cell_to_boolean (&cell, &truth))
    return (DbaCell){ truth ? "1" : "0", 1, cell.kind };
  if (cell.kind == DBA_KIND_BOOLEAN || (cell.kind == DBA_KIND_NUMBER && seen->exceeds_integer))
    cell.kind = DBA_KIND_TEXT;

  return cell;
}

static const DbaCell *
next_cb (gpointer data, GError **error)
{
  Copy *self = data;
  const DbaCell *cells = NULL;

  if (self->next == dba_result_get_n_rows (self->rows)
      || g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return NULL;

  g_string_chunk_clear (self->texts);
  cells = dba_row_reader_get (self->reader, self->next++);
  for (guint i = 0; i < self->n_columns; i++)
    self->row[i] = convert (self, cells[i], &self->seen[i]);

  return self->row;
}

static char *
dup_definition (Copy *self, const char *table, GString *notes)
{
  g_auto (GStrv) names = dba_scratch_dup_names (self->rows);
  GString *sql = g_string_new (NULL);

  g_string_printf (sql, "CREATE TABLE %s (", table);
  for (guint i = 0; i < self->n_columns; i++)
    {
      g_autofree char *name = dba_sql_quote_name (&dba_dialect_sqlite, names[i]);

      g_string_append_printf (sql, "%s%s %s", i > 0 ? ", " : "", name,
                              choose_type (&self->seen[i]));
      if (self->seen[i].exceeds_integer)
        g_string_append_printf (notes, "%s.%s has integers beyond 64 bits, and is text here.\n",
                                table, name);
      else if (self->seen[i].exceeds_double)
        g_string_append_printf (notes, "%s.%s is rounded to about 16 digits here.\n", table, name);
    }

  return g_string_free (g_string_append_c (sql, ')'), FALSE);
}

gboolean
dba_scratch_copy_rows (DbaConnection *connection, const char *name, DbaResult *rows, GString *notes,
                       GCancellable *cancellable, GError **error)
{
  guint n_columns = dba_result_get_n_columns (rows);
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (256);
  g_autofree Seen *seen = g_new0 (Seen, n_columns + 1);
  g_autofree DbaCell *row = g_new0 (DbaCell, n_columns + 1);
  Copy self = { rows, reader, cancellable, n_columns, seen, 0, row, texts };
  g_autofree char *table = dba_sql_quote_name (&dba_dialect_sqlite, name);
  g_autoptr (DbaSession) session = NULL;
  g_autoptr (DbaResult) created = NULL;
  g_autofree char *definition = NULL;

  /* An engine without a schema names no columns when it finds nothing. */
  if (n_columns == 0)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s has no rows and no columns.",
                   name);
      return FALSE;
    }

  survey (&self);
  definition = dup_definition (&self, table, notes);
  if ((session = dba_connection_begin (connection, DBA_SESSION_WRITE, cancellable, error)) == NULL
      || (created =
              dba_session_fetch (session, &(DbaStatement){ definition }, 0, cancellable, error))
             == NULL)
    return FALSE;

  return dba_connection_get_engine (connection)
             ->importer->load (&(DbaLoad){ .session = session,
                                           .target = table,
                                           .n_columns = n_columns,
                                           .cancellable = cancellable,
                                           .next = next_cb,
                                           .source = &self },
                               error)
         && dba_session_commit (session, cancellable, error);
}
