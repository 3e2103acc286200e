/* A row or a struct is {"f": [{"v": value}, …]}, an array is [{"v": value}, …], and every other
 * value is a string. Structs and arrays become plain JSON. */

#include "engines/bigquery/dba-bigquery.h"

#include "base/dba-json.h"
#include "sql/dba-quote.h"

/* The API goes by the names of BigQuery's legacy SQL. */
static const struct Type
{
  const char *given;
  const char *name;
  DbaKind kind;
} types[] = {
  { "INTEGER", "INT64", DBA_KIND_NUMBER },   { "FLOAT", "FLOAT64", DBA_KIND_NUMBER },
  { "NUMERIC", "NUMERIC", DBA_KIND_NUMBER }, { "BIGNUMERIC", "BIGNUMERIC", DBA_KIND_NUMBER },
  { "BOOLEAN", "BOOL", DBA_KIND_BOOLEAN },   { "BYTES", "BYTES", DBA_KIND_BINARY },
  { "DATE", "DATE", DBA_KIND_TIME },         { "DATETIME", "DATETIME", DBA_KIND_TIME },
  { "TIME", "TIME", DBA_KIND_TIME },         { "TIMESTAMP", "TIMESTAMP", DBA_KIND_TIME },
  { "JSON", "JSON", DBA_KIND_JSON },         { "RECORD", "STRUCT", DBA_KIND_JSON },
};

struct _DbaBigqueryField
{
  char *name;
  GString *type;
  DbaKind kind; /* of an element, if it is repeated */
  gboolean is_repeated;
  gboolean is_timestamp;
  GPtrArray *parts; /* a struct's; otherwise NULL */
  GString *scratch;
};

static void
free_field (gpointer data)
{
  DbaBigqueryField *self = data;

  g_free (self->name);
  g_string_free (self->type, TRUE);
  g_string_free (self->scratch, TRUE);
  g_clear_pointer (&self->parts, g_ptr_array_unref);
  g_free (self);
}

static void
read_parts (DbaBigqueryField *self, DbaJsonSpan fields)
{
  self->parts = dba_bigquery_read_fields (fields);
  g_string_append_c (self->type, '<');
  for (guint i = 0; i < self->parts->len; i++)
    {
      const DbaBigqueryField *part = self->parts->pdata[i];
      g_autofree char *name = dba_sql_quote_name (&dba_dialect_bigquery, part->name);

      g_string_append_printf (self->type, "%s%s %s", i > 0 ? ", " : "", name, part->type->str);
    }
  g_string_append_c (self->type, '>');
}

static DbaBigqueryField *
read_field (DbaJsonSpan json)
{
  DbaBigqueryField *self = g_new0 (DbaBigqueryField, 1);
  g_autofree char *given = dba_json_span_dup_text (dba_json_span_get (json, "type"));
  g_autofree char *element =
      dba_json_span_dup_text (dba_json_span_find (json, "rangeElementType", "type", NULL));
  struct Type type = { .name = given ?: "", .kind = DBA_KIND_TEXT };

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (g_strcmp0 (given, types[i].given) == 0 || g_strcmp0 (given, types[i].name) == 0)
      type = types[i];

  self->name = dba_json_span_dup_text (dba_json_span_get (json, "name")) ?: g_strdup ("");
  self->type = g_string_new (type.name);
  self->kind = type.kind;
  self->is_repeated = dba_json_span_equals (dba_json_span_get (json, "mode"), "REPEATED");
  self->is_timestamp = g_str_equal (element ?: type.name, "TIMESTAMP");
  self->scratch = g_string_new (NULL);
  if (g_str_equal (type.name, "STRUCT"))
    read_parts (self, dba_json_span_get (json, "fields"));
  if (element != NULL)
    g_string_append_printf (self->type, "<%s>", element);
  if (self->is_repeated)
    g_string_append_c (g_string_prepend (self->type, "ARRAY<"), '>');

  return self;
}

GPtrArray *
dba_bigquery_read_fields (DbaJsonSpan fields)
{
  GPtrArray *list = g_ptr_array_new_with_free_func (free_field);

  for (DbaJsonSpan field = { 0 }; dba_json_span_next (fields, NULL, &field);)
    g_ptr_array_add (list, read_field (field));

  return list;
}

DbaColumn
dba_bigquery_field_get_column (const DbaBigqueryField *self)
{
  return (DbaColumn){ self->name, self->type->str, self->is_repeated ? DBA_KIND_JSON : self->kind };
}

/* Otherwise a timestamp would come as seconds in a double. */
void
dba_bigquery_add_page_options (GString *path, guint n_rows)
{
  dba_web_add_option (path, "formatOptions.useInt64Timestamp", "true");
  g_string_append_printf (path, "&maxResults=%u&prettyPrint=false", n_rows);
}

static void
append_timestamp (GString *out, const char *digits)
{
  gint64 micros = 0;
  gboolean is_number = g_ascii_string_to_signed (digits, 10, G_MININT64, G_MAXINT64, &micros, NULL);
  int fraction = (micros % G_USEC_PER_SEC + G_USEC_PER_SEC) % G_USEC_PER_SEC;
  gint64 seconds = micros / G_USEC_PER_SEC - (micros < 0 && fraction > 0);
  g_autoptr (GDateTime) time = is_number ? g_date_time_new_from_unix_utc (seconds) : NULL;
  g_autofree char *rest = time != NULL ? g_date_time_format (time, "%m-%d %H:%M:%S") : NULL;

  if (time == NULL)
    {
      g_string_append (out, digits);
      return;
    }

  g_string_append_printf (out, "%04d-%s", g_date_time_get_year (time), rest);
  if (fraction > 0)
    g_string_append_printf (out, ".%06d", fraction);
  g_string_append (out, "+00");
}

/* One by itself, or the two of a range: "[start, end)". */
static void
append_timestamps (GString *out, DbaJsonSpan value)
{
  g_autofree char *text = dba_json_span_dup_text (value);
  char *comma = strstr (text, ", ");

  if (*text != '[' || comma == NULL)
    {
      append_timestamp (out, text);
      return;
    }

  *comma = comma[1 + strcspn (comma + 1, ")")] = '\0';
  append_timestamp (g_string_append_c (out, '['), text + 1);
  append_timestamp (g_string_append (out, ", "), comma + 2);
  g_string_append_c (out, ')');
}

static void append_json (DbaBigqueryField *self, GString *out, DbaJsonSpan value,
                         gboolean is_element);

static void
append_struct (DbaBigqueryField *self, GString *out, DbaJsonSpan cells)
{
  DbaJsonSpan cell = { 0 };

  g_string_append_c (out, '{');
  for (guint i = 0; i < self->parts->len && dba_json_span_next (cells, NULL, &cell); i++)
    {
      DbaBigqueryField *part = self->parts->pdata[i];

      dba_json_append_string (g_string_append (out, i > 0 ? "," : ""), part->name, -1);
      append_json (part, g_string_append_c (out, ':'), dba_json_span_get (cell, "v"), FALSE);
    }
  g_string_append_c (out, '}');
}

static void
append_array (DbaBigqueryField *self, GString *out, DbaJsonSpan cells)
{
  gsize start = g_string_append_c (out, '[')->len;

  for (DbaJsonSpan cell = { 0 }; dba_json_span_next (cells, NULL, &cell);)
    append_json (self, g_string_append (out, out->len > start ? "," : ""),
                 dba_json_span_get (cell, "v"), TRUE);
  g_string_append_c (out, ']');
}

/* NaN and Infinity are no JSON, and stay strings. Bytes stay in Base64. */
static void
append_scalar (DbaBigqueryField *self, GString *out, DbaJsonSpan value)
{
  gsize start = out->len;
  DbaJsonSpan bare = { 0 };

  if (self->is_timestamp)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      append_timestamps (text, value);
      dba_json_append_string (out, text->str, text->len);
      return;
    }

  if (self->kind == DBA_KIND_NUMBER || self->kind == DBA_KIND_BOOLEAN
      || self->kind == DBA_KIND_JSON)
    dba_json_span_append_text (value, out);
  if (out->len == start || !dba_json_span_parse (&bare, out->str + start, out->len - start, NULL))
    g_string_append_len (g_string_truncate (out, start), value.text, value.length);
}

static void
append_json (DbaBigqueryField *self, GString *out, DbaJsonSpan value, gboolean is_element)
{
  if (dba_json_span_get_type (value) <= DBA_JSON_NULL)
    g_string_append (out, "null");
  else if (self->is_repeated && !is_element)
    append_array (self, out, value);
  else if (self->parts != NULL)
    append_struct (self, out, dba_json_span_get (value, "f"));
  else
    append_scalar (self, out, value);
}

DbaCell
dba_bigquery_field_read (DbaBigqueryField *self, DbaJsonSpan value)
{
  GString *out = g_string_truncate (self->scratch, 0);
  const char *text = NULL;
  gsize length = 0;

  if (dba_json_span_get_type (value) <= DBA_JSON_NULL)
    return (DbaCell){ 0 };

  if (self->is_repeated || self->parts != NULL)
    append_json (self, out, value, FALSE);
  else if (self->is_timestamp)
    append_timestamps (out, value);
  else if (self->kind == DBA_KIND_BINARY)
    {
      dba_json_span_append_text (value, out);
      if (out->len > 1)
        g_base64_decode_inplace (out->str, &length);
      g_string_truncate (out, length);
    }
  else
    {
      text = dba_json_span_get_text (value, out, &length);
      return (DbaCell){ text, length, self->kind };
    }

  return (DbaCell){ out->str, out->len, self->is_repeated ? DBA_KIND_JSON : self->kind };
}
