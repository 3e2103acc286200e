#include "tools/mcp/dba-mcp-entry.h"

/* Hiding a shorter value, such as a port, would only garble the message. */
#define MIN_SECRET_BYTES 8

DbaMcpEntry *
dba_mcp_entry_new (const char *name)
{
  DbaMcpEntry *self = g_atomic_rc_box_new0 (DbaMcpEntry);

  self->name = g_strdup (name);
  self->target = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->pairs = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->secrets = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  return self;
}

DbaMcpEntry *
dba_mcp_entry_ref (DbaMcpEntry *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  DbaMcpEntry *self = data;

  g_free (self->name);
  g_free (self->shown);
  g_free (self->problem);
  g_ptr_array_unref (self->target);
  g_ptr_array_unref (self->pairs);
  g_ptr_array_unref (self->secrets);
  g_free (self->folder);
}

void
dba_mcp_entry_unref (DbaMcpEntry *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static gboolean
lists_equal (GPtrArray *a, GPtrArray *b)
{
  return g_strv_equal ((const char *const *) a->pdata, (const char *const *) b->pdata);
}

gboolean
dba_mcp_entry_equal (const DbaMcpEntry *a, const DbaMcpEntry *b)
{
  return g_str_equal (a->name, b->name) && a->is_http == b->is_http
         && lists_equal (a->target, b->target) && lists_equal (a->pairs, b->pairs)
         && g_strcmp0 (a->folder, b->folder) == 0 && g_strcmp0 (a->problem, b->problem) == 0;
}

void
dba_mcp_entry_hide_secrets (const DbaMcpEntry *self, GError *error)
{
  g_autoptr (GString) message = g_string_new (error->message);

  for (guint i = 0; i < self->secrets->len; i++)
    if (strlen (self->secrets->pdata[i]) >= MIN_SECRET_BYTES)
      g_string_replace (message, self->secrets->pdata[i], "…", 0);

  g_free (error->message);
  error->message = g_utf8_make_valid (message->str, -1);
}
