/* Nothing here can send a packet: the resolver is a table, the driver only notes where it was told
 * to dial, and there is no ssh on the path. */

#include "db/dba-driver.h"
#include "db/dba-hosts.h"
#include "support/test-database.h"

G_DECLARE_FINAL_TYPE (StubResolver, stub_resolver, STUB, RESOLVER, GResolver)

struct _StubResolver
{
  GResolver parent_instance;
};

G_DEFINE_FINAL_TYPE (StubResolver, stub_resolver, G_TYPE_RESOLVER)

static const char *const records[][2] = {
  { "private.test", "10.0.0.5" }, { "two.test", "fd12::5" },
  { "two.test", "192.168.1.5" },  { "alias.test", "169.254.169.254" },
  { "mixed.test", "10.0.0.5" },   { "mixed.test", "::ffff:169.254.0.1" },
};

static GList *
lookup_by_name (GResolver *resolver, const char *name, GCancellable *cancellable, GError **error)
{
  GList *addresses = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (records); i++)
    if (g_str_equal (records[i][0], name))
      addresses = g_list_append (addresses, g_inet_address_new_from_string (records[i][1]));
  if (addresses == NULL)
    g_set_error (error, G_RESOLVER_ERROR, G_RESOLVER_ERROR_NOT_FOUND, "No such name: %s", name);

  return addresses;
}

static void
stub_resolver_class_init (StubResolverClass *klass)
{
  G_RESOLVER_CLASS (klass)->lookup_by_name = lookup_by_name;
}

static void
stub_resolver_init (StubResolver *self)
{
}

static GString *dialled;

static gpointer
note_target (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  g_string_append_printf (dialled, "[%s]", target->ip);
  dba_target_fail (target, DBA_ERROR_CONNECT, "unreachable", NULL, error);

  return NULL;
}

static void
assert_classified (const char *const *texts, gboolean is_forbidden)
{
  for (; *texts != NULL; texts++)
    {
      g_autoptr (GInetAddress) address = g_inet_address_new_from_string (*texts);

      if (dba_hosts_is_forbidden (address) != is_forbidden)
        g_test_fail_printf ("%s is misjudged", *texts);
    }
}

static void
test_classify (void)
{
  const char *const forbidden[] = {
    "169.254.0.0",
    "169.254.169.254",
    "169.254.255.255",
    "100.100.100.200",
    "168.63.129.16",
    "192.0.0.192",
    "fe80::1",
    "febf::1",
    "fd00:ec2::254",
    "fd20:ce::254",
    "::ffff:169.254.169.254",
    "::169.254.169.254",
    "64:ff9b::a9fe:a9fe",
    "2002:a9fe:a9fe::1",
    NULL,
  };
  const char *const allowed[] = {
    "127.0.0.1",   "::1",
    "10.0.0.5",    "172.16.0.1",
    "192.168.1.1", "169.253.255.255",
    "169.255.0.0", "100.100.100.201",
    "203.0.113.7", "fd12::1",
    "fec0::1",     "::ffff:10.0.0.5",
    "2001:db8::1", NULL,
  };

  assert_classified (forbidden, TRUE);
  assert_classified (allowed, FALSE);
}

static void
test_spellings (void)
{
  const char *const hosts[] = {
    "2852039166",       "0xa9fea9fe",   "0251.0376.0251.0376",      "169.254.43518",
    "169.254.169.254.", "FE80::1%eth0", "Metadata.Google.Internal."
  };

  for (gsize i = 0; i < G_N_ELEMENTS (hosts); i++)
    if (dba_hosts_check_name (hosts[i], NULL))
      g_test_fail_printf ("%s is let through", hosts[i]);

  g_assert_true (dba_hosts_check_name ("metadata.example.com", NULL));
}

static void
test_connections (void)
{
  static const DbaDriver driver = { .open = note_target };
  static const DbaEngine engine = {
    .id = "stub", .title = "Stub", .default_port = 5432, .driver = &driver
  };
  static const struct
  {
    const char *url;
    int code;
    const char *dialled;
  } rows[] = {
    { "pg://private.test", DBA_ERROR_CONNECT, "[10.0.0.5]" },
    { "pg://two.test", DBA_ERROR_CONNECT, "[fd12::5][192.168.1.5]" },
    { "pg://unknown.test", DBA_ERROR_CONNECT, "" },
    { "pg://alias.test", DBA_ERROR_REFUSED, "" },
    { "pg://mixed.test", DBA_ERROR_REFUSED, "" },
    { "pg://169.254.169.254", DBA_ERROR_REFUSED, "" },
    { "pg://[fe80::1%25lo]", DBA_ERROR_REFUSED, "" },
    { "pg://private.test?host=alias.test", DBA_ERROR_REFUSED, "" },
    { "pg://private.test?hostaddr=169.254.169.254", DBA_ERROR_REFUSED, "" },
    { "pg://169.254.169.254?ssh=private.test", DBA_ERROR_REFUSED, "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (DbaAddress) address = dba_engines_parse_url (rows[i].url, NULL);
      g_autoptr (DbaConnection) connection = NULL;
      g_autoptr (GError) error = NULL;

      address->engine = &engine;
      connection = dba_connection_new (address);
      g_string_truncate (dialled, 0);

      g_assert_false (dba_connection_open (connection, NULL, &error));
      g_assert_error (error, DBA_ERROR, rows[i].code);
      g_assert_cmpstr (dialled->str, ==, rows[i].dialled);
    }
}

int
main (int argc, char **argv)
{
  g_autoptr (GResolver) resolver = NULL;

  dba_test_init (&argc, &argv);
  g_setenv ("PATH", g_get_home_dir (), TRUE);
  resolver = g_object_new (stub_resolver_get_type (), NULL);
  g_resolver_set_default (resolver);
  dialled = g_string_new (NULL);

  g_test_add_func ("/hosts/classify", test_classify);
  g_test_add_func ("/hosts/spellings", test_spellings);
  g_test_add_func ("/hosts/connections", test_connections);

  return g_test_run ();
}
