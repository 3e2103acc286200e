#include "db/dba-analysis-private.h"

#include "base/dba-error.h"
#include "base/dba-excerpt.h"

#include <glib/gi18n.h>
#include <string.h>

static void
free_field (gpointer data)
{
  DbaField *field = data;

  g_clear_pointer (&field->origins, g_hash_table_unref);
  g_free (field);
}

DbaAnalysis *
dba_analysis_new (const DbaEngine *engine, DbaIntent intent)
{
  DbaAnalysis *self = g_new0 (DbaAnalysis, 1);
  DbaTrace *trace = g_new0 (DbaTrace, 1);

  self->engine = engine;
  self->intent = intent;
  self->relations = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_relation_free);
  self->expected = g_ptr_array_new_with_free_func (g_free);
  self->answers =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev);
  self->targets = g_ptr_array_new ();
  self->reads = g_hash_table_new (NULL, NULL);
  self->trace = trace;

  trace->strings = g_string_chunk_new (1024);
  trace->all_fields = g_ptr_array_new_with_free_func (free_field);
  trace->all_lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  trace->by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  trace->traced = g_hash_table_new (NULL, NULL);
  trace->strays = dba_trace_add_field (trace, NULL, NULL);
  trace->named = dba_trace_add_field (trace, NULL, NULL);
  trace->outputs = dba_trace_new_list (trace);
  return self;
}

void
dba_analysis_free (DbaAnalysis *self)
{
  DbaTrace *trace = self->trace;

  g_clear_error (&trace->error);
  g_string_chunk_free (trace->strings);
  g_ptr_array_unref (trace->all_fields);
  g_ptr_array_unref (trace->all_lists);
  g_hash_table_unref (trace->by_name);
  g_hash_table_unref (trace->traced);
  g_free (trace);

  if (self->notes != NULL)
    self->free_notes (self->notes);
  g_free (self->default_schema);
  g_free (self->cost);
  g_ptr_array_unref (self->expected);
  g_hash_table_unref (self->answers);
  g_ptr_array_unref (self->relations);
  g_ptr_array_unref (self->targets);
  g_hash_table_unref (self->reads);
  g_free (self);
}

static gboolean
check_parameters (const DbaTokens *tokens, GError **error)
{
  for (guint i = 0; i < tokens->length; i++)
    {
      const DbaToken *token = dba_tokens_get (tokens, i);

      /* a[1 :n] is a slice on PostgreSQL, whose parser judges for itself. */
      if (token->kind == DBA_TOKEN_PARAMETER
          && (*token->start != ':' || tokens->dialect->sigil_parameters))
        {
          g_autofree char *name = dba_tokens_dup_text (tokens, i, i + 1);
          g_autofree char *shown = dba_excerpt (name, DBA_EXCERPT_NAME);

          return dba_analysis_refuse (error, _ ("Write the value into the statement."),
                                      _ ("The parameter %s has no value"), shown);
        }
    }

  return TRUE;
}

static gboolean
check_targets (DbaAnalysis *self, GError **error)
{
  for (guint i = 0; i < self->targets->len; i++)
    {
      DbaRelation *target = self->targets->pdata[i];

      if (target->is_system)
        return dba_analysis_refuse (error, _ ("Write only to the database's own tables."),
                                    _ ("“%s” is a system table"), target->name);
    }

  /* A violated constraint quotes the row. */
  if (self->intent == DBA_INTENT_WRITE)
    dba_trace_read_everything (self);

  return TRUE;
}

static gboolean
analyze (DbaAnalysis *self, const DbaTokens *tokens, GError **error)
{
  const DbaAnalyzer *analyzer = self->engine->analyzer;
  gboolean traces = self->intent != DBA_INTENT_OWN_READ;
  g_autoptr (DbaNode) root = NULL;

  if (traces && !self->has_values && !check_parameters (tokens, error))
    return FALSE;

  root = analyzer->parse (self, tokens, error);
  if (root == NULL)
    return FALSE;

  if (traces)
    self->trace->outputs = dba_trace_query (self, NULL, root);
  if (self->trace->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&self->trace->error));
      return FALSE;
    }

  return check_targets (self, error)
         && (analyzer->confirm == NULL || analyzer->confirm (self, tokens, error));
}

gboolean
dba_analysis_run (DbaAnalysis *self, DbaSession *session, const DbaTokens *tokens,
                  GCancellable *cancellable, GError **error)
{
  gboolean allowed = FALSE;

  self->session = session;
  self->cancellable = cancellable;
  allowed = analyze (self, tokens, error);
  self->session = NULL;
  self->cancellable = NULL;

  /* From here on only results are matched, which must not run out of budget. */
  self->trace->work = 0;
  return allowed;
}

static void
add_all (GHashTable *into, GHashTable *origins)
{
  GHashTableIter iter;
  gpointer origin = NULL;

  if (origins == NULL)
    return;

  g_hash_table_iter_init (&iter, origins);
  while (g_hash_table_iter_next (&iter, &origin, NULL))
    g_hash_table_add (into, origin);
}

/* Among the fields [@from, @to), whose order is unknown, a result's column is found by its name. */
static void
add_by_name (DbaTrace *trace, GHashTable *into, guint from, guint to, const char *name)
{
  const char *key = dba_trace_fold (trace, name);
  g_autoptr (GPtrArray) keys = dba_trace_spell (trace, name);
  gboolean known = FALSE;

  for (guint i = from; i < to; i++)
    known = known || ((DbaField *) trace->outputs->pdata[i])->key == key;
  if (strchr (name, ':') != NULL || (g_str_has_prefix (key, "column") && g_ascii_isdigit (key[6])))
    known = FALSE;

  for (guint i = from; i < to; i++)
    {
      const DbaField *field = trace->outputs->pdata[i];

      if (!known || field->key == key || field->name == NULL || field->guessed
          || (trace->has_paths && dba_trace_answers_to (trace, field, keys)))
        add_all (into, field->origins);
    }
}

GHashTable *
dba_analysis_dup_placed_origins (DbaAnalysis *self, const char *name, guint n_columns, guint index)
{
  GPtrArray *outputs = self->trace->outputs;
  GHashTable *origins = g_hash_table_new (NULL, NULL);
  guint n_first = dba_trace_count_placed (outputs);
  guint n_last = 0;

  while (n_first + n_last < outputs->len
         && !((DbaField *) outputs->pdata[outputs->len - 1 - n_last])->floating)
    n_last++;

  add_all (origins, self->trace->strays->origins);
  if (n_first == outputs->len ? n_columns != n_first : n_columns < n_first + n_last)
    add_all (origins, self->reads);
  else if (index < n_first)
    add_all (origins, ((DbaField *) outputs->pdata[index])->origins);
  else if (index >= n_columns - n_last)
    add_all (origins, ((DbaField *) outputs->pdata[outputs->len - (n_columns - index)])->origins);
  else
    add_by_name (self->trace, origins, n_first, outputs->len - n_last, name);

  return origins;
}

GHashTable *
dba_analysis_dup_origins (DbaAnalysis *self, const DbaColumn *columns, guint n_columns, guint index)
{
  GHashTable *origins = NULL;

  if (self->engine->analyzer->trace_column == NULL)
    return dba_analysis_dup_placed_origins (self, columns[index].name, n_columns, index);

  origins = g_hash_table_new (NULL, NULL);
  add_all (origins, self->trace->strays->origins);
  self->engine->analyzer->trace_column (self, columns[index].name, origins);
  return origins;
}

GHashTable *
dba_analysis_dup_named_origins (DbaAnalysis *self, const char *name)
{
  GHashTable *origins = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->trace->outputs->len; i++)
    {
      const DbaField *field = self->trace->outputs->pdata[i];

      if (g_strcmp0 (field->name, name) == 0)
        add_all (origins, field->origins);
    }

  return origins;
}

GHashTable *
dba_analysis_dup_all_origins (DbaAnalysis *self)
{
  GHashTable *origins = g_hash_table_new (NULL, NULL);

  add_all (origins, self->trace->strays->origins);
  for (guint i = 0; i < self->trace->outputs->len; i++)
    add_all (origins, ((DbaField *) self->trace->outputs->pdata[i])->origins);

  return origins;
}

void
dba_analysis_add_stray (DbaAnalysis *self, DbaOrigin *origin)
{
  dba_trace_add_origin (self->trace->strays, origin);
  g_hash_table_add (self->reads, origin);
}
