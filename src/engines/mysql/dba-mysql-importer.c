/* Rows go in long INSERTs, as mysqldump sends them. LOAD DATA LOCAL stays off: it lets a server ask
 * for any file, turns bad rows into warnings, and is disabled on MySQL 8 anyway. */

#include "db/dba-importer.h"

#include "base/dba-error.h"
#include "sql/dba-quote.h"

/* Well under the smallest max_allowed_packet in use. */
#define STATEMENT_BYTES 500000

/* CREATE TABLE has ended the transaction, and so would a deadlock. */
#define SETTINGS                                                                                   \
  "SET autocommit = 0, sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES', "    \
  "'NO_AUTO_VALUE_ON_ZERO')"

typedef struct
{
  DbaLoad *load;
  GString *sql;
  gsize head;   /* the length of what precedes the rows */
  GArray *ends; /* of gsize: where each row ends */
  guint64 n_sent;
} Batch;

static void
append_row (Batch *self, const DbaCell *row)
{
  GString *sql = self->sql;

  for (guint i = 0; i < self->load->n_columns; i++)
    {
      g_string_append (sql, i > 0 ? "," : self->ends->len > 0 ? ",(" : " (");
      if (row[i].kind == DBA_KIND_NULL)
        g_string_append (sql, "NULL");
      else if (row[i].kind == DBA_KIND_BINARY)
        dba_sql_append_binary (sql, self->load->dialect, row[i].text, row[i].length);
      else if (self->load->types[i] == DBA_VALUE_INTEGER || row[i].kind == DBA_KIND_BOOLEAN)
        g_string_append_len (sql, row[i].text, row[i].length);
      else
        dba_sql_append_text (sql, self->load->dialect, row[i].text, row[i].length);
    }

  g_array_append_val (self->ends, g_string_append_c (sql, ')')->len);
}

/* Few errors name their row. The failed statement has been undone, so its rows are tried singly. */
static void
find_bad_row (Batch *self, GError **error)
{
  g_autoptr (GString) sql = g_string_new_len (self->sql->str, self->head);
  gsize start = self->head;

  for (guint i = 0; i < self->ends->len; start = g_array_index (self->ends, gsize, i++))
    {
      GError *cause = NULL;

      g_string_truncate (sql, self->head);
      g_string_append_len (sql, self->sql->str + start + 1,
                           g_array_index (self->ends, gsize, i) - start - 1);
      if (dba_load_run (self->load, sql->str, &cause))
        continue;

      self->load->bad_row = self->n_sent + i + 1;
      g_clear_error (error);
      g_propagate_error (error, cause);
      return;
    }
}

static gboolean
send_batch (Batch *self, GError **error)
{
  if (!dba_load_run (self->load, self->sql->str, error))
    {
      if (g_error_matches (*error, DBA_ERROR, DBA_ERROR_QUERY))
        find_bad_row (self, error);
      return FALSE;
    }

  self->n_sent += self->ends->len;
  g_array_set_size (self->ends, 0);
  g_string_truncate (self->sql, self->head);
  return TRUE;
}

static gboolean
load (DbaLoad *load, GError **error)
{
  g_autoptr (GString) sql = g_string_new (NULL);
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (gsize));
  Batch self = { load, sql, .ends = ends };
  const DbaCell *row = NULL;
  GError *cause = NULL;

  g_string_printf (sql, "INSERT INTO %s VALUES", load->target);
  self.head = sql->len;
  dba_load_run (load, SETTINGS, &cause);

  while (cause == NULL && (row = dba_load_next (load, &cause)) != NULL)
    {
      append_row (&self, row);
      if (sql->len >= STATEMENT_BYTES)
        send_batch (&self, &cause);
    }
  if (cause == NULL && (ends->len == 0 || send_batch (&self, &cause)))
    return TRUE;

  g_propagate_error (error, cause);
  return FALSE;
}

const DbaImporter dba_mysql_importer = {
  .type_names = {
    [DBA_VALUE_TEXT] = "LONGTEXT",
    [DBA_VALUE_INTEGER] = "BIGINT",
    [DBA_VALUE_DECIMAL] = "DECIMAL",
    [DBA_VALUE_REAL] = "DOUBLE",
    [DBA_VALUE_BOOLEAN] = "BOOLEAN",
    [DBA_VALUE_DATE] = "DATE",
    [DBA_VALUE_TIMESTAMP] = "DATETIME",
    [DBA_VALUE_BINARY] = "LONGBLOB",
  },
  .fine_timestamp = "DATETIME(6)",
  .max_precision = 65,
  .max_scale = 30,
  .raw_types = (const char *const[]){ "bit", "geometry", "point", "linestring", "polygon",
                                      "multipoint", "multilinestring", "multipolygon",
                                      "geometrycollection", "geomcollection", NULL },
  .max_name_bytes = 64,
  .table_options = "ENGINE = InnoDB DEFAULT CHARSET = utf8mb4",
  .create_commits = TRUE,
  .load = load,
};
