/* Bound values. Each parameter is an array with an element for each row, of which a plain statement
 * has one. */

#include "engines/odbc/dba-odbc-private.h"

#include "base/dba-error.h"
#include "table/dba-number.h"

#include <glib/gi18n.h>

/* What SQL Server's and Oracle's short types hold. */
#define SHORT_TEXT_UNITS 4000
#define SHORT_BINARY_BYTES 2000
#define MAX_DIGITS 38
#define MAX_INTEGER_DIGITS 18

typedef struct
{
  SQLSMALLINT c_type;
  SQLSMALLINT sql_type;
  SQLULEN size;
  SQLSMALLINT scale;
  gsize width; /* of an element */
  char *values;
  SQLLEN *lengths;
} Binding;

/* One parameter's cells. */
typedef struct
{
  const DbaCell *first;
  guint stride;
  guint n_rows;
} Cells;

static const DbaCell *
get_cell (const Cells *cells, guint row)
{
  return &cells->first[(gsize) row * cells->stride];
}

static void
clear_binding (gpointer data)
{
  Binding *binding = data;

  g_free (binding->values);
  g_free (binding->lengths);
}

/* FALSE for what only text can carry, such as NaN or more digits than a DECIMAL has. */
static gboolean
choose_number (Binding *binding, const DbaOdbcSource *source, const Cells *cells)
{
  gboolean has_exponent = FALSE;
  gboolean are_integers = TRUE;
  gsize n_whole = 1;
  gsize n_fraction = 0;

  for (guint i = 0; i < cells->n_rows; i++)
    {
      const DbaCell *cell = get_cell (cells, i);
      g_autofree char *text = NULL;
      DbaNumber number;

      if (cell->kind == DBA_KIND_NULL)
        continue;
      if (!dba_number_parse (&number, cell->text, cell->length))
        return FALSE;

      text = number.n_whole > MAX_INTEGER_DIGITS ? dba_cell_dup_text (cell) : NULL;
      are_integers &=
          text == NULL || g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, NULL, NULL);
      has_exponent |= number.n_suffix > 0;
      n_whole = MAX (n_whole, number.n_whole);
      n_fraction = MAX (n_fraction, number.n_fraction);
    }

  if (are_integers && n_fraction == 0 && !has_exponent && !source->lacks_bigint)
    *binding = (Binding){ SQL_C_SBIGINT, SQL_BIGINT, .width = sizeof (gint64) };
  else if (source->lacks_decimals)
    *binding = (Binding){ SQL_C_DOUBLE, SQL_DOUBLE, .width = sizeof (double) };
  else if (has_exponent)
    *binding = (Binding){ SQL_C_CHAR, SQL_DOUBLE, 15, .width = binding->width + 1 };
  else if (n_whole + n_fraction <= MAX_DIGITS)
    *binding =
        (Binding){ SQL_C_CHAR, SQL_DECIMAL, n_whole + n_fraction, n_fraction, binding->width + 1 };

  return binding->c_type != 0;
}

/* Sizes are kept to few, since a server plans anew for each. */
static void
choose_text (Binding *binding, const DbaOdbc *self)
{
  gboolean is_long = binding->width > SHORT_TEXT_UNITS;
  gboolean is_national = self->is_wide && !self->source->binds_varchar;

  binding->c_type = self->is_wide ? SQL_C_WCHAR : SQL_C_CHAR;
  binding->sql_type = is_national ? (is_long ? SQL_WLONGVARCHAR : SQL_WVARCHAR)
                                  : (is_long ? SQL_LONGVARCHAR : SQL_VARCHAR);
  binding->size = MAX (binding->width, SHORT_TEXT_UNITS);
  binding->width = (binding->width + 1) * (self->is_wide ? sizeof (SQLWCHAR) : 1);
}

static Binding
choose_binding (const DbaOdbc *self, const Cells *cells, DbaKind kind)
{
  Binding binding = { 0 };

  for (guint i = 0; i < cells->n_rows; i++)
    {
      kind = kind != DBA_KIND_NULL ? kind : get_cell (cells, i)->kind;
      binding.width = MAX (binding.width, get_cell (cells, i)->length);
    }

  if (kind == DBA_KIND_BINARY)
    return (Binding){ SQL_C_BINARY,
                      binding.width > SHORT_BINARY_BYTES ? SQL_LONGVARBINARY : SQL_VARBINARY,
                      MAX (binding.width, SHORT_BINARY_BYTES), .width = binding.width + 1 };
  if (kind == DBA_KIND_BOOLEAN)
    return (Binding){ SQL_C_BIT, SQL_BIT, 1, .width = 1 };
  if (kind != DBA_KIND_NUMBER || !choose_number (&binding, self->source, cells))
    choose_text (&binding, self);

  return binding;
}

/* g_utf8_validate() stops at a NUL. */
static gboolean
is_utf8 (const char *text, const char *end)
{
  while (text < end && !g_utf8_validate_len (text, end - text, &text))
    if (*text++ != '\0')
      return FALSE;

  return TRUE;
}

static gboolean
encode_cell (GString *out, SQLSMALLINT c_type, const DbaCell *cell)
{
  gboolean truth = FALSE;

  if (c_type == SQL_C_WCHAR && !is_utf8 (cell->text, cell->text + cell->length))
    return FALSE;

  dba_odbc_append_encoded (out, c_type == SQL_C_WCHAR, cell->text, cell->length);
  if (c_type == SQL_C_SBIGINT)
    {
      gint64 value = g_ascii_strtoll (out->str, NULL, 10);

      g_string_append_len (g_string_truncate (out, 0), (const char *) &value, sizeof value);
    }
  else if (c_type == SQL_C_DOUBLE)
    {
      double value = g_ascii_strtod (out->str, NULL);

      g_string_append_len (g_string_truncate (out, 0), (const char *) &value, sizeof value);
    }
  else if (c_type == SQL_C_BIT)
    g_string_append_c (g_string_truncate (out, 0), dba_cell_to_boolean (cell, &truth) && truth);

  return TRUE;
}

static gboolean
fill_binding (Binding *binding, const Cells *cells)
{
  g_autoptr (GString) value = g_string_new (NULL);

  binding->values = g_malloc0_n (cells->n_rows, binding->width);
  binding->lengths = g_new (SQLLEN, cells->n_rows);
  for (guint i = 0; i < cells->n_rows; i++)
    {
      const DbaCell *cell = get_cell (cells, i);

      g_string_truncate (value, 0);
      if (cell->kind != DBA_KIND_NULL && !encode_cell (value, binding->c_type, cell))
        return FALSE;

      memcpy (binding->values + i * binding->width, value->str, value->len);
      binding->lengths[i] = cell->kind != DBA_KIND_NULL ? (SQLLEN) value->len : SQL_NULL_DATA;
    }

  return TRUE;
}

GArray *
dba_odbc_new_bindings (DbaOdbc *self, const DbaCell *cells, guint n_columns, guint n_rows,
                       const DbaValueType *types, GError **error)
{
  g_autoptr (GArray) bindings = g_array_sized_new (FALSE, TRUE, sizeof (Binding), n_columns);

  g_array_set_clear_func (bindings, clear_binding);
  g_array_set_size (bindings, n_columns);
  for (guint i = 0; i < n_columns; i++)
    {
      const Cells column = { cells + i, n_columns, n_rows };
      Binding *binding = &g_array_index (bindings, Binding, i);

      /* SQL Server will not put a NULL of text into a binary column. */
      *binding = choose_binding (
          self, &column, types && types[i] == DBA_VALUE_BINARY ? DBA_KIND_BINARY : DBA_KIND_NULL);
      if (!fill_binding (binding, &column))
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("Parameter %u is not valid UTF-8."),
                       i + 1);
          return NULL;
        }
    }

  return g_steal_pointer (&bindings);
}

static gboolean
set_attribute (DbaOdbc *self, SQLINTEGER attribute, gpointer value)
{
  SQLRETURN outcome = SQLSetStmtAttr (self->statement, attribute, value, 0);

  /* With a warning, the driver has put a value of its own in place of ours. */
  return dba_odbc_check_statement (self, outcome == SQL_SUCCESS ? outcome : SQL_ERROR);
}

gboolean
dba_odbc_bind (DbaOdbc *self)
{
  if (self->purpose == DBA_ODBC_BATCH)
    {
      self->outcomes = g_new (SQLUSMALLINT, self->n_rows);
      for (guint i = 0; i < self->n_rows; i++)
        self->outcomes[i] = SQL_PARAM_UNUSED;
      if (!set_attribute (self, SQL_ATTR_PARAMSET_SIZE, GUINT_TO_POINTER (self->n_rows))
          || !set_attribute (self, SQL_ATTR_PARAM_STATUS_PTR, self->outcomes))
        return FALSE;
    }

  for (guint i = 0; self->bindings != NULL && i < self->bindings->len; i++)
    {
      const Binding *binding = &g_array_index (self->bindings, Binding, i);

      if (!dba_odbc_check_statement (
              self, SQLBindParameter (self->statement, i + 1, SQL_PARAM_INPUT, binding->c_type,
                                      binding->sql_type, binding->size, binding->scale,
                                      binding->values, binding->width, binding->lengths)))
        return FALSE;
    }

  return TRUE;
}
