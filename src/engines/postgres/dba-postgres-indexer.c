/* Indexes are tried with HypoPG, where the database already has it, and built CONCURRENTLY. */

#include "db/dba-indexer.h"

#include "base/dba-error.h"
#include "db/dba-planner.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>
#include <libpq-fe.h>
#include <string.h>

#define RELATION_STATE "engines/postgres/relation-state.sql"
#define CLEAN_UP_MS 15000

#define FIND_HYPOPG                                                                                \
  "SELECT n.nspname FROM pg_catalog.pg_extension AS e "                                            \
  "JOIN pg_catalog.pg_namespace AS n ON n.oid = e.extnamespace "                                   \
  "WHERE e.extname = 'hypopg' AND pg_catalog.has_schema_privilege(n.oid, 'USAGE')"

static gboolean
fit (DbaIndexSpec *spec, const DbaTable *table)
{
  for (guint i = 0; i < spec->keys->len; i++)
    {
      const DbaIndexKey *key = spec->keys->pdata[i];
      const char *type = key->column ? dba_table_get_column (table, key->column)->type : "text";

      /* These have no order, and the pattern class is for text alone. */
      if (g_regex_match_simple ("^(json|xml|point|line|lseg|box|path|polygon|circle)\\b", type, 0,
                                0)
          || (key->traits != NULL
              && !g_regex_match_simple ("^(text|character varying(\\(\\d+\\))?)$", type, 0, 0)))
        return FALSE;
    }

  return TRUE;
}

/* The lab's data is the extension's schema, quoted. */
static gboolean
open_lab (DbaIndexLab *lab, GError **error)
{
  g_auto (GStrv) schemas = dba_session_fetch_strings (lab->session, &(DbaStatement){ FIND_HYPOPG },
                                                      lab->cancellable, error);

  if (schemas != NULL && schemas[0] != NULL)
    lab->data = dba_sql_quote_name (&dba_dialect_postgres, schemas[0]);

  return schemas != NULL;
}

/* Gives the name that plans will have for it, and its size. */
static GStrv
imagine (DbaIndexLab *lab, const DbaIndexSpec *spec, GError **error)
{
  g_autofree char *index = dba_index_spec_to_sql (spec, FALSE);
  g_autofree char *sql = g_strdup_printf (
      "SELECT pg_catalog.unnest(ARRAY[indexname, %s.hypopg_relation_size(indexrelid)::text]) "
      "FROM %s.hypopg_create_index($1)",
      (char *) lab->data, (char *) lab->data);
  DbaStatement statement = { sql, &(DbaCell){ index, strlen (index), DBA_KIND_TEXT }, 1,
                             lab->query.timeout_ms };

  return dba_session_fetch_strings (lab->session, &statement, lab->cancellable, error);
}

static void
rename_index (DbaPlan *plan, const char *imagined, const char *name)
{
  for (guint i = 0; i < plan->nodes->len; i++)
    {
      DbaPlanNode *node = plan->nodes->pdata[i];

      if (g_strcmp0 (node->index, imagined) == 0)
        {
          g_free (node->index);
          node->index = g_strdup (name);
        }
    }
}

static DbaPlan *
explain_with (DbaIndexLab *lab, GPtrArray *specs, gint64 *size_bytes, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  DbaPlan *plan = NULL;

  for (guint i = 0; i < specs->len; i++)
    {
      g_auto (GStrv) facts = imagine (lab, specs->pdata[i], error);

      if (facts == NULL)
        return NULL;

      g_ptr_array_add (names, g_strdup (facts[0] ?: ""));
      if (i == 0 && g_strv_length (facts) == 2)
        *size_bytes = g_ascii_strtoll (facts[1], NULL, 10);
    }

  plan = dba_planner_explain (lab->engine, lab->session, lab->catalog, &lab->query, FALSE,
                              lab->cancellable, error);
  for (guint i = 0; plan != NULL && i < specs->len; i++)
    rename_index (plan, names->pdata[i], ((DbaIndexSpec *) specs->pdata[i])->name);

  return plan;
}

/* Hypothetical indexes outlive a rollback, and would bend every later plan on this connection. The
 * pool closes a connection whose transaction has ended, which is the last resort. */
static void
forget_all (DbaIndexLab *lab)
{
  g_autofree char *reset = g_strdup_printf ("SELECT %s.hypopg_reset()", (char *) lab->data);

  if (!dba_indexer_run (lab->session, "ROLLBACK TO dbagent_trial", 0, NULL, NULL)
      || !dba_indexer_run (lab->session, reset, 0, NULL, NULL))
    dba_indexer_run (lab->session, "ROLLBACK", 0, NULL, NULL);
}

static DbaPlan *
try_out (DbaIndexLab *lab, GPtrArray *specs, gint64 *size_bytes, GError **error)
{
  const char *method = ((DbaIndexSpec *) specs->pdata[0])->method;
  DbaPlan *plan = NULL;

  *size_bytes = -1;
  if (method != NULL && !g_str_equal (method, "hash") && !g_str_equal (method, "brin"))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                   _ ("HypoPG cannot try a %s index, so its effect is not known."), method);
      return NULL;
    }
  if (!dba_indexer_run (lab->session, "SAVEPOINT dbagent_trial", 0, lab->cancellable, error))
    return NULL;

  plan = explain_with (lab, specs, size_bytes, error);
  forget_all (lab);
  return plan;
}

static gboolean
can_build_online (DbaIndexLab *lab, const DbaTable *table)
{
  g_auto (GStrv) state = dba_indexer_ask (lab->session, RELATION_STATE, table->schema, table->name,
                                          lab->cancellable, NULL);

  return state == NULL || g_strcmp0 (state[0], "partitioned") != 0;
}

static gboolean
build_in_transaction (const DbaIndexBuild *self, DbaSession *session, GError **error)
{
  g_autofree char *limit = g_strdup_printf ("SET LOCAL lock_timeout = %u",
                                            MIN (self->timeout_ms, DBA_INDEX_LOCK_WAIT_MS));

  return dba_indexer_run (session, limit, 0, self->cancellable, error)
         && dba_indexer_run (session, self->sql, G_MAXUINT, self->cancellable, error)
         && dba_session_commit (session, self->cancellable, error);
}

/* CONCURRENTLY refuses a transaction, so its settings must be the session's. A pooler, which gives
 * itself away by a process id of its own, would pass those on to other clients; there the wait for
 * locks, which holds up no writer, ends only by cancelling. */
static gboolean
leave_transaction (const DbaIndexBuild *self, DbaSession *session, GError **error)
{
  PGconn *conn = dba_session_get_native (session);
  g_autofree char *settings =
      g_strdup_printf ("SELECT pg_catalog.set_config('lock_timeout', '%u', false), "
                       "pg_catalog.set_config('standard_conforming_strings', 'on', false) "
                       "WHERE pg_catalog.pg_backend_pid() = %d",
                       MIN (self->timeout_ms, G_MAXINT), PQbackendPID (conn));

  if (!dba_indexer_run (session, settings, 0, self->cancellable, error)
      || !dba_session_commit (session, self->cancellable, error))
    return FALSE;
  if (g_strcmp0 (PQparameterStatus (conn, "standard_conforming_strings"), "on") == 0)
    return TRUE;

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED,
                       _ ("This session reads quotes in a way that cannot be checked"));
  return FALSE;
}

/* It has a connection of its own, as the build's may be what failed, and is not cancelled. */
static gboolean
drop_remains (const DbaIndexBuild *self, const char *drop)
{
  g_autoptr (DbaSession) session =
      dba_connection_begin (self->connection, DBA_SESSION_WRITE, NULL, NULL);
  g_auto (GStrv) state = NULL;

  if (session != NULL)
    state =
        dba_indexer_ask (session, RELATION_STATE, self->spec->schema, self->spec->name, NULL, NULL);
  if (state == NULL)
    return FALSE;

  return g_strcmp0 (state[0], "abandoned") != 0
         || (dba_session_commit (session, NULL, NULL)
             && dba_indexer_run (session, drop, MIN (self->timeout_ms, CLEAN_UP_MS), NULL, NULL));
}

/* A concurrent build that fails leaves an invalid index, which every write still pays for. */
static void
clean_up (const DbaIndexBuild *self, GError **error)
{
  g_autofree char *name =
      dba_sql_quote_table (&dba_dialect_postgres, self->spec->schema, self->spec->name);
  g_autofree char *drop = g_strconcat ("DROP INDEX CONCURRENTLY IF EXISTS ", name, NULL);
  const char *code = dba_error_get_engine_code (*error);

  /* The name was taken at the last moment, so whatever has it is someone else's. */
  if (g_strcmp0 (code, "42P07") == 0 || drop_remains (self, drop))
    return;

  /* The first message is dropped, as it may quote a row. */
  g_clear_error (error);
  g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED,
               _ ("The build did not finish, and the invalid index %s that it left could not be "
                  "removed"),
               name);
  dba_error_set_hint (error, _ ("When the table’s open transactions have ended, run: %s"), drop);
}

static gboolean
check_name_is_free (const DbaIndexBuild *self, DbaSession *session, GError **error)
{
  g_auto (GStrv) state = dba_indexer_ask (session, RELATION_STATE, self->spec->schema,
                                          self->spec->name, self->cancellable, error);

  if (state != NULL && state[0] != NULL)
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("The name “%s” is taken"), self->spec->name);

  return state != NULL && state[0] == NULL;
}

static gboolean
try_to_build (const DbaIndexBuild *self, GError **error)
{
  g_autoptr (DbaSession) session =
      dba_connection_begin (self->connection, DBA_SESSION_WRITE, self->cancellable, error);

  if (session == NULL || !check_name_is_free (self, session, error))
    return FALSE;
  if (!self->online)
    return build_in_transaction (self, session, error);
  if (!leave_transaction (self, session, error))
    return FALSE;
  if (dba_indexer_run (session, self->sql, G_MAXUINT, self->cancellable, error))
    return TRUE;

  g_clear_pointer (&session, dba_session_unref);
  clean_up (self, error);
  return FALSE;
}

/* The server checks the owner and the definition before it reads a row, so those errors are not of
 * the kind that the guard must withhold. */
static gboolean
build (const DbaIndexBuild *self, GError **error)
{
  static const char *const codes[] = { "42501", "42704", "42P17", NULL };

  if (try_to_build (self, error))
    return TRUE;
  if (g_strv_contains (codes, dba_error_get_engine_code (*error) ?: ""))
    (*error)->code = DBA_ERROR_FAILED;

  return FALSE;
}

const DbaIndexer dba_postgres_indexer = {
  .grammar = { &dba_dialect_postgres, "btree hash gin gist spgist brin", "CONCURRENTLY",
               .has_where = TRUE, .has_classes = TRUE, .max_name_bytes = 63 },
  .key_functions = "lower upper md5",
  .pattern_traits = "text_pattern_ops",
  .fit = fit,
  .unusable_sql = "engines/postgres/unusable-indexes.sql",
  .partitions_sql = "engines/postgres/partitions.sql",
  .evidence = DBA_EVIDENCE_HYPOTHETICAL,
  .trial_hint = N_ ("With the extension HypoPG, it could."),
  .open_lab = open_lab,
  .try_out = try_out,
  .close_lab = g_free,
  .can_build_online = can_build_online,
  .build = build,
  .progress_sql = "engines/postgres/index-progress.sql",
  .snapshot_statements =
      (const char *const[]){ "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", NULL },
};
