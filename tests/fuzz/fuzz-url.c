/* A libFuzzer target for the URL parser. Whatever it accepts must be saved as a URL that reads
 * back as the same database, and has no password. */

#include "engines/dba-engines.h"
#include "fuzz.h"

static void
check_saved_form (const DbaAddress *address)
{
  g_autofree char *url = dba_address_to_url (address);
  g_autofree char *title = dba_address_dup_title (address);
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaAddress) again = dba_engines_parse_url (url, &error);

  g_assert_true (g_utf8_validate (url, -1, NULL));
  g_assert_true (g_utf8_validate (title, -1, NULL));
  g_assert_no_error (error);
  g_assert_true (again->engine == address->engine);
  g_assert_cmpstr (again->host, ==, address->host);
  g_assert_cmpuint (again->port, ==, address->port);
  g_assert_cmpstr (again->database, ==, address->database);
  g_assert_cmpstr (again->user, ==, address->user);
  g_assert_null (again->password);
}

static void
check (const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaAddress) address = dba_engines_parse_url (text, &error);

  g_assert_true ((address == NULL) == (error != NULL));
  if (address != NULL)
    check_saved_form (address);
}

/* The regular expressions give the fuzzer no coverage to find a scheme by. The input is kept short
 * enough that escaping cannot take it past the parser's limit. */
int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  const char *const openings[] = { "", "sqlite://", "mysql://", "postgres://h/d?host=" };

  for (gsize i = 0; i < G_N_ELEMENTS (openings); i++)
    {
      g_autoptr (GString) text = g_string_new (openings[i]);

      check (g_string_append_len (text, (const char *) data, MIN (size, 1024))->str);
    }

  return 0;
}
