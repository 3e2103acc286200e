/* A tool's row as a JSON schema, and a call's arguments checked against that row. */

#include "tools/dba-tool-private.h"

#include "base/dba-error.h"
#include "base/dba-json-span.h"
#include "base/dba-json.h"

#include <string.h>

static const char *const type_names[] = {
  [DBA_PARAM_STRING] = "string", [DBA_PARAM_INTEGER] = "integer", [DBA_PARAM_BOOLEAN] = "boolean",
  [DBA_PARAM_STRINGS] = "array", [DBA_PARAM_OBJECTS] = "array",   [DBA_PARAM_JSON] = "object",
};

static const DbaParam database_param = { "database", DBA_PARAM_STRING,
                                         "Which database; the first by default" };

static gboolean
is_member (const DbaParam *param)
{
  return param->name != NULL && strchr (param->name, '.') != NULL;
}

/* As it is written in JSON. */
static const char *
get_name (const DbaParam *param)
{
  return is_member (param) ? strchr (param->name, '.') + 1 : param->name;
}

/* The next of the same object, or NULL. */
static const DbaParam *
get_next (const DbaParam *param)
{
  const DbaParam *next = param + 1;

  while (!is_member (param) && is_member (next))
    next++;

  return next->name != NULL && is_member (next) == is_member (param) ? next : NULL;
}

static JsonObject *describe_object (JsonObject *schema, const DbaParam *first);

static void
add_property (JsonObject *properties, const DbaParam *param, const char *const *choices)
{
  JsonObject *property = dba_json_add_object (properties, get_name (param));

  dba_json_set_string (property, "type", type_names[param->type]);
  dba_json_set_string (property, "description", param->description);
  dba_json_set_strv (property, "enum", choices);
  if (param->type == DBA_PARAM_STRINGS)
    dba_json_set_string (dba_json_add_object (property, "items"), "type", "string");
  else if (param->type == DBA_PARAM_OBJECTS)
    describe_object (dba_json_add_object (property, "items"), param + 1);
}

/* Returns: (transfer none): its properties. */
static JsonObject *
describe_object (JsonObject *schema, const DbaParam *first)
{
  JsonObject *properties = NULL;
  JsonArray *required = NULL;

  dba_json_set_string (schema, "type", "object");
  properties = dba_json_add_object (schema, "properties");
  required = dba_json_add_array (schema, "required");
  for (const DbaParam *param = first; param != NULL && param->name; param = get_next (param))
    {
      add_property (properties, param, param->choices);
      if (param->required)
        json_array_add_string_element (required, get_name (param));
    }

  return properties;
}

JsonObject *
dba_tool_build_schema (const DbaTool *tool, const char *const *databases)
{
  JsonObject *schema = json_object_new ();
  JsonObject *properties = describe_object (schema, tool->params);

  if (databases != NULL && !tool->needs_no_database)
    add_property (properties, &database_param, databases);

  return schema;
}

static gboolean
take_integer (JsonObject *given, const char *name, JsonObject *checked)
{
  const char *text = dba_json_get_string (given, name);
  gint64 value = dba_json_get_int (given, name, -1);

  if (text != NULL && !g_ascii_string_to_signed (text, 10, 0, G_MAXINT64, &value, NULL))
    return FALSE;

  json_object_set_int_member (checked, name, MIN (value, G_MAXINT));

  return value >= 0;
}

static gboolean
take_boolean (JsonObject *given, const char *name, JsonObject *checked)
{
  const char *text = dba_json_get_string (given, name) ?: "";
  gboolean yes = dba_json_get_boolean (given, name, g_ascii_strcasecmp (text, "true") == 0);
  gboolean no = !dba_json_get_boolean (given, name, g_ascii_strcasecmp (text, "false") != 0);

  json_object_set_boolean_member (checked, name, yes);

  return yes || no;
}

static gboolean
take_strings (JsonObject *given, const char *name, JsonObject *checked)
{
  const char *one = dba_json_get_string (given, name);
  JsonArray *several = dba_json_get_array (given, name);
  JsonArray *strings = dba_json_add_array (checked, name);

  if (one != NULL)
    json_array_add_string_element (strings, one);
  for (guint i = 0; i < dba_json_array_get_length (several); i++)
    {
      if (dba_json_array_get_string (several, i) == NULL)
        return FALSE;
      json_array_add_string_element (strings, dba_json_array_get_string (several, i));
    }

  return one != NULL || several != NULL;
}

static gboolean
take_value (JsonObject *given, const DbaParam *param, JsonObject *checked)
{
  const char *name = get_name (param);
  const char *text = dba_json_get_string (given, name);

  switch (param->type)
    {
    case DBA_PARAM_INTEGER:
      return take_integer (given, name, checked);
    case DBA_PARAM_BOOLEAN:
      return take_boolean (given, name, checked);
    case DBA_PARAM_STRINGS:
      return take_strings (given, name, checked);
    case DBA_PARAM_JSON:
      return dba_json_get_object (given, name) != NULL || dba_json_get_array (given, name) != NULL;
    default:
      dba_json_set_string (checked, name, text);
      return text != NULL && (param->choices == NULL || g_strv_contains (param->choices, text));
    }
}

/* Models fill the arguments that they do not need with null or "". */
static gboolean
is_given (JsonObject *given, const DbaParam *param)
{
  const char *name = get_name (param);

  return json_object_has_member (given, name) && !json_object_get_null_member (given, name)
         && (param->may_be_empty || g_strcmp0 (dba_json_get_string (given, name), "") != 0);
}

static gboolean take_all (JsonObject *given, const DbaParam *first, JsonObject *checked,
                          GString *ignored, GError **error);

static gboolean
refuse (JsonObject *given, const DbaParam *param, GError **error)
{
  static const char *const wanted[] = {
    [DBA_PARAM_STRING] = "a string",
    [DBA_PARAM_INTEGER] = "a whole number that is not negative",
    [DBA_PARAM_BOOLEAN] = "true or false",
    [DBA_PARAM_STRINGS] = "an array of strings",
    [DBA_PARAM_OBJECTS] = "an array of objects",
    [DBA_PARAM_JSON] = "an object",
  };
  g_autofree char *choices = param->choices ? g_strjoinv (", ", (GStrv) param->choices) : NULL;

  return dba_fail_usage (error, "The argument \"%s\" %s %s%s.", param->name,
                         is_given (given, param) ? "must be" : "is missing. It takes",
                         choices != NULL ? "one of " : "", choices ?: wanted[param->type]);
}

/* Some models give the array as text. */
static gboolean
take_objects (JsonObject *given, const DbaParam *param, JsonObject *checked, GString *ignored,
              GError **error)
{
  const char *text = dba_json_get_string (given, param->name);
  g_autoptr (JsonNode) node =
      text != NULL ? dba_json_parse (text, -1, NULL) : json_object_dup_member (given, param->name);
  JsonArray *objects = dba_json_add_array (checked, param->name);

  if (node == NULL || !JSON_NODE_HOLDS_ARRAY (node))
    return refuse (given, param, error);

  for (guint i = 0; i < json_array_get_length (json_node_get_array (node)); i++)
    {
      JsonObject *object = dba_json_array_get_object (json_node_get_array (node), i);

      if (object == NULL)
        return refuse (given, param, error);
      if (!take_all (object, param + 1, dba_json_array_add_object (objects), ignored, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
take (JsonObject *given, const DbaParam *param, JsonObject *checked, GString *ignored,
      GError **error)
{
  gboolean taken = FALSE;

  if (!is_given (given, param))
    taken = !param->required || refuse (given, param, error);
  else if (param->type == DBA_PARAM_OBJECTS)
    taken = take_objects (given, param, checked, ignored, error);
  else
    taken = take_value (given, param, checked) || refuse (given, param, error);
  json_object_remove_member (given, get_name (param));

  return taken;
}

static gboolean
take_all (JsonObject *given, const DbaParam *first, JsonObject *checked, GString *ignored,
          GError **error)
{
  g_autoptr (GList) others = NULL;

  for (const DbaParam *param = first; param != NULL && param->name; param = get_next (param))
    if (!take (given, param, checked, ignored, error))
      return FALSE;

  others = json_object_get_members (given);
  for (GList *l = others; l != NULL; l = l->next)
    g_string_append_printf (ignored, "%s%s", ignored->len > 0 ? ", " : "", (const char *) l->data);

  return TRUE;
}

/* The arguments as they were given, unchecked. */
static JsonObject *
parse_object (const char *text, GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (text ?: ""));
  g_autoptr (GError) cause = NULL;
  g_autoptr (JsonNode) node = dba_json_parse (*trimmed != '\0' ? trimmed : "{}", -1, &cause);

  if (node != NULL && JSON_NODE_HOLDS_OBJECT (node))
    return json_node_dup_object (node);

  /* Some servers encode the arguments twice. */
  if (node != NULL && json_node_get_value_type (node) == G_TYPE_STRING)
    return parse_object (json_node_get_string (node), error);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "The arguments are not a JSON object%s%s",
               cause != NULL ? ": " : ".", cause != NULL ? cause->message : "");

  return NULL;
}

/* These are taken from the text, as json-glib has rounded their numbers. */
static gboolean
take_json (const DbaTool *tool, const char *text, JsonObject *checked, GError **error)
{
  for (const DbaParam *param = tool->params; param != NULL && param->name != NULL; param++)
    {
      g_autofree char *value = NULL;
      DbaJsonSpan arguments;

      if (param->type != DBA_PARAM_JSON || text == NULL || strchr (text, '{') == NULL)
        continue;
      if (!dba_json_span_parse (&arguments, text, -1, error))
        return FALSE;

      value = dba_json_span_dup_text (dba_json_span_get (arguments, param->name));
      if (value != NULL && *value != '\0')
        dba_json_set_string (checked, param->name, value);
    }

  return TRUE;
}

JsonObject *
dba_tool_parse_arguments (const DbaTool *tool, const char *text, GString *ignored, GError **error)
{
  g_autoptr (JsonObject) given = parse_object (text, error);
  g_autoptr (JsonObject) checked = json_object_new ();

  if (given == NULL || !take (given, &database_param, checked, ignored, error)
      || !take_all (given, tool->params, checked, ignored, error)
      || !take_json (tool, text, checked, error))
    return NULL;

  return g_steal_pointer (&checked);
}
