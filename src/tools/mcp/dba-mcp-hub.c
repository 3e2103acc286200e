#include "tools/mcp/dba-mcp-hub.h"

#include <glib/gi18n.h>

/* OpenAI takes names of 64 characters, and 128 tools with our own. */
#define MAX_NAME_BYTES 64
#define MAX_TOOLS 80
#define HASH_DIGITS 8
#define MAX_DESCRIPTION_CHARS 2000

typedef struct
{
  DbaMcpClient *client;
  guint timeout_ms;
  GCancellable *cancellable; /* only while the thread runs */
  GThread *thread;
  char *json;
  GError *error;
} Listing;

static void
listing_free (gpointer data)
{
  Listing *listing = data;

  dba_mcp_client_unref (listing->client);
  g_free (listing->json);
  g_clear_error (&listing->error);
  g_free (listing);
}

static void
tool_free (gpointer data)
{
  DbaMcpTool *tool = data;

  g_free (tool->name);
  g_free (tool->description);
  g_free (tool);
}

const DbaMcpTool *
dba_mcp_hub_find (const DbaMcpHub *self, const char *name)
{
  for (guint i = 0; i < self->tools->len; i++)
    if (g_str_equal (((DbaMcpTool *) self->tools->pdata[i])->name, name))
      return self->tools->pdata[i];

  return NULL;
}

static char *
make_name (DbaMcpHub *self, const char *server, const char *tool)
{
  g_autofree char *name = g_strconcat (DBA_MCP_PREFIX, server, "_", tool, NULL);
  g_autofree char *both = g_strjoin ("\n", server, tool, NULL);
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, both, -1);

  g_strcanon (name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-", '_');
  if (strlen (name) <= MAX_NAME_BYTES && dba_mcp_hub_find (self, name) == NULL)
    return g_steal_pointer (&name);

  return g_strdup_printf ("%.*s_%.*s", MAX_NAME_BYTES - HASH_DIGITS - 1, name, HASH_DIGITS, hash);
}

static void
add_tool (DbaMcpHub *self, DbaMcpClient *client, DbaJsonSpan listed)
{
  g_autofree char *own = dba_json_span_dup_text (dba_json_span_get (listed, "name"));
  g_autofree char *text = dba_json_span_dup_text (dba_json_span_get (listed, "description"));
  g_autofree char *name = make_name (self, dba_mcp_client_get_entry (client)->name, own ?: "");
  const char *description = text != NULL && *g_strstrip (text) != '\0' ? text : own;
  DbaMcpTool *tool = NULL;

  if (own == NULL || dba_mcp_hub_find (self, name) != NULL)
    return;

  tool = g_new (DbaMcpTool, 1);
  *tool =
      (DbaMcpTool){ g_steal_pointer (&name),
                    g_utf8_substring (description, 0,
                                      MIN (g_utf8_strlen (description, -1), MAX_DESCRIPTION_CHARS)),
                    client, listed };
  g_ptr_array_add (self->tools, tool);
}

static void
add_listing (DbaMcpHub *self, const Listing *listing)
{
  const char *server = dba_mcp_client_get_entry (listing->client)->name;
  DbaJsonSpan tools = { 0 };

  if (listing->json == NULL)
    {
      g_ptr_array_add (self->problems,
                       g_strdup_printf (_ ("The MCP server “%s” is unavailable. %s"), server,
                                        listing->error->message));
      return;
    }

  dba_json_span_parse (&tools, listing->json, -1, NULL);
  if (self->tools->len + dba_json_span_count (tools) > MAX_TOOLS)
    g_ptr_array_add (
        self->problems,
        g_strdup_printf (_ ("Some tools of the MCP server “%s” are left out, as a model "
                            "is offered %d at most."),
                         server, MAX_TOOLS));
  for (DbaJsonSpan tool = { 0 };
       self->tools->len < MAX_TOOLS && dba_json_span_next (tools, NULL, &tool);)
    add_tool (self, listing->client, tool);
}

static gpointer
list_thread (gpointer data)
{
  Listing *listing = data;

  listing->json = dba_mcp_client_list_tools (listing->client, listing->timeout_ms,
                                             listing->cancellable, &listing->error);
  return NULL;
}

DbaMcpHub *
dba_mcp_hub_new (GPtrArray *clients, guint timeout_ms, GCancellable *cancellable)
{
  DbaMcpHub *self = g_new0 (DbaMcpHub, 1);

  self->tools = g_ptr_array_new_with_free_func (tool_free);
  self->problems = g_ptr_array_new_with_free_func (g_free);
  self->listings = g_ptr_array_new_with_free_func (listing_free);
  self->timeout_ms = timeout_ms;
  for (guint i = 0; i < clients->len; i++)
    {
      Listing *listing = g_new (Listing, 1);

      *listing = (Listing){ dba_mcp_client_ref (clients->pdata[i]), timeout_ms, cancellable };
      listing->thread = g_thread_new ("mcp", list_thread, listing);
      g_ptr_array_add (self->listings, listing);
    }

  for (guint i = 0; i < self->listings->len; i++)
    {
      Listing *listing = self->listings->pdata[i];

      g_thread_join (listing->thread);
      add_listing (self, listing);
    }

  return self;
}

void
dba_mcp_hub_free (DbaMcpHub *self)
{
  g_ptr_array_unref (self->tools);
  g_ptr_array_unref (self->problems);
  g_ptr_array_unref (self->listings);
  g_free (self);
}
