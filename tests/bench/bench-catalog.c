/* How long the catalog of 2,000 PostgreSQL tables takes to load. The peer is the same queries run
 * bare with PQexec(), their rows left unread. Both use a connection that is already open.
 *
 * Run it under tests/support/with-servers. It exits with 1 if the target is missed. */

#include "base/dba-files.h"
#include "engines/postgres/dba-postgres.h"
#include "support/test-database.h"

#define N_TABLES 2000
#define N_RUNS 9
#define TARGET 1.5

static void
create_tables (DbaConnection *connection)
{
  for (int i = 0; i < N_TABLES; i++)
    dba_test_execute (connection,
                      "CREATE TABLE t%d (id integer PRIMARY KEY, parent integer REFERENCES t%d,"
                      " a varchar(40) NOT NULL, b varchar(200), c bigint DEFAULT 0,"
                      " d numeric(12,2), e date, f timestamptz)",
                      i, i / 2);
  dba_test_execute (connection, "ANALYZE");
}

static gint64
time_ours (DbaConnection *connection)
{
  gint64 start = g_get_monotonic_time ();
  g_autoptr (DbaCatalog) catalog = dba_connection_load_catalog (connection, TRUE, NULL, NULL);

  g_assert_cmpuint (catalog->tables->len, >=, N_TABLES);

  return g_get_monotonic_time () - start;
}

static gint64
time_bare (PGconn *conn)
{
  const char *const names[] = { "fingerprint", "server", "schemas",  "tables",  "columns",
                                "indexes",     "keys",   "routines", "triggers" };
  gint64 start = g_get_monotonic_time ();

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_strdup_printf ("engines/postgres/%s.sql", names[i]);
      g_autoptr (PGresult) result = PQexec (conn, dba_data_get_text (path));

      g_assert_cmpint (PQresultStatus (result), ==, PGRES_TUPLES_OK);
    }

  return g_get_monotonic_time () - start;
}

static void
compare (DbaTestDatabase *database)
{
  const char *const keywords[] = { "dbname", "dbname", NULL };
  const char *const values[] = { g_getenv (database->engine->variable), database->address->database,
                                 NULL };
  g_autoptr (PGconn) conn = PQconnectdbParams (keywords, values, TRUE);
  gint64 ours = G_MAXINT64;
  gint64 bare = G_MAXINT64;

  create_tables (database->connection);
  for (int i = 0; i < N_RUNS; i++)
    {
      gint64 our_run = time_ours (database->connection);
      gint64 bare_run = time_bare (conn);

      ours = MIN (ours, our_run);
      bare = MIN (bare, bare_run);
    }

  g_test_message ("%d tables, best of %d: %.0f ms against %.0f ms bare, %.2f times (target %.1f)",
                  N_TABLES, N_RUNS, ours / 1e3, bare / 1e3, (double) ours / bare, TARGET);
  if (ours > bare * TARGET)
    g_test_fail ();
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/catalog", "postgres", compare);

  return g_test_run ();
}
