/* The server shows its plan only after running a script. Before that, all there is to show is the
 * steps as they are written. */

#include "engines/flux/dba-flux-client.h"

#include "db/dba-plan-build.h"
#include "db/dba-planner.h"
#include "engines/flux/dba-flux-tokens.h"

#define PROFILER                                                                                   \
  "\nimport \"profiler\"\noption profiler.enabledProfilers = [\"query\", \"operator\"]\n"

typedef struct
{
  DbaPlan *plan;
  DbaPlanNode *root;
} Profile;

static DbaPlanNode *
add_step (DbaPlan *plan, const DbaTokens *tokens, guint at)
{
  guint open = dba_flux_find (tokens, at, tokens->length, "(");
  guint close = dba_tokens_skip (tokens, open) - 1;
  g_autofree char *name = dba_tokens_dup_text (tokens, at, open);
  g_autofree char *arguments = dba_tokens_dup_text (tokens, open + 1, close);
  DbaPlanNode *node = dba_plan_add_node (
      plan, g_str_equal (name, "from") ? DBA_PLAN_OTHER_SCAN : DBA_PLAN_OTHER, name);

  if (*arguments != '\0')
    dba_plan_add_detail (node->details, "Arguments", arguments);
  if (g_str_equal (name, "filter") || g_str_equal (name, "range"))
    node->filter = g_steal_pointer (&arguments);
  else if (g_str_equal (name, "from"))
    node->label = dba_flux_dup_name (tokens, open + 3);

  return node;
}

static void
outline (DbaPlan *plan, DbaPlanNode *root, const DbaTokens *tokens)
{
  for (guint i = 0; i < tokens->length; i++)
    {
      gboolean is_piped = dba_flux_match (tokens, i - 2, "| > NAME");
      DbaPlanNode *last = NULL;

      if (!is_piped && !(dba_flux_match (tokens, i, "from (") && dba_flux_is_reference (tokens, i)))
        continue;

      for (;; i += 2)
        {
          DbaPlanNode *step = add_step (plan, tokens, i);

          if (last != NULL)
            dba_plan_node_adopt (step, last);
          last = step;
          i = dba_tokens_skip (tokens, dba_flux_find (tokens, i, tokens->length, "("));
          if (!dba_flux_match (tokens, i, "| > NAME"))
            break;
        }

      dba_plan_node_adopt (root, last);
      i--;
    }
}

static double
get_ms (DbaFluxReader *row, const char *name)
{
  return g_ascii_strtod (dba_flux_reader_get (row, name), NULL) / 1e6;
}

static void
read_totals (Profile *self, DbaFluxReader *row)
{
  static const char *const figures[] = { "MaxAllocated", "influxdb/scanned-values",
                                         "influxdb/scanned-bytes" };

  self->plan->execution_ms = get_ms (row, "TotalDuration");
  self->plan->planning_ms = get_ms (row, "CompileDuration") + get_ms (row, "PlanDuration");
  g_free (self->plan->raw);
  self->plan->raw = g_utf8_make_valid (dba_flux_reader_get (row, "flux/query-plan"), -1);
  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      g_autofree char *figure = g_utf8_make_valid (dba_flux_reader_get (row, figures[i]), -1);

      if (*figure != '\0')
        dba_plan_add_detail (self->plan->details, figures[i], figure);
    }
}

static void
read_row (DbaFluxReader *row, gpointer data)
{
  Profile *self = data;
  g_autofree char *label = NULL;
  DbaPlanNode *node = NULL;

  if (!g_str_equal (dba_flux_reader_get (row, "result"), "_profiler"))
    self->plan->rows++;
  else if (g_str_equal (dba_flux_reader_get (row, "_measurement"), "profiler/query"))
    read_totals (self, row);
  else
    {
      label = g_utf8_make_valid (dba_flux_reader_get (row, "Label"), -1);
      node = dba_plan_add_node (self->plan, DBA_PLAN_OTHER, label);
      node->loops = g_ascii_strtod (dba_flux_reader_get (row, "Count"), NULL);
      node->total_ms = node->self_ms = get_ms (row, "DurationSum");
      dba_plan_node_adopt (self->root, node);
    }
}

static gboolean
profile (Profile *self, DbaSession *session, const DbaStatement *statement, const DbaTokens *tokens,
         GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) script = g_string_new (statement->sql);
  DbaStatement profiled = *statement;
  guint first = 0;

  while (dba_flux_match (tokens, first, "import TEXT"))
    first += 2;

  g_string_insert (script,
                   first < tokens->length ? dba_tokens_get (tokens, first)->start - tokens->sql : 0,
                   PROFILER);
  profiled.sql = script->str;
  self->plan->rows = 0;
  if (!dba_flux_ask (session, &profiled, read_row, self, cancellable, error))
    return FALSE;

  self->plan->analyzed = TRUE;
  self->root->loops = 1;
  self->root->rows = self->plan->rows;
  self->root->total_ms = self->root->self_ms = self->plan->execution_ms;
  for (guint i = 0; i < self->root->children->len; i++)
    self->root->self_ms =
        MAX (self->root->self_ms - ((DbaPlanNode *) self->root->children->pdata[i])->self_ms, 0);

  return TRUE;
}

static DbaPlan *
explain (DbaSession *session, const DbaStatement *statement, gboolean analyze,
         GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (&dba_dialect_flux, statement->sql);
  g_autoptr (DbaPlan) plan = dba_plan_new ("flux");
  Profile self = { plan, dba_plan_add_node (plan, DBA_PLAN_OTHER,
                                            analyze ? "Script" : "Script, as written") };

  if (analyze ? !profile (&self, session, statement, tokens, cancellable, error)
              : !dba_flux_compile (session, statement, cancellable, error))
    return NULL;
  if (!analyze)
    outline (plan, self.root, tokens);

  return dba_plan_arrange (plan, error) ? g_steal_pointer (&plan) : NULL;
}

const DbaPlanner dba_flux_planner = { .explain = explain };
