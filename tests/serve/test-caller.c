/* Which addresses count as public. They are only read as text: nothing is looked up or reached. */

#include "serve/dba-caller.h"

static const struct Case
{
  const char *path, *address;
  gboolean is_public;
} cases[] = {
  { "/caller/public/ipv4", "203.0.113.7", TRUE },
  { "/caller/public/just-past-172.16", "172.32.0.1", TRUE },
  { "/caller/public/ipv6", "2001:db8::7", TRUE },
  { "/caller/private/loopback", "127.8.0.1", FALSE },
  { "/caller/private/any", "0.0.0.0", FALSE },
  { "/caller/private/ten", "10.1.2.3", FALSE },
  { "/caller/private/end-of-172.16", "172.31.255.255", FALSE },
  { "/caller/private/home", "192.168.1.1", FALSE },
  { "/caller/private/carrier", "100.64.0.1", FALSE },
  { "/caller/private/link-local", "169.254.7.7", FALSE },
  { "/caller/private/multicast", "239.1.1.1", FALSE },
  { "/caller/private/ipv6-loopback", "::1", FALSE },
  { "/caller/private/ipv6-unique-local", "fd12::1", FALSE },
  { "/caller/private/ipv6-link-local", "fe80::1", FALSE },
  { "/caller/private/ipv4-as-ipv6", "::ffff:10.0.0.1", FALSE },
  { "/caller/private/nat64", "64:ff9b::10.0.0.1", FALSE },
  { "/caller/private/6to4", "2002:a00:1::", FALSE },
};

static void
test_address (gconstpointer data)
{
  const struct Case *c = data;
  g_autoptr (GInetAddress) address = g_inet_address_new_from_string (c->address);

  g_assert_cmpint (dba_caller_is_public_address (address), ==, c->is_public);
}

int
main (int argc, char *argv[])
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_address);

  return g_test_run ();
}
