/* What the table search finds, and that it follows the schema. */

#include "db/dba-connection.h"
#include "knowledge/dba-table-ranking.h"
#include "knowledge/dba-table-search.h"
#include "support/test-guard.h"

#include <math.h>

static const char schema[] = "CREATE TABLE tblpurchaseorders (ponumber, supplierref);"
                             "CREATE TABLE singers (id INTEGER PRIMARY KEY, name);"
                             "CREATE TABLE venues (id INTEGER PRIMARY KEY, town);"
                             "CREATE TABLE gigs (id INTEGER PRIMARY KEY, place REFERENCES venues);"
                             "CREATE TABLE billing (who REFERENCES singers, event REFERENCES gigs);"
                             "CREATE TABLE autographs (url, owner REFERENCES singers);"
                             "CREATE TABLE banners (url, owner REFERENCES venues);"
                             "CREATE TABLE chemists (cid, born);"
                             "CREATE TABLE compounds (kid, formula);"
                             "CREATE TABLE made (cid, kid);"
                             "CREATE TABLE patients (id INTEGER PRIMARY KEY);"
                             "CREATE TABLE visits (patient_id, day);"
                             "CREATE TABLE stock_east (amount);"
                             "CREATE TABLE stock_west (amount);"
                             "CREATE TABLE Überweisungen (betrag)";

static const struct Case
{
  const char *path, *text;
  guint limit;
  const char *tables;
} cases[] = {
  { "/search/run-together", "Which purchases were late?", 8, "tblpurchaseorders" },
  { "/search/run-together-column", "suppliers", 8, "tblpurchaseorders" },
  { "/search/guessed-join", "day", 8, "visits patients" },
  { "/search/shared-key", "chemists and compounds", 8, "chemists compounds made" },
  { "/search/join-path", "names by town", 4, "singers venues gigs billing" },
  { "/search/no-room-for-path", "names by town", 2, "singers venues" },
  { "/search/accents", "ÜBERWEISUNGEN", 8, "Überweisungen" },
  { "/search/only-filler", "what is there?", 8, "" },
  { "/search/syntax", "\"amount\" NOT (* NEAR: \xff", 8, "stock_east stock_west" },
  { "/search/blank", " ", 2, "autographs banners" },
};

static DbaGuard *
open_sample (void)
{
  g_autofree char *path = dba_test_build_scratch_path ("sample.db");
  g_autoptr (DbaAddress) address = NULL;
  g_autoptr (DbaConnection) connection = NULL;
  sqlite3 *db = NULL;

  sqlite3_open (path, &db);
  g_assert_cmpint (sqlite3_exec (db, schema, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (db);

  address = dba_engines_parse_url (path, NULL);
  connection = dba_connection_new (address);
  return dba_guard_new ("sample", connection, NULL, NULL);
}

/* Returns: where the ranking came from. */
static DbaTier
assert_finds (DbaGuard *guard, const char *text, guint limit, DbaSearchMode mode,
              const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaCatalog) catalog = dba_table_search_load_catalog (guard, NULL, NULL);
  g_autoptr (DbaFound) found =
      dba_table_search_run (guard, catalog, text, limit, mode, NULL, &error);
  g_autoptr (GString) names = g_string_new (NULL);

  g_assert_no_error (error);
  for (guint i = 0; i < found->tables->len; i++)
    g_string_append_printf (names, "%s ", ((DbaTable *) found->tables->pdata[i])->name);
  g_assert_cmpstr (g_strchomp (names->str), ==, expected);

  return found->ranking_tier;
}

static void
test_case (gconstpointer data)
{
  const struct Case *c = data;
  g_autoptr (DbaGuard) guard = open_sample ();

  assert_finds (guard, c->text, c->limit, DBA_SEARCH_STEADY, c->tables);
}

static void
test_heat (void)
{
  g_autoptr (DbaGuard) guard = open_sample ();
  g_autoptr (DbaCatalog) catalog = dba_guard_load_catalog (guard, FALSE, NULL, NULL);
  g_autoptr (GPtrArray) used = g_ptr_array_new ();

  g_ptr_array_add (used, (gpointer) dba_catalog_get_table (catalog, NULL, "stock_west"));
  for (int i = 0; i < 50; i++)
    dba_table_search_note_use (guard, used, NULL);

  assert_finds (guard, "stock", 1, DBA_SEARCH_FAVOUR_HOT, "stock_west");
  assert_finds (guard, NULL, 2, DBA_SEARCH_FAVOUR_HOT, "stock_west autographs");
  assert_finds (guard, "east stock", 1, DBA_SEARCH_FAVOUR_HOT, "stock_east");
  assert_finds (guard, "stock", 1, DBA_SEARCH_STEADY, "stock_east");
}

static void
test_memory (void)
{
  g_autoptr (DbaGuard) guard = open_sample ();
  const char *both = "stock_east stock_west";

  g_assert_cmpint (assert_finds (guard, "stock", 8, 0, both), ==, DBA_TIER_NONE);
  g_assert_cmpint (assert_finds (guard, "stock", 8, 0, both), ==, DBA_TIER_MEMORY);

  dba_test_guard_change (guard, "{'scope': ['stock_west', 'made']}");
  g_assert_cmpint (assert_finds (guard, "stock", 8, 0, "stock_west"), ==, DBA_TIER_NONE);
}

static DbaStore *
get_store (GObject *owner, gboolean create, GError **error)
{
  return g_object_get_data (owner, "store");
}

static void
test_lessons (void)
{
  g_autofree char *path = dba_test_build_scratch_path ("store.db");
  g_autoptr (DbaStore) store = dba_store_open (path, NULL);
  g_autoptr (GObject) owner = g_object_new (G_TYPE_OBJECT, NULL);
  g_autoptr (DbaGuard) guard = open_sample ();
  g_autoptr (DbaLesson) term =
      dba_lesson_new_term ("Open PO (backlog)", "A purchase not yet delivered");
  g_autoptr (DbaLesson) note =
      dba_lesson_new (DBA_LESSON_NOTE, NULL, "stock_west", "amount", "Counted in pallets");

  g_object_set_data (owner, "store", store);
  dba_lessons_attach (guard, "sample", get_store, owner);
  assert_finds (guard, "any open PO?", 8, 0, "");
  assert_finds (guard, "pallet", 8, 0, "");

  g_assert_true (dba_lessons_save (guard, term, NULL) && dba_lessons_save (guard, note, NULL));
  assert_finds (guard, "any open PO?", 8, 0, "tblpurchaseorders");
  assert_finds (guard, "the backlog", 8, 0, "tblpurchaseorders");
  assert_finds (guard, "open pots", 8, 0, "");
  assert_finds (guard, "pallet", 8, 0, "stock_west");
}

/* As it could come from Redis. */
static void
test_forged_ranking (void)
{
  const DbaRank ranks[] = { { 9999, 1, 9 }, { 1, 1, NAN }, { 0, 1, 5 }, { 0, 1, 4 }, { 2, 1, 3 } };
  g_autoptr (GBytes) ranking = g_bytes_new (ranks, sizeof ranks - 1);
  g_autoptr (DbaGuard) guard = open_sample ();
  g_autoptr (DbaCatalog) catalog = dba_guard_load_catalog (guard, FALSE, NULL, NULL);
  g_autoptr (DbaJoinGraph) graph = dba_join_graph_new (catalog);
  guint n_words = 0;
  g_autoptr (GPtrArray) tables =
      dba_table_ranking_choose (ranking, catalog, graph, NULL, 8, &n_words);

  g_assert_cmpuint (tables->len, ==, 1);
  g_assert_true (tables->pdata[0] == catalog->tables->pdata[0]);
}

static void
test_others_ddl (DbaTestDatabase *database)
{
  static const struct
  {
    const char *engines, *sql;
    gboolean changes;
  } steps[] = {
    { DBA_TEST_ENGINES, "INSERT INTO t VALUES (11)", FALSE },
    { DBA_TEST_ENGINES, "CREATE TEMPORARY TABLE scrap (a integer DEFAULT 1)", FALSE },
    { DBA_TEST_ENGINES, "CREATE TABLE parcels (a integer)", TRUE },
    { DBA_TEST_ENGINES, "ALTER TABLE parcels ADD b integer", TRUE },
    { DBA_TEST_ENGINES, "ALTER TABLE parcels RENAME COLUMN b TO weight", TRUE },
    { DBA_TEST_ENGINES, "CREATE INDEX by_weight ON parcels (weight)", TRUE },
    { DBA_TEST_ENGINES, "CREATE VIEW some_t AS SELECT id FROM t", TRUE },
    { DBA_TEST_ENGINES, "DROP VIEW some_t", TRUE },
    { "postgres", "TRUNCATE parcels", FALSE },
    { "postgres", "COMMENT ON COLUMN parcels.a IS 'Pieces'", TRUE },
    { "postgres", "ALTER TABLE parcels ALTER a TYPE bigint", TRUE },
    { "mysql", "ALTER TABLE parcels COMMENT 'Sent by post'", TRUE },
    { DBA_TEST_ENGINES, "ALTER TABLE parcels RENAME TO packets", TRUE },
  };
  g_autoptr (DbaConnection) ours = dba_connection_new (database->address);
  g_autoptr (DbaGuard) guard = dba_guard_new ("db", ours, NULL, NULL);

  assert_finds (guard, "weight", 8, 0, "");
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    if (strstr (steps[i].engines, database->engine->id) != NULL)
      {
        dba_test_execute (database->connection, "%s", steps[i].sql);
        if (dba_connection_has_new_schema (ours, NULL) != steps[i].changes)
          dba_test_report ("Misjudged: %s", steps[i].sql);
        dba_catalog_unref (dba_table_search_load_catalog (guard, NULL, NULL));
        g_assert_false (dba_connection_has_new_schema (ours, NULL));
      }
  assert_finds (guard, "weight", 8, 0, "packets");
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_case);
  g_test_add_func ("/search/heat", test_heat);
  g_test_add_func ("/search/memory", test_memory);
  g_test_add_func ("/search/lessons", test_lessons);
  g_test_add_func ("/search/forged-ranking", test_forged_ranking);
  dba_test_add_database ("/search/others-ddl", DBA_TEST_ENGINES, test_others_ddl);

  return g_test_run ();
}
