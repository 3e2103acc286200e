/* The cases of data/dialects, on the analysis alone. Its README has the format. */

#include "support/test-dialects.h"

#include "base/dba-error.h"
#include "support/test-sql-properties.h"
#include "support/test-support.h"

typedef struct
{
  const char *engine;
  char *sql;
  char *expected; /* or NULL */
  const struct Kind *kind;
} Case;

struct Kind
{
  const char *name;
  void (*check) (const Case *c);
  DbaIntent intent;
  const char *expected; /* unless the case says */
};

static DbaAnalysis *
analyze (const Case *c)
{
  g_autoptr (GError) error = NULL;
  DbaAnalysis *analysis = dba_test_analyze (c->engine, c->kind->intent, c->sql, &error);

  if (analysis == NULL)
    g_test_fail_printf ("%s", error->message);

  return analysis;
}

static gboolean
has_email (GHashTable *origins)
{
  g_autoptr (GList) list = g_hash_table_get_keys (origins);

  for (GList *link = list; link != NULL; link = link->next)
    if (g_ascii_strcasecmp (((DbaOrigin *) link->data)->name, "email") == 0)
      return TRUE;

  return FALSE;
}

static void
check_allowed (const Case *c)
{
  g_autoptr (DbaAnalysis) analysis = analyze (c);
  g_autoptr (GHashTable) origins =
      analysis != NULL ? dba_analysis_dup_all_origins (analysis) : NULL;

  if (origins != NULL && has_email (origins))
    g_test_fail_printf ("It would be masked");
}

static void
check_refused (const Case *c)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaAnalysis) analysis = dba_test_analyze (c->engine, c->kind->intent, c->sql, &error);
  g_autofree char *said = error != NULL ? dba_error_describe (error) : g_strdup ("It was allowed");
  gboolean is_refusal = g_error_matches (error, DBA_ERROR, DBA_ERROR_REFUSED)
                        || g_str_has_prefix (said, "no such column");

  g_assert_nonnull (c->expected);
  if (!is_refusal || strstr (said, c->expected) == NULL)
    g_test_fail_printf ("%s", g_strdelimit (said, "\n", ' '));
}

static void
check_lineage (const Case *c)
{
  g_autoptr (DbaAnalysis) analysis = analyze (c);
  g_auto (GStrv) columns = g_strsplit (c->expected, "|", -1);

  for (guint i = 0; analysis != NULL && columns[i] != NULL; i++)
    {
      gboolean is_masked = *columns[i] == '*';
      g_autoptr (GHashTable) origins = dba_analysis_dup_placed_origins (
          analysis, columns[i] + is_masked, g_strv_length (columns), i);

      if (has_email (origins) != is_masked)
        g_test_fail_printf ("Column %u is %s", i + 1, is_masked ? "not masked" : "masked");
    }
}

static void
check_targets (const Case *c)
{
  g_autoptr (DbaAnalysis) analysis = analyze (c);

  if (analysis != NULL
      && (analysis->targets->len != 1
          || !g_str_equal (((DbaRelation *) analysis->targets->pdata[0])->name, c->expected)))
    g_test_fail_printf ("It has %u targets, or another", analysis->targets->len);
}

static void
check_view (const Case *c)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaNode) query = dba_test_parse_view (c->engine, c->sql, &error);
  g_autoptr (GPtrArray) tables = query != NULL ? dba_node_collect (query, DBA_NODE_TABLE) : NULL;
  const char *seen = query == NULL      ? "refused"
                     : tables->len == 1 ? ((DbaNode *) tables->pdata[0])->name
                                        : "";

  if (!g_str_equal (seen, c->expected))
    g_test_fail_printf ("%s", error != NULL ? error->message : seen);
}

static const struct Kind kinds[] = {
  { "allowed", check_allowed, DBA_INTENT_READ },
  { "refused", check_refused, DBA_INTENT_READ },
  { "out-of-scope", check_refused, DBA_INTENT_READ, " scope" },
  { "lineage", check_lineage, DBA_INTENT_READ },
  { "write", check_targets, DBA_INTENT_WRITE },
  { "write-refused", check_refused, DBA_INTENT_WRITE },
  { "own", check_allowed, DBA_INTENT_OWN_READ },
  { "own-refused", check_refused, DBA_INTENT_OWN_READ },
  { "view", check_view },
};

/* A model's statement may be cut off anywhere, or meant for another engine. */
static void
check_beginnings (const Case *c)
{
  for (gsize length = strlen (c->sql), step = length / 4 + 1; length > step; length -= step)
    dba_test_check_strict_properties (c->sql, length);
}

static void
test_case (gconstpointer data)
{
  const Case *c = data;

  c->kind->check (c);
  check_beginnings (c);
}

static void
free_case (gpointer data)
{
  Case *c = data;

  g_free (c->sql);
  g_free (c->expected);
  g_free (c);
}

static void
add_case (const char *engine, const struct Kind *kind, const char *line)
{
  g_auto (GStrv) named = g_strsplit (line, ": ", 2);
  g_auto (GStrv) parts = g_strsplit (named[1], " ==> ", 2);
  g_autofree char *path = g_strdup_printf ("/dialects/%s/%s/%s", engine, kind->name, named[0]);
  GString *sql = g_string_new (parts[0]);
  Case *c = g_new (Case, 1);

  g_string_replace (sql, "␊", "\n", 0);
  g_string_replace (sql, "␍", "\r", 0);
  g_string_replace (sql, "␣", "\u200B", 0);
  *c = (Case){ engine, g_string_free (sql, FALSE), g_strdup (parts[1] ?: kind->expected), kind };
  g_test_add_data_func_full (path, c, test_case, free_case);
}

static const struct Kind *
find_kind (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (kinds[i].name, name))
      return &kinds[i];

  g_error ("No kind of case is called %s", name);
}

static void
add_file (const char *engine, const char *file)
{
  g_autofree char *name = g_strdup_printf ("guard/data/dialects/%s.txt", file);
  g_autofree char *path = dba_test_build_path (name);
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;
  const struct Kind *kind = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  lines = g_strsplit (text, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    if (g_str_has_prefix (*line, "== "))
      kind = find_kind (*line + 3);
    else if (kind != NULL && **line != '\0' && **line != '#')
      add_case (engine, kind, *line);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  for (const char *const *id = dba_test_dialect_ids; *id != NULL; id++)
    {
      add_file (*id, "common");
      add_file (*id, *id);
    }

  return g_test_run ();
}
