/* Columns and values. Everything but binary is fetched as text, so no digit passes through a
 * double. */

#include "engines/odbc/dba-odbc-private.h"

#include "base/dba-error.h"
#include "table/dba-number.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#define FIRST_PIECE_BYTES 4096
#define MAX_VALUE_BYTES (1000 * 1000 * 1000)

/* SQL Server's own. */
#define SQL_SS_UDT (-151)
#define SQL_SS_TIME2 (-154)
#define SQL_SS_TIMESTAMPOFFSET (-155)

/* Before each value in the packed rows. */
typedef struct
{
  guint32 length;
  guint32 kind;
} Header;

DbaKind
dba_odbc_get_kind (SQLSMALLINT sql_type, const char *type)
{
  switch (sql_type)
    {
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INTEGER:
    case SQL_BIGINT:
    case SQL_NUMERIC:
    case SQL_DECIMAL:
    case SQL_REAL:
    case SQL_FLOAT:
    case SQL_DOUBLE:
      return DBA_KIND_NUMBER;
    case SQL_TYPE_DATE:
    case SQL_TYPE_TIME:
    case SQL_TYPE_TIMESTAMP:
    case SQL_SS_TIME2:
    case SQL_SS_TIMESTAMPOFFSET:
      return DBA_KIND_TIME;
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY:
    case SQL_SS_UDT:
      return DBA_KIND_BINARY;
    case SQL_BIT:
      return DBA_KIND_BOOLEAN;
    default:
      if (g_ascii_strncasecmp (type, "decimal", strlen ("decimal")) == 0)
        return DBA_KIND_NUMBER; /* which SQLite's driver calls text */
      return dba_word_is_any (type, "json jsonb") ? DBA_KIND_JSON : DBA_KIND_TEXT;
    }
}

static gboolean
is_expression (DbaOdbc *self, guint number)
{
  SQLWCHAR table[256] = { 0 };
  SQLSMALLINT length = 0;
  SQLLEN ignored = 0;

  DBA_ODBC_CALL (self, SQLColAttribute, self->statement, number, SQL_DESC_TABLE_NAME, table,
                 sizeof table, &length, &ignored);
  return table[0] == 0;
}

gboolean
dba_odbc_read_columns (DbaOdbc *self, guint n_columns)
{
  for (guint i = 1; i <= n_columns; i++)
    {
      SQLWCHAR name[1024] = { 0 };
      SQLWCHAR type[128] = { 0 };
      DbaOdbcColumn column = { 0 };
      SQLSMALLINT ignored = 0;
      SQLULEN size = 0;
      SQLLEN number = 0;

      if (!dba_odbc_check_statement (self,
                                     DBA_ODBC_CALL (self, SQLDescribeCol, self->statement, i,
                                                    (gpointer) name, G_N_ELEMENTS (name), &ignored,
                                                    &column.sql_type, &size, &ignored, &ignored)))
        return FALSE;

      DBA_ODBC_CALL (self, SQLColAttribute, self->statement, i, SQL_DESC_TYPE_NAME, type,
                     sizeof type, &ignored, &number);
      if (self->source->cuts_names)
        DBA_ODBC_CALL (self, SQLColAttribute, self->statement, i, SQL_DESC_LABEL, name, sizeof name,
                       &ignored, &number);
      column.name = dba_odbc_decode (self->is_wide, name, sizeof name);
      column.type = dba_odbc_decode (self->is_wide, type, sizeof type);
      column.kind = dba_odbc_get_kind (column.sql_type, column.type);
      column.is_untyped = self->source->loses_types && g_str_equal (column.type, "varchar")
                          && is_expression (self, i);
      g_array_append_val (self->columns, column);
    }

  return TRUE;
}

/* Into the piece. A driver need not know how long a value is before it has given all of it. */
static gboolean
read_value (DbaOdbc *self, guint number, SQLSMALLINT c_type, gboolean *is_null)
{
  gsize terminator = c_type == SQL_C_BINARY ? 0 : c_type == SQL_C_CHAR ? 1 : sizeof (SQLWCHAR);
  GString *piece = g_string_truncate (self->piece, 0);
  SQLRETURN outcome = SQL_SUCCESS_WITH_INFO;

  for (gsize room = FIRST_PIECE_BYTES; outcome == SQL_SUCCESS_WITH_INFO && !*is_null; room *= 4)
    {
      gsize start = piece->len;
      SQLLEN length = 0;

      if (start > MAX_VALUE_BYTES)
        return dba_driver_fail (&self->error, DBA_ERROR_FAILED,
                                _ ("A value is larger than the limit of 1 GB"), NULL, 0);

      room = MIN (room, MAX_VALUE_BYTES / 4);
      g_string_set_size (piece, start + room + terminator);
      outcome = SQLGetData (self->statement, number, c_type, piece->str + start, room + terminator,
                            &length);
      *is_null = length == SQL_NULL_DATA;
      if (!SQL_SUCCEEDED (outcome) || *is_null)
        length = 0;
      g_string_truncate (piece, start + (length < 0 ? room : MIN ((gsize) length, room)));
    }

  return dba_odbc_check_statement (self, outcome);
}

/* The fewest digits that read back as the same binary number. */
static void
shorten_float (GString *text, gboolean is_single)
{
  double value = g_ascii_strtod (text->str, NULL);
  char shorter[G_ASCII_DTOSTR_BUF_SIZE];

  for (int digits = is_single ? 6 : 15; digits <= (is_single ? 9 : 17); digits++)
    {
      g_snprintf (shorter, sizeof shorter, "%.*g", digits, value);
      if (is_single ? strtof (shorter, NULL) == (float) value : strtod (shorter, NULL) == value)
        {
          g_string_assign (text, shorter);
          return;
        }
    }
}

/* SQLite keeps any value in any column, and some drivers print .5 for 0.5. */
static DbaKind
append_number (DbaOdbc *self, const DbaOdbcColumn *column)
{
  GString *text = self->piece;
  DbaNumber number;

  if (self->source->pads_floats && column->sql_type >= SQL_FLOAT && column->sql_type <= SQL_DOUBLE)
    shorten_float (text, column->sql_type == SQL_REAL);

  if (dba_number_parse (&number, text->str, text->len))
    {
      dba_number_append (&number, self->rows);
      return DBA_KIND_NUMBER;
    }

  g_string_append_len (self->rows, text->str, text->len);
  return dba_word_is_any (text->str, "NaN Inf -Inf Infinity -Infinity") ? DBA_KIND_NUMBER
                                                                        : DBA_KIND_TEXT;
}

/* As SQLite prints one, which leaves 0042 and 1.50 text. */
static gboolean
looks_like_number (const char *text, gsize length)
{
  static GRegex *regex;

  if (g_once_init_enter (&regex))
    g_once_init_leave (&regex,
                       g_regex_new ("^-?(0|[1-9][0-9]*)(\\.(0|[0-9]*[1-9])(e[-+][0-9]+)?)?\\z",
                                    G_REGEX_RAW, 0, NULL));

  return g_regex_match_full (regex, text, length, 0, 0, NULL, NULL);
}

static gboolean
pack_value (DbaOdbc *self, guint index)
{
  const DbaOdbcColumn *column = &g_array_index (self->columns, DbaOdbcColumn, index);
  gboolean is_text = column->kind == DBA_KIND_TEXT || column->kind == DBA_KIND_JSON;
  gboolean is_wide = self->is_wide && is_text;
  SQLSMALLINT c_type = is_wide                           ? SQL_C_WCHAR
                       : column->kind == DBA_KIND_BINARY ? SQL_C_BINARY
                                                         : SQL_C_CHAR;
  gsize start = self->rows->len;
  Header header = { 0, column->kind };
  gboolean is_null = FALSE;

  if (!read_value (self, index + 1, c_type, &is_null))
    return FALSE;

  g_string_set_size (self->rows, start + sizeof header);
  if (is_null)
    header.kind = DBA_KIND_NULL;
  else if (column->kind == DBA_KIND_NUMBER)
    header.kind = append_number (self, column);
  else
    dba_odbc_append_decoded (self->rows, is_wide, self->piece->str, self->piece->len);

  header.length = self->rows->len - start - sizeof header;
  if (column->is_untyped
      && looks_like_number (self->rows->str + start + sizeof header, header.length))
    header.kind = DBA_KIND_NUMBER;
  memcpy (self->rows->str + start, &header, sizeof header);
  return TRUE;
}

gboolean
dba_odbc_pack_row (DbaOdbc *self)
{
  gsize start = self->rows->len;

  for (guint i = 0; i < self->columns->len; i++)
    if (!pack_value (self, i))
      {
        g_string_truncate (self->rows, start);
        return FALSE;
      }

  return TRUE;
}

void
dba_odbc_unpack_row (DbaOdbc *self, DbaRun *run)
{
  for (guint i = 0; i < run->n_columns; i++)
    {
      const char *start = self->rows->str + self->read_to;
      Header header;

      memcpy (&header, start, sizeof header);
      run->row[i] = header.kind != DBA_KIND_NULL
                        ? (DbaCell){ start + sizeof header, header.length, header.kind }
                        : (DbaCell){ 0 };
      self->read_to += sizeof header + header.length;
    }
}
