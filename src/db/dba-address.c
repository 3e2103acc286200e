#include "db/dba-address.h"

#include "db/dba-engine.h"

#include <stdlib.h>
#include <string.h>

DbaAddress *
dba_address_new (const DbaEngine *engine)
{
  DbaAddress *self = g_new0 (DbaAddress, 1);

  self->engine = engine;
  self->options = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  return self;
}

DbaAddress *
dba_address_copy (const DbaAddress *self)
{
  DbaAddress *copy = dba_address_new (self->engine);
  GHashTableIter iter;
  gpointer name = NULL;
  gpointer value = NULL;

  copy->host = g_strdup (self->host);
  copy->port = self->port;
  copy->database = g_strdup (self->database);
  copy->user = g_strdup (self->user);
  copy->password = g_strdup (self->password);
  g_hash_table_iter_init (&iter, self->options);
  while (g_hash_table_iter_next (&iter, &name, &value))
    dba_address_set_option (copy, name, value);

  return copy;
}

void
dba_address_free (DbaAddress *self)
{
  if (self == NULL)
    return;

  g_free (self->host);
  g_free (self->database);
  g_free (self->user);
  g_free (self->password);
  g_hash_table_unref (self->options);
  g_free (self);
}

const char *
dba_address_get_option (const DbaAddress *self, const char *name)
{
  return g_hash_table_lookup (self->options, name);
}

void
dba_address_set_option (DbaAddress *self, const char *name, const char *value)
{
  if (value == NULL || *value == '\0')
    g_hash_table_remove (self->options, name);
  else
    g_hash_table_insert (self->options, g_strdup (name), g_strdup (value));
}

void
dba_address_set_field (char **field, const char *value)
{
  char *copy = value != NULL && *value != '\0' ? g_strdup (value) : NULL;

  g_free (*field);
  *field = copy;
}

gboolean
dba_address_is_socket (const DbaAddress *self)
{
  return self->host != NULL && self->host[0] == '/';
}

gboolean
dba_address_is_secret (const DbaAddress *self, const char *name)
{
  const char *value = dba_address_get_option (self, name);
  const char *const marks[] = { "password",  "passwd",     "pwd",        "secret",
                                "token",     "apikey",     "api_key",    "api-key",
                                "accesskey", "access_key", "privatekey", "private_key" };

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (strcasestr (name, marks[i]) != NULL)
      return TRUE;

  /* MongoDB's authMechanismProperties and SQLAlchemy's odbc_connect list names and values. */
  return g_regex_match_simple ("_TOKEN:|(pwd|password) *=", value, G_REGEX_CASELESS | G_REGEX_RAW,
                               0);
}

static void
append_option (GString *query, const char *name, const char *value)
{
  g_string_append_c (query, query->len == 0 ? '?' : '&');
  g_string_append_uri_escaped (query, name, NULL, FALSE);
  g_string_append_c (query, '=');
  g_string_append_uri_escaped (query, value, "/:@,", TRUE);
}

/* Sorted, so that one address has one URL. */
static void
append_query (GString *url, const DbaAddress *self)
{
  g_autoptr (GList) names =
      g_list_sort (g_hash_table_get_keys (self->options), (GCompareFunc) strcmp);
  g_autoptr (GString) query = g_string_new (NULL);

  if (dba_address_is_socket (self))
    append_option (query, "host", self->host);
  for (GList *name = names; name != NULL; name = name->next)
    if (!dba_address_is_secret (self, name->data))
      append_option (query, name->data, dba_address_get_option (self, name->data));

  g_string_append (url, query->str);
}

static void
append_authority (GString *url, const DbaAddress *self)
{
  if (self->user != NULL)
    {
      g_string_append_uri_escaped (url, self->user, NULL, TRUE);
      g_string_append_c (url, '@');
    }

  if (self->host != NULL && !dba_address_is_socket (self))
    {
      gboolean is_ipv6 = strchr (self->host, ':') != NULL;

      g_string_append (url, is_ipv6 ? "[" : "");
      g_string_append_uri_escaped (url, self->host, ":", TRUE);
      g_string_append (url, is_ipv6 ? "]" : "");
    }

  if (self->port != 0)
    g_string_append_printf (url, ":%u", self->port);
}

char *
dba_address_to_url (const DbaAddress *self)
{
  GString *url = g_string_new (self->engine->schemes[0]);

  g_string_append (url, "://");
  if (self->engine->is_file)
    {
      g_string_append_uri_escaped (url, self->database ?: "", "/:", TRUE);
      append_query (url, self);
      return g_string_free (url, FALSE);
    }

  append_authority (url, self);
  if (self->database != NULL)
    {
      g_string_append_c (url, '/');
      g_string_append_uri_escaped (url, self->database, NULL, TRUE);
    }
  append_query (url, self);

  return g_string_free (url, FALSE);
}

char *
dba_address_dup_title (const DbaAddress *self)
{
  char *name = NULL;
  char *extension = NULL;

  if (self->database == NULL)
    return g_strdup (self->host != NULL && !dba_address_is_socket (self) ? self->host
                                                                         : self->engine->title);
  if (!self->engine->is_file)
    return g_utf8_make_valid (self->database, -1);

  name = g_filename_display_basename (self->database);
  extension = strrchr (name, '.');
  if (extension != NULL && extension != name)
    *extension = '\0';

  return name;
}
