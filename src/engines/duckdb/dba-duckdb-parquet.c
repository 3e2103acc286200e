/* The rows wait as text in a table, which spills to disk. Each column then takes the first type
 * that holds all of its values exactly, or stays text. */

#include "engines/dba-export-formats.h"

#include "engines/duckdb/dba-duckdb-errors.h"
#include "engines/duckdb/dba-duckdb-scalars.h"
#include "sql/dba-quote.h"
#include "table/formats/dba-format.h"

#define DAY "\\d{4}-\\d\\d-\\d\\d"
#define CLOCK "\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?"

typedef struct
{
  guint kinds;          /* a bit for each that its cells have */
  gboolean has_inexact; /* a number with an exponent, over 38 digits, or none */
  guint n_whole_digits;
  guint scale;
} Seen;

typedef struct
{
  DuckDatabase *database;
  DuckConnection *connection;
  DuckAppender *appender;
  Seen *seen;
  GString *text;
} Parquet;

static void
parquet_free (gpointer data)
{
  Parquet *self = data;

  if (self->database != NULL)
    {
      dba_duckdb.appender_destroy (&self->appender);
      dba_duckdb.disconnect (&self->connection);
      dba_duckdb.close (&self->database);
    }

  g_string_free (self->text, TRUE);
  g_free (self->seen);
  g_free (self);
}

static void
parquet_begin (DbaRowWriter *writer)
{
  Parquet *self = g_new0 (Parquet, 1);

  self->seen = g_new0 (Seen, writer->n_columns);
  self->text = g_string_new (NULL);
  writer->state = self;
}

static gboolean
check_appender (Parquet *self, int state, GError **error)
{
  return state == 0 || dba_duckdb_fail (error, dba_duckdb.appender_error (self->appender), NULL);
}

static gboolean
ensure_table (DbaRowWriter *writer, GError **error)
{
  Parquet *self = writer->state;

  if (self->database != NULL)
    return TRUE;
  if ((self->database = dba_duckdb_open (NULL, FALSE, error)) == NULL)
    return FALSE;

  for (guint i = 0; i < writer->n_columns; i++)
    g_string_append_printf (self->text, "c%u VARCHAR, ", i);

  dba_duckdb.connect (self->database, &self->connection);
  return dba_duckdb_run (self->connection, error, "CREATE TABLE waiting (%s)", self->text->str)
         && check_appender (
             self, dba_duckdb.appender_create (self->connection, NULL, "waiting", &self->appender),
             error);
}

static void
note_cell (Seen *seen, DbaKind kind, const char *text)
{
  DuckDecimal decimal;

  seen->kinds |= 1 << kind;
  if (kind != DBA_KIND_NUMBER)
    return;

  seen->has_inexact |= !dba_duckdb_parse_decimal (text, &decimal);
  seen->n_whole_digits = MAX (seen->n_whole_digits, (guint) (decimal.width - decimal.scale));
  seen->scale = MAX (seen->scale, decimal.scale);
}

static gboolean
parquet_add (DbaRowWriter *writer, const DbaCell *row, GError **error)
{
  Parquet *self = writer->state;
  int state = 0;

  if (!ensure_table (writer, error))
    return FALSE;

  for (guint i = 0; state == 0 && i < writer->n_columns; i++)
    {
      if (row[i].kind == DBA_KIND_NULL)
        {
          state = dba_duckdb.append_null (self->appender);
          continue;
        }

      g_string_truncate (self->text, 0);
      if (row[i].kind != DBA_KIND_BINARY && g_utf8_validate_len (row[i].text, row[i].length, NULL))
        g_string_append_len (self->text, row[i].text, row[i].length);
      else
        dba_cell_append_readable (&row[i], self->text);
      note_cell (&self->seen[i], row[i].kind, self->text->str);
      state = dba_duckdb.append_varchar_length (self->appender, self->text->str, self->text->len);
    }

  return check_appender (self, state ?: dba_duckdb.appender_end_row (self->appender), error);
}

/* Whether every value matches @pattern and converts. */
static gboolean
fits (Parquet *self, guint column, const char *type, const char *pattern)
{
  return dba_duckdb_run (self->connection, NULL,
                         "SELECT count(CASE WHEN NOT regexp_full_match(c%u, '%s') THEN error('no') "
                         "ELSE c%u::%s END) FROM waiting",
                         column, pattern, column, type);
}

static char *
choose_number_type (Parquet *self, guint index, const DbaColumn *column)
{
  const Seen *seen = &self->seen[index];
  gboolean is_real =
      g_regex_match_simple ("^(real|double|float)", column->type ?: "", G_REGEX_CASELESS, 0);

  if (!is_real && !seen->has_inexact && seen->scale == 0 && fits (self, index, "BIGINT", ".*"))
    return g_strdup ("BIGINT");
  if (!is_real && !seen->has_inexact && seen->n_whole_digits + seen->scale <= 38)
    return g_strdup_printf ("DECIMAL(%u,%u)", seen->n_whole_digits + seen->scale <= 18 ? 18 : 38,
                            seen->scale);

  /* Longer runs of digits than a double has would be lost. */
  return g_strdup (fits (self, index, "DOUBLE",
                         is_real ? ".*"
                                 : "(?i)[-+]?([\\d.]{1,16}(e[-+]?\\d+)?|[\\d.]{17,18}e[-+]?\\d+"
                                   "|nan|inf|infinity)")
                       ? "DOUBLE"
                       : "VARCHAR");
}

static char *
choose_type (Parquet *self, guint index, const DbaColumn *column)
{
  static const struct
  {
    DbaKind kind;
    const char *type;
    const char *pattern;
  } choices[] = {
    { DBA_KIND_BOOLEAN, "BOOLEAN", ".*" },
    { DBA_KIND_JSON, "JSON", "(?s).*" },
    { DBA_KIND_TIME, "DATE", DAY },
    { DBA_KIND_TIME, "TIME", CLOCK },
    { DBA_KIND_TIME, "TIMESTAMP", DAY "[ T]" CLOCK },
    { DBA_KIND_TIME, "TIMESTAMPTZ", DAY "[ T]" CLOCK "(Z|[-+][\\d:]+)" },
  };
  guint kinds = self->seen[index].kinds ?: 1u << column->kind;

  if (kinds == 1 << DBA_KIND_NUMBER)
    return choose_number_type (self, index, column);
  if (kinds == 1 << DBA_KIND_BINARY)
    return g_strdup ("BLOB");

  for (gsize i = 0; i < G_N_ELEMENTS (choices); i++)
    if (kinds == 1u << choices[i].kind && fits (self, index, choices[i].type, choices[i].pattern))
      return g_strdup (choices[i].type);

  return g_strdup ("VARCHAR");
}

static char *
dup_items (DbaRowWriter *writer)
{
  g_auto (GStrv) names = dba_columns_dup_unique_names (writer->columns, writer->n_columns);
  GString *items = g_string_new (NULL);

  for (guint i = 0; i < writer->n_columns; i++)
    {
      g_autofree char *type = choose_type (writer->state, i, &writer->columns[i]);
      g_autofree char *name = dba_sql_quote_name (&dba_dialect_duckdb, *names[i] ? names[i] : "_");

      g_string_append_printf (
          items, g_str_equal (type, "BLOB") ? "unhex(c%u[3:])::%s AS %s, " : "c%u::%s AS %s, ", i,
          type, name);
    }

  return g_string_free (items, FALSE);
}

static gboolean
copy_out (DbaRowWriter *writer, GFile *draft, GError **error)
{
  Parquet *self = writer->state;
  g_autofree char *items = dup_items (writer);
  g_autoptr (GString) path = g_string_new (NULL);
  g_autoptr (GFileInputStream) written = NULL;

  dba_sql_append_text (path, &dba_dialect_duckdb, g_file_peek_path (draft), -1);
  return dba_duckdb_run (self->connection, error,
                         "COPY (SELECT %s FROM waiting) TO %s (FORMAT parquet, USE_TMP_FILE false)",
                         items, path->str)
         && (written = g_file_read (draft, NULL, error)) != NULL
         && g_output_stream_splice (writer->stream, G_INPUT_STREAM (written), 0, NULL, error) >= 0;
}

static gboolean
parquet_end (DbaRowWriter *writer, GError **error)
{
  Parquet *self = writer->state;
  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GFile) draft = NULL;
  gboolean copied = FALSE;

  if (!ensure_table (writer, error)
      || !check_appender (self, dba_duckdb.appender_flush (self->appender), error)
      || (draft = g_file_new_tmp ("dbagent-XXXXXX.parquet", &stream, error)) == NULL)
    return FALSE;

  copied = copy_out (writer, draft, error);
  g_file_delete (draft, NULL, NULL);
  return copied;
}

const DbaFormat dba_format_parquet = {
  "parquet", "parquet", parquet_begin, parquet_add, parquet_end, parquet_free,
};

const DbaFormat *
dba_export_format_find (const char *name)
{
  return g_strcmp0 (name, "parquet") == 0 ? &dba_format_parquet : dba_format_find (name);
}

const DbaFormat *
dba_export_format_find_for_file (const char *file_name)
{
  return g_ascii_strcasecmp (strrchr (file_name, '.') ?: "", ".parquet") == 0
             ? &dba_format_parquet
             : dba_format_find_for_file (file_name);
}
