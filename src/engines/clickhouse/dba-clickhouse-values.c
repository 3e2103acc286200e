/* Values on their way from and to the server. Rows come as TabSeparatedWithNamesAndTypes: the JSON
 * formats turn NaN into null and mend bytes that are not UTF-8. */

#include "engines/clickhouse/dba-clickhouse.h"

#include "sql/dba-lexer.h"
#include "sql/dba-quote.h"

static gboolean
is_type (const char *type, const char *names)
{
  DbaToken word = { DBA_TOKEN_WORD, type, strcspn (type, "(0123456789") };

  return dba_token_is_any (&word, names);
}

static const char *
unwrap (const char *type)
{
  while (TRUE)
    if (is_type (type, "Nullable LowCardinality") && strchr (type, '(') != NULL)
      type = strchr (type, '(') + 1;
    else if (is_type (type, "SimpleAggregateFunction") && strstr (type, ", ") != NULL)
      type = strstr (type, ", ") + 2;
    else
      return type;
}

DbaKind
dba_clickhouse_get_kind (const char *type)
{
  const char *inner = unwrap (type);
  g_autofree char *name = g_strndup (inner, strcspn (inner, ")"));

  if (is_type (name, "Int UInt Float BFloat Decimal"))
    return DBA_KIND_NUMBER;
  if (is_type (name, "Date DateTime Time"))
    return DBA_KIND_TIME;
  if (is_type (name, "Bool"))
    return DBA_KIND_BOOLEAN;
  if (is_type (name, "JSON Object"))
    return DBA_KIND_JSON;

  return is_type (name, "AggregateFunction") ? DBA_KIND_BINARY : DBA_KIND_TEXT;
}

gboolean
dba_clickhouse_is_literal (const char *type)
{
  return is_type (unwrap (type), "Array Tuple Map Nested");
}

/* Returns: the new length. */
static gsize
unescape (char *text, gsize length)
{
  static const char letters[] = "btnfr0";
  static const char bytes[] = "\b\t\n\f\r";
  const char *end = text + length;
  char *out = memchr (text, '\\', length);

  if (out == NULL)
    return length;

  for (const char *in = out; in < end; in++)
    {
      const char *letter = NULL;

      if (*in == '\\' && in + 1 < end)
        letter = memchr (letters, *++in, sizeof letters - 1);
      *out++ = letter != NULL ? bytes[letter - letters] : *in;
    }

  return out - text;
}

static void
unescape_row (DbaRun *run, const gboolean *literals, char *line)
{
  for (guint i = 0; i < run->n_columns; i++)
    {
      DbaCell *cell = &run->row[i];

      if (cell->length == 2 && cell->text[0] == '\\' && cell->text[1] == 'N')
        *cell = (DbaCell){ 0 };
      else if (literals == NULL || !literals[i])
        cell->length = unescape (line + (cell->text - line), cell->length);
    }
}

gboolean
dba_clickhouse_split (DbaRun *run, const gboolean *literals, char *line, gsize length)
{
  const char *end = line + length;
  const char *at = line;
  guint n_cells = 0;

  for (; n_cells < run->n_columns && at <= end; n_cells++)
    {
      const char *tab = memchr (at, '\t', end - at) ?: end;

      run->row[n_cells] = (DbaCell){ at, tab - at, run->columns[n_cells].kind };
      at = tab + 1;
    }

  if (n_cells < run->n_columns || at <= end)
    return FALSE;
  if (memchr (line, '\\', length) != NULL)
    unescape_row (run, literals, line);
  return TRUE;
}

/* The type that holds a number exactly; NULL if it is not written as one. */
static char *
dup_number_type (const char *text)
{
  const char *point = strchr (text, '.');

  if (!g_regex_match_simple ("\\A-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?\\z", text, G_REGEX_RAW, 0))
    return NULL;
  if (strpbrk (text, "eE") != NULL || strlen (text) > 76)
    return g_strdup ("Float64");
  if (point != NULL)
    return g_strdup_printf ("Decimal(%d, %zu)", strlen (text) > 38 ? 76 : 38, strlen (point + 1));
  if (g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, NULL, NULL))
    return g_strdup ("Int64");

  return g_strdup (g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, NULL, NULL) ? "UInt64"
                                                                                     : "Int256");
}

/* The server reads a parameter as it would a cell of the format above. */
static void
add_parameter (GString *path, guint number, const DbaCell *value)
{
  g_string_append_printf (path, "&param_p%u=", number);
  for (guint i = 0; i < value->length; i++)
    {
      guchar byte = value->text[i];

      if (byte == '\\' || byte == '\t' || byte == '\n')
        g_string_append_printf (path, "%%5C%s", byte == '\\' ? "%5C" : byte == '\t' ? "t" : "n");
      else
        g_string_append_printf (path, g_ascii_isalnum (byte) ? "%c" : "%%%02X", byte);
    }
}

static void
append_value (GString *sql, GString *path, guint number, const DbaCell *value)
{
  g_autofree char *text = dba_cell_dup_text (value);
  g_autofree char *type = value->kind == DBA_KIND_NUMBER && strlen (text) == value->length
                              ? dup_number_type (text)
                              : NULL;
  gboolean truth = FALSE;

  if (value->kind == DBA_KIND_NULL)
    g_string_append (sql, " NULL ");
  else if (value->kind == DBA_KIND_BOOLEAN && dba_cell_to_boolean (value, &truth))
    g_string_append (sql, truth ? " 1 " : " 0 ");
  else if (path != NULL)
    {
      g_string_append_printf (sql, "{p%u:%s}", number, type ?: "String");
      add_parameter (path, number, value);
    }
  else if (type != NULL)
    g_string_append_printf (sql, " %s ", text);
  else
    {
      /* A quote that touched another would continue its string. */
      g_string_append_c (sql, ' ');
      dba_sql_append_text (sql, &dba_dialect_clickhouse, value->text ?: "", value->length);
      g_string_append_c (sql, ' ');
    }
}

char *
dba_clickhouse_bind (const DbaRun *run, GString *path, GError **error)
{
  g_autoptr (GString) sql = g_string_new (NULL);
  guint n_wanted = 0;
  DbaLexer lexer;
  DbaToken token;

  /* Without values, a question mark is the operator of "a ? b : c". */
  if (run->n_parameters == 0)
    return g_strdup (run->sql);

  dba_lexer_init (&lexer, &dba_dialect_clickhouse, run->sql, -1);
  while (dba_lexer_next (&lexer, &token))
    if (token.length != 1 || *token.start != '?')
      g_string_append_len (sql, token.start, token.length);
    else if (++n_wanted <= run->n_parameters)
      append_value (sql, path, n_wanted, &run->parameters[n_wanted - 1]);

  if (n_wanted == run->n_parameters)
    return g_string_free (g_steal_pointer (&sql), FALSE);

  dba_driver_fail_parameters (error, n_wanted, run->n_parameters);
  return NULL;
}
