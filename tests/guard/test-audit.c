#include "guard/dba-audit.h"
#include "sql/dba-redact.h"
#include "support/test-support.h"

#include <glib/gstdio.h>
#include <string.h>

static void
append (const char *path, DbaAuditEvent event, const char *sql)
{
  g_assert_true (dba_audit_append (path, &(DbaAuditEntry){ event, FALSE, "shop", sql }, NULL));
}

static void
assert_found (const char *path, const char *words, guint events, guint limit, const char *expected)
{
  g_autoptr (GPtrArray) entries = dba_audit_search (path, words, events, limit, NULL, NULL);
  g_autoptr (GString) found = g_string_new (NULL);

  for (guint i = 0; i < entries->len; i++)
    g_string_append_printf (found, "<%s>", ((DbaAuditEntry *) entries->pdata[i])->sql);

  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_search (void)
{
  g_autofree char *path = dba_test_build_scratch_path ("new/audit.jsonl");
  GStatBuf status;

  assert_found (path, "", G_MAXUINT, 9, "");
  append (path, DBA_AUDIT_READ, "SELECT 'Zoë'");
  append (path, DBA_AUDIT_REFUSED, "DROP\nTABLE t");
  append (path, DBA_AUDIT_READ, "SELECT 2");

  assert_found (path, "", G_MAXUINT, 2, "<SELECT 2><DROP\nTABLE t>");
  assert_found (path, " ZOË shop ", G_MAXUINT, 9, "<SELECT 'Zoë'>");
  assert_found (path, "", 1 << DBA_AUDIT_REFUSED, 9, "<DROP\nTABLE t>");
  g_assert_cmpint (g_stat (path, &status), ==, 0);
  g_assert_cmpint (status.st_mode & 0777, ==, 0600);
}

static void
test_torn_line (void)
{
  g_autofree char *path = dba_test_build_scratch_path ("audit.jsonl");
  const char *torn = "\n[]\n\xff\n{\"event\": \"read\", \"sql\": \"SEL";
  g_autofree char *text = NULL;

  g_assert_true (g_file_set_contents (path, torn, -1, NULL));
  append (path, DBA_AUDIT_READ, "SELECT 1");

  assert_found (path, "", G_MAXUINT, 9, "<SELECT 1>");
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_true (g_str_has_prefix (text, torn));
}

static void
test_passwords (void)
{
  static const char *const rows[][2] = {
    { "ALTER ROLE a PASSWORD 'x' VALID UNTIL 'y'", "ALTER ROLE a PASSWORD '***' VALID UNTIL 'y'" },
    { "CREATE USER 'a' IDENTIFIED BY 'x'", "CREATE USER 'a' IDENTIFIED BY '***'" },
    { "SET PASSWORD = PASSWORD('x')", "SET PASSWORD = PASSWORD('***')" },
    { "CREATE SUBSCRIPTION s CONNECTION 'host=a password=x'",
      "CREATE SUBSCRIPTION s CONNECTION '***'" },
    { "ATTACH 'postgres://me:x@a/b' AS b", "ATTACH '***' AS b" },
    { "CREATE SECRET (KEY_ID 'a', SECRET 'x')", "CREATE SECRET (KEY_ID 'a', SECRET '***')" },
    { "SELECT 'https://a:80/b@c', 'a=b'", "SELECT 'https://a:80/b@c', 'a=b'" },
    { "SELECT 'password', 'x'", "SELECT 'password', 'x'" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autofree char *logged =
          dba_sql_redact_passwords (&dba_dialect_mysql, rows[i][0], strlen (rows[i][0]));

      g_assert_cmpstr (logged, ==, rows[i][1]);
    }
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  g_test_add_func ("/guard/audit/search", test_search);
  g_test_add_func ("/guard/audit/torn-line", test_torn_line);
  g_test_add_func ("/guard/audit/passwords", test_passwords);

  return g_test_run ();
}
