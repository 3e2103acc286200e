/* How often the search has every table of a question's gold query among its first ten, and how long
 * it takes. The sample databases are the schemas of one catalog; for the larger catalogs they are
 * repeated. The peer is one FTS5 query, with stemming, over the same names.
 *
 * It also measures with embeddings if DBAGENT_EMBED_MODEL and a provider are set, as for the
 * program. Each run has a new cache. -p /search/recall, /search/2000 or /search/20000 picks one
 * size. */

#include "app/dba-core-search.h"
#include "base/dba-json.h"
#include "db/dba-catalog-private.h"
#include "engines/dba-engines.h"
#include "knowledge/dba-name-words.h"
#include "knowledge/dba-search-state.h"
#include "knowledge/dba-table-search.h"
#include "support/test-support.h"

#include <sqlite3.h>

#define N_HITS 10
#define TARGET 0.92
#define SQL_EVAL_TARGET 0.85

typedef struct
{
  char *text;
  GHashTable *tables; /* those of the gold query, as "schema.table" in lower case */
  gboolean sql_eval;
} Question;

static DbaCore *core;
static char *folder;
static GPtrArray *questions;
static GHashTable *guards; /* by the databases' names */

static char *
dup_full_name (const char *schema, const char *name)
{
  g_autofree char *full = g_strconcat (schema, ".", name, NULL);

  return g_ascii_strdown (full, -1);
}

static int
note_table_cb (void *tables, int action, const char *table, const char *column, const char *schema,
               const char *view)
{
  if (action == SQLITE_READ)
    g_ptr_array_add (tables, g_strdup (table));

  return SQLITE_OK;
}

static DbaCatalog *
load_catalog (const char *name, const char *path)
{
  if (!g_hash_table_contains (guards, name))
    {
      g_autoptr (DbaAddress) address = dba_engines_parse_url (path, NULL);
      g_autoptr (DbaConnection) connection = dba_connection_new (address);
      g_autoptr (DbaPolicy) policy = dba_policy_new ();

      g_hash_table_insert (guards, g_strdup (name), dba_guard_new (name, connection, policy, NULL));
    }

  return dba_guard_load_catalog (g_hash_table_lookup (guards, name), FALSE, NULL, NULL);
}

static void
add_question (JsonObject *line)
{
  const char *name = dba_json_get_string (line, "db");
  g_autofree char *path = g_strdup_printf ("%s/databases/%s.sqlite", folder, name);
  g_autoptr (DbaCatalog) catalog = load_catalog (name, path);
  g_autoptr (GPtrArray) read = g_ptr_array_new_with_free_func (g_free);
  Question *question = g_new0 (Question, 1);
  sqlite3_stmt *statement = NULL;
  sqlite3 *db = NULL;

  sqlite3_open_v2 (path, &db, SQLITE_OPEN_READONLY, NULL);
  sqlite3_set_authorizer (db, note_table_cb, read);
  sqlite3_prepare_v2 (db, dba_json_get_string (line, "gold_sql"), -1, &statement, NULL);
  g_assert_nonnull (statement);
  sqlite3_finalize (statement);
  sqlite3_close (db);

  question->text = g_strdup (dba_json_get_string (line, "question"));
  question->sql_eval = g_str_has_prefix (dba_json_get_string (line, "id"), "defog");
  question->tables = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < read->len; i++)
    if (dba_catalog_find_table (catalog, read->pdata[i], NULL) != NULL)
      g_hash_table_add (question->tables, dup_full_name (name, read->pdata[i]));
  g_ptr_array_add (questions, question);
}

static void
copy_table (DbaCatalog *merged, const char *schema, const DbaTable *table)
{
  DbaTable *copy = dba_catalog_add_table (merged, schema, table->name, 0);

  for (guint i = 0; i < table->columns->len; i++)
    *dba_table_add_column (copy) = *(DbaTableColumn *) table->columns->pdata[i];
  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = table->foreign_keys->pdata[i];
      DbaForeignKey *added = dba_table_add_foreign_key (copy);

      added->target_schema = schema;
      added->target_table = key->target_table;
      g_ptr_array_extend (added->columns, key->columns, NULL, NULL);
    }
}

static DbaCatalog *
merge_catalogs (guint min_tables)
{
  DbaCatalog *merged = dba_catalog_new (dba_engines_get_all ()[0]->dialect);
  g_autoptr (GList) names = g_hash_table_get_keys (guards);

  for (guint round = 0; merged->tables->len < min_tables; round++)
    for (GList *l = names; l != NULL; l = l->next)
      {
        g_autoptr (DbaCatalog) catalog = load_catalog (l->data, NULL);
        g_autofree char *schema = g_strdup_printf (round ? "%s_%u" : "%s", (char *) l->data, round);

        for (guint i = 0; i < catalog->tables->len; i++)
          copy_table (merged, dba_catalog_keep (merged, schema, -1), catalog->tables->pdata[i]);
      }
  dba_catalog_sort (merged);

  return merged;
}

static sqlite3 *
open_peer (DbaCatalog *catalog)
{
  sqlite3 *db = NULL;

  sqlite3_open (":memory:", &db);
  sqlite3_exec (db, "CREATE VIRTUAL TABLE f USING fts5 (words, tokenize = porter); BEGIN", NULL,
                NULL, NULL);
  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];
      g_autoptr (GString) sql = g_string_new (NULL);

      g_string_printf (sql, "INSERT INTO f (rowid, words) VALUES (%u, '", i);
      dba_name_words_append (sql, table->name);
      for (guint k = 0; k < table->columns->len; k++)
        dba_name_words_append (sql, ((DbaTableColumn *) table->columns->pdata[k])->name);
      sqlite3_exec (db, g_string_append (sql, "')")->str, NULL, NULL, NULL);
    }
  sqlite3_exec (db, "COMMIT", NULL, NULL, NULL);

  return db;
}

static GPtrArray *
search_peer (sqlite3 *db, DbaCatalog *catalog, const char *text)
{
  g_autoptr (GString) words = g_string_new (NULL);
  GPtrArray *found = g_ptr_array_new ();
  sqlite3_stmt *select = NULL;

  dba_name_words_append (words, text);
  g_string_replace (g_string_truncate (words, words->len - 1), " ", " OR ", 0);
  sqlite3_prepare_v2 (db, "SELECT rowid FROM f (?) ORDER BY rank LIMIT " G_STRINGIFY (N_HITS), -1,
                      &select, NULL);
  sqlite3_bind_text (select, 1, words->str, -1, SQLITE_STATIC);
  while (sqlite3_step (select) == SQLITE_ROW)
    g_ptr_array_add (found, catalog->tables->pdata[sqlite3_column_int (select, 0)]);
  g_assert_cmpint (sqlite3_finalize (select), ==, SQLITE_OK);

  return found;
}

static gboolean
covers (GPtrArray *found, const Question *question)
{
  guint n_covered = 0;

  for (guint i = 0; i < found->len; i++)
    {
      const DbaTable *table = found->pdata[i];
      g_autofree char *name = dup_full_name (table->schema, table->name);

      n_covered += g_hash_table_contains (question->tables, name);
    }

  return n_covered == g_hash_table_size (question->tables);
}

typedef struct
{
  guint n_asked[2], n_covered[2]; /* the others, and SQL-Eval's */
  gint64 total_us, longest_us;
} Tally;

static void
count (Tally *self, const Question *question, GPtrArray *found, gint64 elapsed)
{
  self->total_us += elapsed;
  self->longest_us = MAX (self->longest_us, elapsed);
  self->n_asked[question->sql_eval]++;
  self->n_covered[question->sql_eval] += covers (found, question);
}

/* Recall means nothing once the schemas are repeated. */
static gboolean
is_for_recall (void)
{
  return g_str_has_suffix (g_test_get_path (), "recall");
}

static void
print_tally (const Tally *self, const char *title, DbaCatalog *catalog)
{
  g_print ("%-10s %5u tables: mean %.2f ms, longest %.1f ms", title, catalog->tables->len,
           self->total_us / 1e3 / questions->len, self->longest_us / 1e3);
  if (is_for_recall ())
    g_print ("; finds all tables for %.1f%% of questions, %.1f%% of SQL-Eval's",
             100.0 * (self->n_covered[0] + self->n_covered[1]) / questions->len,
             100.0 * self->n_covered[1] / self->n_asked[1]);
  g_print ("\n");
}

static void
measure_peer (DbaCatalog *catalog)
{
  sqlite3 *peer = open_peer (catalog);
  Tally tally = { 0 };

  for (guint i = 0; i < questions->len; i++)
    {
      const Question *question = questions->pdata[i];
      gint64 start = g_get_monotonic_time ();
      g_autoptr (GPtrArray) found = search_peer (peer, catalog, question->text);

      count (&tally, question, found, g_get_monotonic_time () - start);
    }

  print_tally (&tally, "Plain FTS5", catalog);
  sqlite3_close (peer);
}

static char *
dup_no_url (GObject *unused)
{
  return NULL;
}

static DbaModel *
open_embedder (GObject *owner, GCancellable *cancellable, GError **error)
{
  return owner != NULL ? dba_core_open_embedder (DBA_CORE (owner), cancellable, error) : NULL;
}

/* A guard with nothing in memory, as a new process has. It only holds the search's state. */
static DbaGuard *
new_holder (gboolean blend)
{
  static const DbaSearchSource source = { dup_no_url, open_embedder };
  DbaGuard *first = g_hash_table_lookup (guards, "academic");
  DbaGuard *holder = dba_guard_new ("merged", dba_guard_get_connection (first), NULL, NULL);

  dba_search_state_attach (holder, &source, blend ? G_OBJECT (core) : NULL);
  return holder;
}

static DbaFound *
search (DbaGuard *holder, DbaCatalog *catalog, const char *text)
{
  g_autoptr (GError) error = NULL;
  DbaFound *found =
      dba_table_search_run (holder, catalog, text, N_HITS, DBA_SEARCH_FAVOUR_HOT, NULL, &error);

  g_assert_no_error (error);
  return found;
}

/* Returns: the seconds until a search has all that it needs. */
static double
warm_up (DbaGuard *holder, DbaCatalog *catalog, gboolean blend)
{
  gint64 start = g_get_monotonic_time ();

  for (;;)
    {
      g_autoptr (DbaFound) found = search (holder, catalog, "anything");

      if (found->blended == blend)
        return (g_get_monotonic_time () - start) / 1e6;
      if (found->n_embedded == 0)
        g_error ("%s", found->problems->len > 0 ? (char *) found->problems->pdata[0] : "No model");
    }
}

/* The wait for the question's own embedding is the server's time, and is given apart. */
static void
measure (DbaCatalog *catalog, gboolean blend)
{
  g_autoptr (DbaGuard) first = new_holder (blend);
  g_autoptr (DbaGuard) holder = new_holder (blend);
  double making = warm_up (first, catalog, blend);
  double loading = warm_up (holder, catalog, blend);
  gint64 waited_us = 0;
  Tally tally = { 0 };

  for (guint i = 0; i < questions->len; i++)
    {
      const Question *question = questions->pdata[i];
      gint64 start = g_get_monotonic_time ();
      g_autoptr (DbaFound) found = search (holder, catalog, question->text);

      count (&tally, question, found->tables, g_get_monotonic_time () - start - found->waited_us);
      waited_us += found->waited_us;
      g_assert_cmpint (found->blended, ==, blend);
    }

  print_tally (&tally, blend ? "Blended" : "Keywords", catalog);
  if (is_for_recall ()
      && (tally.n_covered[0] + tally.n_covered[1] < TARGET * questions->len
          || tally.n_covered[1] < SQL_EVAL_TARGET * tally.n_asked[1]))
    g_test_fail_printf ("A target was missed");
  g_print ("%17s indexing takes %.2f s, and a new process's first search %.2f s", "", making,
           loading);
  if (blend)
    g_print ("; the server embeds a question in %.1f ms", waited_us / 1e3 / questions->len);
  g_print ("\n");
}

static gboolean
load_questions (void)
{
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;

  if (folder != NULL || (folder = dba_test_build_data_path ("text2sql")) == NULL)
    return folder != NULL;

  path = g_build_filename (folder, "questions.jsonl", NULL);
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  lines = g_strsplit_set (g_strchomp (text), "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    {
      g_autoptr (JsonObject) object = dba_json_parse_object (*line, -1, NULL);

      add_question (object);
    }

  return TRUE;
}

static void
compare (gconstpointer min_tables)
{
  g_autoptr (DbaCatalog) catalog = NULL;

  if (!load_questions ())
    return;

  catalog = merge_catalogs (GPOINTER_TO_UINT (min_tables));
  measure_peer (catalog);
  measure (catalog, FALSE);
  if (g_getenv ("DBAGENT_EMBED_MODEL") != NULL)
    measure (catalog, TRUE);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  dba_test_init (&argc, &argv);
  core = dba_core_new (NULL);
  dba_settings_load (dba_core_get_settings (core), g_get_home_dir (), NULL, &error);
  g_assert_no_error (error);

  questions = g_ptr_array_new ();
  guards = g_hash_table_new (g_str_hash, g_str_equal);
  g_test_add_data_func ("/search/recall", GUINT_TO_POINTER (1), compare);
  g_test_add_data_func ("/search/2000", GUINT_TO_POINTER (2000), compare);
  g_test_add_data_func ("/search/20000", GUINT_TO_POINTER (20000), compare);

  return g_test_run ();
}
