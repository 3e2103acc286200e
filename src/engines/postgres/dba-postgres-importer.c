/* COPY FROM STDIN, in its text format. */

#include "db/dba-importer.h"

#include "base/dba-error.h"
#include "engines/postgres/dba-postgres.h"

#define SEND_BYTES 65536

typedef struct
{
  DbaLoad *load;
  PGconn *conn;
  DbaWatch watch;
  GString *out;
} Copy;

static gboolean
wait_for (Copy *self, GIOCondition condition)
{
  return dba_watch_wait (&self->watch, PQsocket (self->conn), condition)
         && PQconsumeInput (self->conn);
}

static gboolean
flush (Copy *self)
{
  int status = 0;

  while ((status = PQflush (self->conn)) > 0)
    if (!wait_for (self, G_IO_IN | G_IO_OUT))
      return FALSE;

  return status == 0;
}

static PGresult *
receive (Copy *self)
{
  if (!flush (self))
    return NULL;

  while (PQisBusy (self->conn))
    if (!wait_for (self, G_IO_IN))
      return NULL;

  return PQgetResult (self->conn);
}

/* The context ends in "COPY table, line 3, column a", with the words in the server's language. */
static guint64
find_row (const PGresult *result)
{
  g_autoptr (GRegex) regex =
      g_regex_new ("^COPY [^\n]*?, \\D{1,20}(\\d+)", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *number = NULL;

  if (g_regex_match (regex, PQresultErrorField (result, PG_DIAG_CONTEXT) ?: "", 0, &match))
    number = g_match_info_fetch (match, 1);

  return g_ascii_strtoull (number ?: "", NULL, 10);
}

static gboolean
fail (Copy *self, const PGresult *result, GError **error)
{
  const char *primary = PQresultErrorField (result, PG_DIAG_MESSAGE_PRIMARY);
  g_autofree char *message =
      g_strjoin ("\n", primary, PQresultErrorField (result, PG_DIAG_MESSAGE_DETAIL), NULL);

  if (dba_watch_explain (&self->watch, error))
    return FALSE;
  if (primary == NULL)
    return dba_driver_fail_disconnected (error, PQerrorMessage (self->conn));

  self->load->bad_row = find_row (result);
  return dba_driver_fail (error, DBA_ERROR_QUERY, message,
                          PQresultErrorField (result, PG_DIAG_SQLSTATE), 0);
}

static char *
write_text (char *out, const DbaCell *cell)
{
  for (guint32 i = 0; i < cell->length; i++)
    {
      char c = cell->text[i];

      if (G_UNLIKELY (c == '\\' || ((guchar) c < ' ' && (c == '\t' || c == '\n' || c == '\r'))))
        {
          *out++ = '\\';
          c = c == '\t' ? 't' : c == '\n' ? 'n' : c == '\r' ? 'r' : c;
        }
      *out++ = c;
    }

  return out;
}

static void
append_row (Copy *self, const DbaCell *row)
{
  GString *out = self->out;

  for (guint i = 0; i < self->load->n_columns; i++)
    {
      gsize length = out->len;

      if (row[i].kind == DBA_KIND_NULL)
        g_string_append_len (out, "\\N", 2);
      else if (row[i].kind == DBA_KIND_BINARY)
        dba_cell_append_hex (&row[i], g_string_append_c (out, '\\'));
      else
        {
          if (out->allocated_len <= length + 2 * (gsize) row[i].length)
            g_string_set_size (out, length + 2 * (gsize) row[i].length);
          out->len = write_text (out->str + length, &row[i]) - out->str;
        }
      g_string_append_c (out, i + 1 < self->load->n_columns ? '\t' : '\n');
    }
}

static gboolean
send_rows (Copy *self)
{
  gboolean is_sent = PQputCopyData (self->conn, self->out->str, self->out->len) > 0 && flush (self);

  g_string_truncate (self->out, 0);
  return is_sent;
}

/* The server's complaint about a row is heard only at the end. Of that and a fault in the file, it
 * is the earlier, but either will do. */
static gboolean
copy (Copy *self, GError **error)
{
  g_autofree char *sql = g_strdup_printf ("COPY %s FROM STDIN", self->load->target);
  g_autoptr (PGresult) start = PQsendQuery (self->conn, sql) ? receive (self) : NULL;
  g_autoptr (PGresult) end = NULL;
  g_autoptr (GError) cause = NULL;
  const DbaCell *row = NULL;
  gboolean is_open = PQresultStatus (start) == PGRES_COPY_IN;

  if (!is_open)
    return fail (self, start, error);

  while (is_open && (row = dba_load_next (self->load, &cause)) != NULL)
    {
      append_row (self, row);
      is_open = self->out->len < SEND_BYTES || send_rows (self);
    }

  if (is_open && send_rows (self) && PQputCopyEnd (self->conn, cause != NULL ? "" : NULL) > 0)
    end = receive (self);
  if (end != NULL)
    PQclear (receive (self));

  if (cause == NULL)
    return PQresultStatus (end) == PGRES_COMMAND_OK || fail (self, end, error);

  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
load (DbaLoad *load, GError **error)
{
  g_autoptr (GString) out = g_string_sized_new (2 * SEND_BYTES);
  Copy self = { load, dba_session_get_native (load->session), .out = out };
  gboolean is_done = FALSE;

  dba_watch_start (&self.watch, load->cancellable, G_MAXUINT);
  self.watch.interrupt = dba_postgres_cancel;
  self.watch.interrupt_data = self.conn;
  is_done = copy (&self, error);
  dba_watch_clear (&self.watch);

  return is_done;
}

const DbaImporter dba_postgres_importer = {
  .type_names = {
    [DBA_VALUE_TEXT] = "text",
    [DBA_VALUE_INTEGER] = "bigint",
    [DBA_VALUE_DECIMAL] = "numeric",
    [DBA_VALUE_REAL] = "double precision",
    [DBA_VALUE_BOOLEAN] = "boolean",
    [DBA_VALUE_DATE] = "date",
    [DBA_VALUE_TIMESTAMP] = "timestamp",
    [DBA_VALUE_ZONED] = "timestamptz",
    [DBA_VALUE_BINARY] = "bytea",
  },
  .max_name_bytes = 63,
  .load = load,
};
