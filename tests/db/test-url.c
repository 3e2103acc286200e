#include "support/test-database.h"

static void
test_read (void)
{
  static const struct
  {
    const char *typed, *url, *password;
  } rows[] = {
    { "postgres://me:pw@db.test:5433/shop", "postgres://me@db.test:5433/shop", "pw" },
    { "  'PostgreSQL+asyncpg://me@db.test/shop'\r\n", "postgres://me@db.test/shop" },
    { "jdbc:mysql://db.test/shop?user=me&password=pw&useSSL=true",
      "mysql://me@db.test/shop?sslmode=require", "pw" },
    { "mariadb://me:p@ss/w?rd#@db.test/shop", "mysql://me@db.test/shop", "p@ss/w?rd#" },
    { "mysql://me:100%@db.test", "mysql://me@db.test", "100%" },
    { "pg://me%40corp:p%40ss@db.test/my%20shop", "postgres://me%40corp@db.test/my%20shop", "p@ss" },
    { "pg://me@corp:pw@db.test/shop", "postgres://me%40corp@db.test/shop", "pw" },
    { "pg://me:12/3@db.test/shop", "postgres://me@db.test/shop", "12/3" },
    { "pg://h/città", "postgres://h/città" },
    { "pg://h/Å", "postgres://h/Å" },
    { "pg://[::1]:5433/shop", "postgres://[::1]:5433/shop" },
    { "postgres://", "postgres://" },
    { "postgres://%2Frun%2Fpostgresql/shop", "postgres:///shop?host=/run/postgresql" },
    { "mysql://me@/shop?unix_socket=/run/my.sock", "mysql://me@/shop?host=/run/my.sock" },
    { "mysql://h?ssl-mode=VERIFY_IDENTITY&ssl=1&ssl_ca=/ca.pem",
      "mysql://h?sslmode=verify-full&sslrootcert=/ca.pem" },
    { "pg://h/shop?ssh=me@gateway:22", "postgres://h/shop?ssh=me@gateway:22" },
    { "pg://h?sslpassword=secret", "postgres://h" },
    { "sqlite:///data/a%20b.db?mode=rwc", "sqlite:///data/a%20b.db" },
    { "sqlite:////data/app.db", "sqlite:///data/app.db" },
    { "///data/app.db", "sqlite:///data/app.db" },
    { "file:///data/app.db", "sqlite:///data/app.db" },
    { "/data/../a%20b.db", "sqlite:///a%2520b.db" },
    { "sqlite://./app.db", "sqlite:///app.db" },
    { "sqlite::memory:", "sqlite://:memory:" },

    /* Copied from a .env file, a shell, or a hosting service's page. */
    { "DATABASE_URL=\"postgres://me:pw@db.test/shop\"", "postgres://me@db.test/shop", "pw" },
    { "export DB=mysql://db.test/shop", "mysql://db.test/shop" },
    { "psql 'postgresql://me@db.test/shop?sslmode=require'",
      "postgres://me@db.test/shop?sslmode=require" },
    { "postgres://db.test/shop/", "postgres://db.test/shop" },

    { "mongo://me:p@ss@a:1,b:2/shop?authsource=admin&tls=true",
      "mongodb://me@a:1/shop?authSource=admin&hosts=b:2&sslmode=verify-full", "p@ss" },
    { "atlas://me:pw@cluster.test/?w=majority", "mongodb+srv://me@cluster.test?w=majority", "pw" },
    { "mongodb://c.eu-west-1.docdb.amazonaws.com:27017/?tlsCAFile=ca.pem",
      "documentdb://c.eu-west-1.docdb.amazonaws.com:27017?sslrootcert=/ca.pem" },
    { "jdbc:sqlserver://db.test:1433;databaseName=shop;user=me;password={a;b};Encrypt=true",
      "sqlserver://me@db.test:1433/shop?encrypt=true", "a;b" },
    { "jdbc:oracle:thin:me/pw@db.test:1521:ORCL", "oracle://me@db.test:1521?sid=ORCL", "pw" },
    { "oracle://me/pw@db.test:1521/shop", "oracle://me@db.test:1521/shop", "pw" },
    { "oracle://db.test/shop?ssh=me@gate.test", "oracle://db.test/shop?ssh=me@gate.test" },
    { "influxdb://db.test/shop?u=me&p=pw", "influxdb://me@db.test/shop", "pw" },
    { "mssql://db.test?odbc_connect=UID%3Dme%3BPWD%3Dpw", "sqlserver://db.test" },
    { "clickhouse+https://db.test/shop", "clickhouse://db.test/shop?sslmode=verify-full" },
    { "opensearch://db.test?api_key=k", "elasticsearch://db.test", "k" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (DbaAddress) address = dba_engines_parse_url (rows[i].typed, &error);
      g_autofree char *url = address != NULL ? dba_address_to_url (address) : NULL;

      g_assert_cmpstr (url, ==, rows[i].url);
      g_assert_cmpstr (address != NULL ? address->password : NULL, ==, rows[i].password);
    }
}

static void
test_refuse (void)
{
  g_autofree char *long_url = g_strnfill (100000, '@');
  const char *const rows[][2] = {
    { "", "No database file" },
    { "sqlite://", "No database file" },
    { "redis://me:hunter2@h", "“redis” databases are not supported" },
    { "pg://me:hunter2@h:99999/shop", "port must be" },
    { "pg://me:hunter2@h:five/shop", "cannot be read" },
    { "pg://me:hunter2@a,b/shop", "one name or address" },
    { "pg://me:hunter2@h?sslmode=maybe", "sslmode must be" },
    { "me:hunter2@h/shop", "does not begin like a URL" },
    { "postgres:/me:hunter2@h/shop", "does not begin like a URL" },
    { "host=h password=hunter2", "does not begin like a URL" },
    { long_url, "longer than" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (dba_engines_parse_url (rows[i][0], &error));
      g_assert_error (error, DBA_ERROR, DBA_ERROR_USAGE);
      dba_test_assert_holds (error->message, rows[i][1]);
      g_assert_null (strstr (error->message, "hunter2"));
    }
}

static void
set_random (char **field, const char *prefix)
{
  const char *const pieces[] = { "a",   "7", "@", ":",  "/", "?",    "#", "&", "=", "%",
                                 "%41", " ", "'", "\"", "é", "\xff", "[", "+", "\n" };
  g_autoptr (GString) text = g_string_new (prefix);

  for (int n = g_test_rand_int_range (0, 5); n > 0; n--)
    g_string_append (text, pieces[g_test_rand_int_range (0, G_N_ELEMENTS (pieces))]);
  dba_address_set_field (field, text->str);
}

/* What is saved must open what was tested. */
static void
test_round_trip (void)
{
  for (int i = 0; i < 500; i++)
    {
      g_autoptr (DbaAddress) address =
          dba_engines_parse_url ("pg://db.test:5433?ssh=me@gateway", NULL);
      g_autoptr (DbaAddress) again = NULL;
      g_autofree char *url = NULL;

      set_random (&address->user, "");
      set_random (&address->database, "");
      if (i % 2)
        set_random (&address->host, "/");
      url = dba_address_to_url (address);
      again = dba_engines_parse_url (url, NULL);

      g_assert_true (g_utf8_validate (url, -1, NULL));
      g_assert_cmpstr (again->user, ==, address->user);
      g_assert_cmpstr (again->host, ==, address->host);
      g_assert_cmpstr (again->database, ==, address->database);
      g_assert_cmpuint (again->port, ==, 5433);
    }
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  g_assert_cmpint (chdir ("/"), ==, 0);

  g_test_add_func ("/url/read", test_read);
  g_test_add_func ("/url/refuse", test_refuse);
  g_test_add_func ("/url/round-trip", test_round_trip);

  return g_test_run ();
}
