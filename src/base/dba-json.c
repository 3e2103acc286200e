#include "base/dba-json.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>
#include <math.h>

/* json-glib recurses once for each level, on whatever stack the caller has. */
#define MAX_DEPTH 512

static gboolean
spells_unit (const char *text, const char *third_digits)
{
  return text[0] == '\\' && text[1] == 'u' && g_ascii_tolower (text[2]) == 'd' && text[3] != '\0'
         && strchr (third_digits, g_ascii_tolower (text[3])) != NULL && g_ascii_isxdigit (text[4])
         && g_ascii_isxdigit (text[5]);
}

/* json-glib would end a string at a NUL, and make bytes that are not UTF-8 of half a surrogate
 * pair. Both become U+FFFD. Returns: how many bytes after the backslash are done with. */
static gsize
mend_escape (char *escape)
{
  if (spells_unit (escape, "89ab") && spells_unit (escape + 6, "cdef"))
    return 11;

  if (spells_unit (escape, "89abcdef") || g_str_has_prefix (escape, "\\u0000"))
    memcpy (escape + 2, (char[]){ 'f', 'f', 'f', 'd' }, 4);

  return 1;
}

static gboolean
is_in_scalar (char c)
{
  return g_ascii_isalnum (c) || c == '.' || c == '+' || c == '-';
}

/* It also takes a second document after the first, and drops one of them unsaid; and it knows
 * comments, octal escapes, and single quotes without escapes. */
static gboolean
prepare (GString *json, GError **error)
{
  char *end = json->str + json->len;
  char quote = 0;
  int depth = 0;
  int n_documents = 0;

  for (char *at = json->str; at < end && depth <= MAX_DEPTH; at++)
    {
      if (quote == '"' && *at == '\\' && g_ascii_isdigit (at[1]))
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("Not valid JSON: %s"),
                       _ ("a digit follows a backslash"));
          return FALSE;
        }

      if (quote == '"' && *at == '\\')
        at += mend_escape (at);
      else if (quote != 0)
        quote = *at == quote ? 0 : quote;
      else if (*at == '"' || *at == '\'')
        {
          quote = *at;
          n_documents += depth == 0;
        }
      else if (*at == '/' && at[1] == '*')
        at = (char *) (memmem (at + 2, end - at - 2, "*/", 2) ?: end - 2) + 1;
      else if (*at == '{' || *at == '[')
        n_documents += depth++ == 0;
      else if (*at == '}' || *at == ']')
        depth--;
      else if (depth == 0)
        n_documents += is_in_scalar (*at) && !is_in_scalar (at[1]);
    }

  if (depth > MAX_DEPTH)
    g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("The JSON nests more than %d levels deep"),
                 MAX_DEPTH);
  else if (n_documents > 1)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED,
                         _ ("Not valid JSON: more follows its end"));

  return depth <= MAX_DEPTH && n_documents <= 1;
}

JsonNode *
dba_json_parse (const char *text, gssize length, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autoptr (GError) cause = NULL;
  g_autoptr (GString) json = g_string_new_len (text, length);
  g_autofree char *problem = NULL;

  if (!prepare (json, error))
    return NULL;

  /* Its message cuts what it quotes after so many bytes, even within a character. */
  if (!json_parser_load_from_data (parser, json->str, json->len, &cause))
    g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("Not valid JSON: %s"),
                 problem = g_utf8_make_valid (cause->message, -1));
  else if (json_parser_get_root (parser) == NULL)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("Not valid JSON: it is empty"));
  else
    return json_parser_steal_root (parser);

  return NULL;
}

JsonObject *
dba_json_parse_object (const char *text, gssize length, GError **error)
{
  g_autoptr (JsonNode) root = dba_json_parse (text, length, error);

  if (root == NULL)
    return NULL;
  if (JSON_NODE_HOLDS_OBJECT (root))
    return json_node_dup_object (root);

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("Expected a JSON object, in braces"));
  return NULL;
}

static void
append_escape (GString *out, guchar byte)
{
  if (byte == '"' || byte == '\\')
    g_string_append_c (g_string_append_c (out, '\\'), byte);
  else if (byte == '\n')
    g_string_append (out, "\\n");
  else if (byte == '\t')
    g_string_append (out, "\\t");
  else if (byte < 0x20)
    g_string_append_printf (out, "\\u%04x", byte);
  else
    g_string_append_printf (out, "\\\\x%02x", byte);
}

void
dba_json_append_string (GString *out, const char *text, gssize length)
{
  const char *end = text + (length < 0 ? strlen (text) : (gsize) length);
  const char *run = text;

  g_string_append_c (out, '"');
  for (const char *at = text; at < end;)
    {
      guchar byte = *at;

      if (byte >= 0x20 && byte < 0x80 && byte != '"' && byte != '\\')
        at++;
      else if (byte >= 0x80 && (gint32) g_utf8_get_char_validated (at, end - at) > 0)
        at = g_utf8_next_char (at);
      else
        {
          g_string_append_len (out, run, at - run);
          append_escape (out, byte);
          run = ++at;
        }
    }
  g_string_append_len (out, run, end - run);
  g_string_append_c (out, '"');
}

static void
append_double (GString *out, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (digits, sizeof digits, "%.15g", value);
  if (g_ascii_strtod (digits, NULL) != value)
    g_ascii_dtostr (digits, sizeof digits, value);

  g_string_append (out, isfinite (value) ? digits : "null");
}

static void
append_array (GString *out, JsonArray *array)
{
  g_string_append_c (out, '[');
  for (guint i = 0; i < json_array_get_length (array); i++)
    {
      if (i > 0)
        g_string_append_c (out, ',');
      dba_json_append_node (out, json_array_get_element (array, i));
    }
  g_string_append_c (out, ']');
}

void
dba_json_append_object (GString *out, JsonObject *object)
{
  g_autoptr (GList) names = json_object_get_members (object);

  g_string_append_c (out, '{');
  for (GList *name = names; name != NULL; name = name->next)
    {
      if (name != names)
        g_string_append_c (out, ',');
      dba_json_append_string (out, name->data, -1);
      g_string_append_c (out, ':');
      dba_json_append_node (out, json_object_get_member (object, name->data));
    }
  g_string_append_c (out, '}');
}

void
dba_json_append_node (GString *out, JsonNode *node)
{
  GType type = json_node_get_value_type (node);

  if (type == JSON_TYPE_OBJECT)
    dba_json_append_object (out, json_node_get_object (node));
  else if (type == JSON_TYPE_ARRAY)
    append_array (out, json_node_get_array (node));
  else if (type == G_TYPE_STRING)
    dba_json_append_string (out, json_node_get_string (node), -1);
  else if (type == G_TYPE_INT64)
    g_string_append_printf (out, "%" G_GINT64_FORMAT, json_node_get_int (node));
  else if (type == G_TYPE_DOUBLE)
    append_double (out, json_node_get_double (node));
  else if (type == G_TYPE_BOOLEAN)
    g_string_append (out, json_node_get_boolean (node) ? "true" : "false");
  else
    g_string_append (out, "null");
}

char *
dba_json_object_to_string (JsonObject *object)
{
  GString *out = g_string_new (NULL);

  dba_json_append_object (out, object);
  return g_string_free (out, FALSE);
}

static JsonNode *
get_member (JsonObject *object, const char *name, GType type)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, name) : NULL;

  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

static JsonNode *
get_number (JsonObject *object, const char *name)
{
  return get_member (object, name, G_TYPE_INT64) ?: get_member (object, name, G_TYPE_DOUBLE);
}

static JsonNode *
get_element (JsonArray *array, guint index, GType type)
{
  JsonNode *node = NULL;

  if (index < dba_json_array_get_length (array))
    node = json_array_get_element (array, index);

  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

const char *
dba_json_get_string (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, G_TYPE_STRING);

  return node != NULL ? json_node_get_string (node) : NULL;
}

gint64
dba_json_get_int (JsonObject *object, const char *name, gint64 fallback)
{
  JsonNode *node = get_number (object, name);

  return node != NULL ? json_node_get_int (node) : fallback;
}

double
dba_json_get_double (JsonObject *object, const char *name, double fallback)
{
  JsonNode *node = get_number (object, name);

  return node != NULL ? json_node_get_double (node) : fallback;
}

gboolean
dba_json_get_boolean (JsonObject *object, const char *name, gboolean fallback)
{
  JsonNode *node = get_member (object, name, G_TYPE_BOOLEAN);

  return node != NULL ? json_node_get_boolean (node) : fallback;
}

JsonObject *
dba_json_get_object (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, JSON_TYPE_OBJECT);

  return node != NULL ? json_node_get_object (node) : NULL;
}

JsonArray *
dba_json_get_array (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, JSON_TYPE_ARRAY);

  return node != NULL ? json_node_get_array (node) : NULL;
}

GStrv
dba_json_dup_strv (JsonObject *object, const char *name)
{
  JsonArray *array = dba_json_get_array (object, name);
  g_autoptr (GStrvBuilder) values = g_strv_builder_new ();

  for (guint i = 0; i < dba_json_array_get_length (array); i++)
    if (dba_json_array_get_string (array, i) != NULL)
      g_strv_builder_add (values, dba_json_array_get_string (array, i));

  return array != NULL ? g_strv_builder_end (values) : NULL;
}

guint
dba_json_array_get_length (JsonArray *array)
{
  return array != NULL ? json_array_get_length (array) : 0;
}

JsonObject *
dba_json_array_get_object (JsonArray *array, guint index)
{
  JsonNode *node = get_element (array, index, JSON_TYPE_OBJECT);

  return node != NULL ? json_node_get_object (node) : NULL;
}

const char *
dba_json_array_get_string (JsonArray *array, guint index)
{
  JsonNode *node = get_element (array, index, G_TYPE_STRING);

  return node != NULL ? json_node_get_string (node) : NULL;
}

void
dba_json_set_string (JsonObject *object, const char *name, const char *value)
{
  if (value != NULL)
    json_object_set_string_member (object, name, value);
}

void
dba_json_set_strv (JsonObject *object, const char *name, const char *const *values)
{
  JsonArray *array = values != NULL ? dba_json_add_array (object, name) : NULL;

  for (; values != NULL && *values != NULL; values++)
    json_array_add_string_element (array, *values);
}

void
dba_json_set_strings (JsonObject *object, const char *name, GPtrArray *values)
{
  JsonArray *array = dba_json_add_array (object, name);

  for (guint i = 0; i < values->len; i++)
    json_array_add_string_element (array, values->pdata[i]);
}

JsonObject *
dba_json_add_object (JsonObject *object, const char *name)
{
  JsonObject *child = json_object_new ();

  json_object_set_object_member (object, name, child);
  return child;
}

JsonArray *
dba_json_add_array (JsonObject *object, const char *name)
{
  JsonArray *child = json_array_new ();

  json_object_set_array_member (object, name, child);
  return child;
}

JsonObject *
dba_json_array_add_object (JsonArray *array)
{
  JsonObject *child = json_object_new ();

  json_array_add_object_element (array, child);
  return child;
}

gsize
dba_json_measure_object (const char *start)
{
  gboolean in_string = FALSE;
  guint depth = 0;

  for (const char *at = start; *at != '\0'; at++)
    if (in_string && *at == '\\' && at[1] != '\0')
      at++;
    else if (*at == '"')
      in_string = !in_string;
    else if (!in_string && *at == '{')
      depth++;
    else if (!in_string && *at == '}' && --depth == 0)
      return at + 1 - start;

  return 0;
}
