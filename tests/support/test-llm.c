#include "support/test-llm.h"

#include "base/dba-json.h"
#include "support/test-support.h"

DbaModel *
dba_test_model_new (DbaTestHttp *server, const char *provider, const char *name)
{
  DbaModelConfig config = { dba_providers_find (provider), .model = name,
                            .base_url = dba_test_http_get_url (server), .api_key = DBA_TEST_KEY };
  g_autoptr (GError) error = NULL;
  DbaModel *model = dba_model_new (&config, &error);

  g_assert_no_error (error);
  return model;
}

DbaMessage *
dba_test_model_ask (DbaModel *model, DbaModelFunc func, gpointer user_data,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaMessage) question =
      dba_message_new (DBA_MESSAGE_USER, "What is the capital of France?");
  g_autoptr (GPtrArray) messages = g_ptr_array_new ();
  DbaRequest request = { .messages = messages, .max_output_tokens = 16 };

  g_ptr_array_add (messages, question);
  return dba_model_complete (model, &request, func, user_data, cancellable, error);
}

char *
dba_test_load_wire_file (const char *provider, const char *name)
{
  g_autofree char *folder = dba_test_build_path ("llm/wires");
  g_autofree char *path = g_build_filename (folder, provider, name, NULL);
  g_autoptr (GError) error = NULL;
  char *text = NULL;

  g_file_get_contents (path, &text, NULL, &error);
  g_assert_no_error (error);
  return text;
}

static gboolean is_same (JsonNode *a, JsonNode *b);

static gboolean
has_same_members (JsonObject *a, JsonObject *b)
{
  g_autoptr (GList) names = json_object_get_members (a);

  for (GList *name = names; name != NULL; name = name->next)
    if (!is_same (json_object_get_member (a, name->data), json_object_get_member (b, name->data)))
      return FALSE;

  return json_object_get_size (a) == json_object_get_size (b);
}

/* json_node_equal() in json-glib 1.6 minds the order of members. */
static gboolean
is_same (JsonNode *a, JsonNode *b)
{
  if (b == NULL || JSON_NODE_TYPE (a) != JSON_NODE_TYPE (b))
    return FALSE;
  if (JSON_NODE_HOLDS_OBJECT (a))
    return has_same_members (json_node_get_object (a), json_node_get_object (b));
  if (!JSON_NODE_HOLDS_ARRAY (a))
    return json_node_equal (a, b);
  if (json_array_get_length (json_node_get_array (a))
      != json_array_get_length (json_node_get_array (b)))
    return FALSE;

  for (guint i = 0; i < json_array_get_length (json_node_get_array (a)); i++)
    if (!is_same (json_array_get_element (json_node_get_array (a), i),
                  json_array_get_element (json_node_get_array (b), i)))
      return FALSE;

  return TRUE;
}

void
dba_test_assert_same_json (const char *actual, const char *expected)
{
  g_autoptr (JsonNode) a = dba_json_parse (actual, -1, NULL);
  g_autoptr (JsonNode) b = dba_json_parse (expected, -1, NULL);

  if (a == NULL || !is_same (a, b))
    g_error ("Got %s\nbut expected %s", actual, expected);
}
