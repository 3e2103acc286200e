/* Chat Completions, spoken to a llama-server of our own. */

#include "base/dba-json.h"
#include "llm/dba-llama.h"
#include "llm/dba-local.h"
#include "llm/dba-wire.h"

#include <glib/gi18n.h>

static gboolean
open_server (DbaEndpoint *endpoint, GError **error)
{
  g_autofree char *path = dba_local_build_path (endpoint->config->model);

  if (!dba_llama_is_serving (path))
    dba_endpoint_report (endpoint, _ ("Loading the model…"));

  endpoint->socket_path = dba_llama_acquire (path, endpoint->cancellable, error);
  return endpoint->socket_path != NULL;
}

static void
close_server (DbaEndpoint *endpoint)
{
  g_clear_pointer (&endpoint->socket_path, g_free);
  dba_llama_release ();
}

static char *
write_request (const DbaEndpoint *endpoint, const DbaRequest *request, JsonObject *body)
{
  /* At a laptop's few tokens a second, thinking aloud would add minutes to every step. */
  json_object_set_boolean_member (dba_json_add_object (body, "chat_template_kwargs"),
                                  "enable_thinking", FALSE);

  return dba_chat_write_request (endpoint, request, body);
}

static gboolean
list (const DbaEndpoint *endpoint, GStrvBuilder *names, GError **error)
{
  g_auto (GStrv) installed = dba_local_list_installed ();

  g_strv_builder_addv (names, (const char **) installed);
  return TRUE;
}

static gboolean
embed (const DbaEndpoint *endpoint, JsonArray *texts, JsonArray *vectors, GError **error)
{
  g_autofree char *path = dba_local_build_path (endpoint->config->model);
  g_autofree char *socket_path = dba_llama_acquire_embedder (path, endpoint->cancellable, error);
  DbaEndpoint own = *endpoint;
  gboolean done = FALSE;

  if (socket_path == NULL)
    return FALSE;

  own.socket_path = socket_path;
  done = dba_chat_embed (&own, texts, vectors, error);
  dba_llama_release_embedder ();

  return done;
}

const DbaWire dba_local_wire = {
  .write_request = write_request,
  .read_event = dba_chat_read_event,
  .load_traits = dba_chat_load_traits,
  .list = list,
  .embed = embed,
  .open = open_server,
  .close = close_server,
};
