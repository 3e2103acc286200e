#include "support/test-subject.h"

#include <glib/gstdio.h>

static DbaTestCase *
get_first (GPtrArray *sections, const char *kind)
{
  g_autoptr (GPtrArray) cases = dba_test_sections_list (sections, kind);

  return cases != NULL && cases->len > 0 ? cases->pdata[0] : NULL;
}

static gboolean
is_absent (const DbaTestCase *server)
{
  if (server == NULL || g_getenv (server->text->str) != NULL)
    return FALSE;

  if (g_strcmp0 (g_getenv ("CI"), "true") == 0 && g_strcmp0 (server->expected, "by hand") != 0)
    g_test_fail_printf ("%s is not set, and CI skips no server", server->text->str);
  else
    g_test_skip_printf ("%s is not set; see docs/engines.md", server->text->str);

  return TRUE;
}

static DbaAddress *
parse (const char *url)
{
  g_autoptr (GError) error = NULL;
  DbaAddress *address = dba_engines_parse_url (url, &error);

  g_assert_no_error (error);
  return address;
}

static void
execute_all (DbaConnection *connection, GPtrArray *cases)
{
  for (guint i = 0; cases != NULL && i < cases->len; i++)
    dba_test_execute (connection, "%s", ((DbaTestCase *) cases->pdata[i])->text->str);
}

static void
execute_repeated (DbaConnection *connection, const DbaTestSection *section)
{
  DbaTestCase **parts = (DbaTestCase **) section->cases->pdata;
  g_autoptr (GString) text = g_string_new (parts[0]->text->str);
  guint64 count = g_ascii_strtoull (section->heading[1], NULL, 10);

  for (guint n = 1; n <= count; n++)
    {
      g_autoptr (GString) part = g_string_new (parts[1]->text->str);
      g_autofree char *number = g_strdup_printf ("%u", n);

      g_string_replace (part, "@n@", number, 0);
      g_string_append_printf (text, "%s\n%s", n > 1 ? section->heading[2] ?: "" : "", part->str);
    }

  dba_test_execute (connection, "%s\n%s", text->str,
                    section->cases->len > 2 ? parts[2]->text->str : "");
}

static void
set_up (DbaTestSubject *self, const DbaAddress *address)
{
  g_autoptr (DbaConnection) connection = dba_connection_new (address);

  for (guint i = 0; i < self->sections->len; i++)
    {
      DbaTestSection *section = self->sections->pdata[i];

      if (g_str_equal (section->heading[0], "create"))
        execute_all (self->server, section->cases);
      else if (g_str_equal (section->heading[0], "setup"))
        execute_all (connection, section->cases);
      else if (g_str_equal (section->heading[0], "repeat"))
        execute_repeated (connection, section);
    }
}

static DbaGuard *
new_guard (DbaTestSubject *self, const DbaAddress *address)
{
  g_autoptr (DbaConnection) connection = dba_connection_new (address);
  g_autoptr (GPtrArray) scope = dba_test_sections_list (self->sections, "scope");
  g_autoptr (DbaPolicy) policy = dba_policy_new ();

  g_assert_nonnull (scope);
  policy->scope = g_new0 (char *, scope->len + 1);
  for (guint i = 0; i < scope->len; i++)
    policy->scope[i] = g_strdup (((DbaTestCase *) scope->pdata[i])->text->str);

  return dba_guard_new ("subject", connection, policy, NULL);
}

/* Returns: the server's address, or NULL if it has none. */
static DbaAddress *
fill_in (GString *text, const char *url, const char *name, const char *folder)
{
  DbaAddress *server = url != NULL && dba_engines_is_url (url) ? parse (url) : NULL;
  g_autofree char *host =
      server != NULL ? g_strdup_printf ("%s:%u", server->host ?: "", server->port) : NULL;

  g_string_replace (text, "@name@", name, 0);
  g_string_replace (text, "@folder@", folder, 0);
  g_string_replace (text, "@server@", url ?: "", 0);
  g_string_replace (text, "@host@", host ?: "", 0);
  return server;
}

static void
open_subject (DbaTestSubject *self, GString *text, const char *url)
{
  g_autofree char *uuid = g_uuid_string_random ();
  g_autofree char *name = g_strdup_printf ("test_%.8s", uuid);
  g_autoptr (DbaAddress) address = fill_in (text, url, name, self->folder);
  const DbaTestCase *own_url = NULL;

  self->sections = dba_test_sections_parse (text->str);
  self->server = address != NULL ? dba_connection_new (address) : NULL;
  if ((own_url = get_first (self->sections, "url")) != NULL)
    {
      g_clear_pointer (&address, dba_address_free);
      address = parse (own_url->text->str);
    }
  else
    {
      g_assert_nonnull (address);
      dba_address_set_field (&address->database, name);
    }

  /* No engine makes a missing file, and each takes an empty one for a new database. */
  if (address->engine->is_file && !g_str_equal (address->database, ":memory:"))
    g_assert_true (g_file_set_contents (address->database, "", 0, NULL));

  set_up (self, address);
  self->guard = new_guard (self, address);
}

DbaTestSubject *
dba_test_subject_new (const char *name)
{
  g_autofree char *relative = g_strdup_printf ("engines/cases/%s.txt", name);
  g_autofree char *path = dba_test_build_path (relative);
  g_autofree char *contents = NULL;
  g_autoptr (GString) text = NULL;
  g_autoptr (GPtrArray) written = NULL;
  const DbaTestCase *server = NULL;
  DbaTestSubject *self = NULL;

  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  written = dba_test_sections_parse (contents);
  if (is_absent (server = get_first (written, "server")))
    return NULL;

  self = g_new0 (DbaTestSubject, 1);
  self->folder = dba_test_build_scratch_path (".");
  text = g_string_new (contents);
  open_subject (self, text, server != NULL ? g_getenv (server->text->str) : NULL);
  return self;
}

void
dba_test_subject_free (DbaTestSubject *self)
{
  g_autoptr (GPtrArray) drop = dba_test_sections_list (self->sections, "drop");

  /* A signal that is on its way holds the guard. */
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_object_unref (self->guard);

  execute_all (self->server, drop);
  g_clear_object (&self->server);
  g_ptr_array_unref (self->sections);
  g_free (self->folder);
  g_free (self);
}
