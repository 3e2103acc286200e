/* Health reports. The checks are our own SQL, so it is their rows that the guard judges. */

#include "guard/dba-guard-health.h"

#include "db/dba-doctor.h"
#include "db/dba-engine-parts.h"
#include "guard/dba-passage.h"
#include "sql/dba-mentions.h"

#include <glib/gi18n.h>

typedef struct
{
  const DbaDialect *dialect;
  DbaCatalog *scoped;  /* NULL without a scope */
  GHashTable *allowed; /* the bare names of its tables, in lower case */
  GHashTable *barred;  /* those of all other tables */
} Sieve;

static gboolean
may_name_cb (const char *schema, const char *table, gpointer sieve)
{
  return dba_catalog_get_table (((Sieve *) sieve)->scoped, schema, table) != NULL;
}

static gboolean
lists (GHashTable *names, const char *name)
{
  g_autofree char *lower = g_utf8_strdown (name, -1);

  return g_hash_table_contains (names, lower);
}

/* Wherever it stands, unless a schema before it makes it a table in scope. */
static gboolean
is_barred_name (Sieve *sieve, GArray *tokens, guint index)
{
  const DbaToken *token = &g_array_index (tokens, DbaToken, index);
  g_autofree char *name = dba_token_dup_name (token, sieve->dialect);
  g_autofree char *schema = NULL;

  if (!lists (sieve->barred, name))
    return FALSE;
  if (index < 2 || !dba_token_is (token - 1, ".") || !dba_token_is_name (token - 2))
    return TRUE;

  schema = dba_token_dup_name (token - 2, sieve->dialect);
  return !may_name_cb (schema, name, sieve);
}

/* Another session's statement cannot be analysed as the agent's are: it may be cut short, and its
 * names were found by another search path. So it passes only if it plainly stays in scope. */
static gboolean
stays_in_scope (Sieve *sieve, const char *sql)
{
  g_autoptr (GArray) tokens = dba_lexer_tokenize (sieve->dialect, sql, -1);
  g_autoptr (GPtrArray) mentions = dba_sql_list_mentions (sieve->dialect, tokens);

  for (guint i = 0; i < tokens->len; i++)
    if (dba_token_is_name (&g_array_index (tokens, DbaToken, i))
        && is_barred_name (sieve, tokens, i))
      return FALSE;

  for (guint i = 0; i < mentions->len; i++)
    {
      const DbaMention *mention = mentions->pdata[i];

      if (mention->schema != NULL ? !may_name_cb (mention->schema, mention->name, sieve)
                                  : !lists (sieve->allowed, mention->name))
        return FALSE;
    }

  return mentions->len > 0;
}

static char *
dup_statement_cb (const char *sql, gpointer data)
{
  Sieve *sieve = data;

  if (sieve->scoped != NULL && !stays_in_scope (sieve, sql))
    return NULL;

  return dba_sql_redact_literals (sieve->dialect, sql);
}

static void
sort_names (Sieve *sieve, DbaCatalog *whole)
{
  for (guint i = 0; i < whole->tables->len; i++)
    {
      const DbaTable *table = whole->tables->pdata[i];

      g_hash_table_add (may_name_cb (table->schema, table->name, sieve) ? sieve->allowed
                                                                        : sieve->barred,
                        g_utf8_strdown (table->name, -1));
    }
}

/* A report is one entry in the log, and one approval. */
static DbaPassage *
new_passage (DbaGuard *self, DbaIntent intent, gboolean deep, GCancellable *cancellable)
{
  const DbaDoctor *doctor = dba_guard_get_engine (self)->doctor;
  g_autoptr (GString) sql = g_string_new ("-- Health checks:");

  for (const DbaCheck *check = doctor != NULL ? doctor->checks : NULL;
       check != NULL && check->id != NULL; check++)
    if (deep || !check->is_deep)
      g_string_append_printf (sql, "%s %s", check > doctor->checks ? "," : "", check->id);

  return dba_passage_new (self, intent, sql->str, cancellable);
}

static DbaHealthReport *
examine (DbaPassage *passage, const DbaHealthOptions *options, const DbaHealthCensor *censor,
         GError **error)
{
  const DbaEngine *engine = dba_guard_get_engine (passage->guard);
  DbaHealthOptions timed = *options;

  if (!dba_engine_require (engine, engine->doctor != NULL, _ ("A health report"), error))
    return NULL;

  timed.timeout_ms = passage->policy->timeout_ms ?: options->timeout_ms;
  dba_passage_log_start (passage, NULL);

  return dba_health_examine (dba_guard_get_connection (passage->guard), &timed, censor,
                             passage->cancellable, error);
}

static DbaHealthReport *
examine_for_model (DbaPassage *passage, const DbaHealthOptions *options, GError **error)
{
  DbaConnection *connection = dba_guard_get_connection (passage->guard);
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (passage->guard);
  g_autoptr (GHashTable) allowed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) barred = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (DbaCatalog) scoped = NULL;
  g_autoptr (DbaCatalog) whole = NULL;
  Sieve sieve = { dba_connection_get_engine (connection)->dialect, NULL, allowed, barred };
  DbaHealthCensor censor = { NULL, dup_statement_cb, &sieve };

  if (dba_scope_is_set (policy))
    {
      scoped = dba_guard_load_catalog (passage->guard, FALSE, passage->cancellable, error);
      if (scoped != NULL)
        whole = dba_connection_load_catalog (connection, FALSE, passage->cancellable, error);
      if (whole == NULL)
        return NULL;

      sieve.scoped = scoped;
      sort_names (&sieve, whole);
      censor.may_name = may_name_cb;
    }

  return examine (passage, options, &censor, error);
}

static gboolean
admit (DbaPassage *passage, const DbaApprover *approver, GError **error)
{
  g_autoptr (DbaApproval) approval = NULL;

  if (!passage->policy->approve_reads)
    return TRUE;

  approval =
      dba_approval_new (DBA_APPROVAL_READ, dba_guard_get_name (passage->guard), passage->sql);
  if (!dba_passage_ask (passage, approver, approval, NULL, error))
    return FALSE;

  dba_passage_log (passage, DBA_AUDIT_APPROVED, -1, NULL, NULL);
  return TRUE;
}

DbaHealthReport *
dba_guard_check_health (DbaGuard *self, const DbaHealthOptions *options,
                        const DbaApprover *approver, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaPassage) passage = new_passage (self, DBA_INTENT_READ, options->deep, cancellable);
  DbaHealthReport *report = NULL;
  GError *failure = NULL;

  if (admit (passage, approver, &failure))
    report = examine_for_model (passage, options, &failure);

  if (report == NULL)
    dba_passage_fail (passage, failure, error);

  return report;
}

DbaHealthReport *
dba_guard_check_own_health (DbaGuard *self, const DbaHealthOptions *options,
                            GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaPassage) passage =
      new_passage (self, DBA_INTENT_OWN_READ, options->deep, cancellable);
  GError *failure = NULL;
  DbaHealthReport *report = examine (passage, options, NULL, &failure);

  if (report == NULL)
    dba_passage_fail (passage, failure, error);

  return report;
}
