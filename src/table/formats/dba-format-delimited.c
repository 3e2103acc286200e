/* CSV, as in RFC 4180, and TSV with the same quoting, which is what spreadsheets paste. */

#include "table/dba-number.h"
#include "table/formats/dba-format.h"

gboolean
dba_text_is_formula (const char *text, gsize length)
{
  DbaNumber number;
  gsize i = 0;

  /* An import takes one apostrophe off, so text that has its own gets another. */
  for (; length > 0 && *text == '\''; length--)
    text++;

  if (length > 0 && (*text == '\t' || *text == '\r'))
    return TRUE;

  while (i < length && (text[i] == ' ' || text[i] == '\n'))
    i++;

  return i < length && (text[i] == '=' || text[i] == '+' || text[i] == '-' || text[i] == '@')
         && !dba_number_parse (&number, text, length);
}

/* Where the decimal mark is a comma, spreadsheets split at semicolons, and what follows one could
 * start a formula. Some split at tabs too. */
static gboolean
needs_quotes (const DbaCell *cell, char separator, gboolean for_spreadsheet)
{
  gboolean wary = for_spreadsheet && separator == ',';

  for (guint32 i = 0; i < cell->length; i++)
    {
      char c = cell->text[i];

      if (c == separator || c == '"' || c == '\n' || c == '\r' || (wary && (c == ';' || c == '\t')))
        return TRUE;
    }

  /* Readers drop the space round a bare value. */
  return cell->length == 0 || strchr (" \t", cell->text[0]) != NULL
         || strchr (" \t", cell->text[cell->length - 1]) != NULL;
}

static void
append_doubling_quotes (GString *out, const char *text, gsize length)
{
  while (length > 0)
    {
      const char *quote = memchr (text, '"', length);
      gsize n = quote != NULL ? (gsize) (quote - text) + 1 : length;

      g_string_append_len (out, text, n);
      if (quote != NULL)
        g_string_append_c (out, '"');
      text += n;
      length -= n;
    }
}

static void
append_field (DbaRowWriter *writer, const DbaCell *cell, char separator)
{
  gboolean for_spreadsheet = writer->options.for_spreadsheet;
  GString *out = writer->out;
  gboolean quoted = FALSE;

  if (cell->kind == DBA_KIND_NULL)
    return;
  if (cell->kind == DBA_KIND_BINARY)
    {
      dba_cell_append_hex (cell, out);
      return;
    }

  /* With one column, nothing else tells a reader which delimiter is meant. */
  quoted = needs_quotes (cell, separator, for_spreadsheet || writer->n_columns == 1);
  if (quoted)
    g_string_append_c (out, '"');
  if (for_spreadsheet && dba_text_is_formula (cell->text, cell->length))
    g_string_append_c (out, '\'');

  if (quoted)
    {
      append_doubling_quotes (out, cell->text, cell->length);
      g_string_append_c (out, '"');
    }
  else
    g_string_append_len (out, cell->text, cell->length);
}

/* Most cells are written as they are, so this copies first and asks afterwards. It is FALSE, with
 * nothing appended, for any cell that append_field() might have to treat. */
static inline gboolean
append_plain (GString *out, const DbaCell *cell)
{
  static const guint8 is_special[256] = {
    ['"'] = 1, [','] = 1, [';'] = 1, ['\t'] = 1, ['\n'] = 1, ['\r'] = 1, ['\0'] = 1
  };
  static const guint8 is_special_first[256] = {
    [' '] = 1, ['\''] = 1, ['='] = 1, ['+'] = 1, ['-'] = 1, ['@'] = 1
  };
  const guchar *text = (const guchar *) cell->text;
  gsize length = cell->length;
  char *end = out->str + out->len;
  guint8 found = 0;

  if (length == 0 || out->len + length >= out->allocated_len || cell->kind == DBA_KIND_BINARY
      || cell->kind == DBA_KIND_NULL || is_special_first[text[0]] || text[length - 1] == ' ')
    return FALSE;

  for (gsize i = 0; i < length; i++)
    found |= is_special[(guchar) (end[i] = text[i])];

  out->len += found ? 0 : length;
  out->str[out->len] = '\0';
  return !found;
}

static gboolean
add_row (DbaRowWriter *writer, const DbaCell *row, GError **error)
{
  char separator = writer->format == &dba_format_csv ? ',' : '\t';

  for (guint i = 0; i < writer->n_columns; i++)
    {
      if (i > 0)
        g_string_append_c (writer->out, separator);
      if (!append_plain (writer->out, &row[i]))
        append_field (writer, &row[i], separator);
    }

  if (separator == ',')
    g_string_append_c (writer->out, '\r');
  g_string_append_c (writer->out, '\n');
  return TRUE;
}

static void
begin (DbaRowWriter *writer)
{
  g_autofree DbaCell *names = g_new (DbaCell, writer->n_columns);

  for (guint i = 0; i < writer->n_columns; i++)
    names[i] = dba_cell_from_name (writer->columns[i].name);

  if (writer->n_columns > 0 && !writer->options.no_header)
    add_row (writer, names, NULL);
}

const DbaFormat dba_format_csv = { "csv", "csv", .begin = begin, .add = add_row };
const DbaFormat dba_format_tsv = { "tsv", "tsv", .begin = begin, .add = add_row };
