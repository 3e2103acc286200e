#include "agent/dba-gathering.h"

#include "agent/dba-briefing.h"
#include "agent/dba-mentions.h"
#include "agent/dba-transcript.h"
#include "agent/dba-wording.h"
#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-catalog-queries.h"
#include "db/dba-named-tables.h"
#include "guard/dba-guard-plan.h"
#include "knowledge/dba-dictionary.h"

#include <glib/gi18n.h>

#define MAX_DESCRIBED_TABLES 50
#define MAX_SHOWN_TABLES 3 /* with examples or samples */
#define SAMPLE_ROWS 3
#define SAMPLE_TIMEOUT_MS 2000
#define MAX_PLAN_BYTES 20000

#define PLAN_PARTS (DBA_COMPONENT_PLAN | DBA_COMPONENT_METRICS | DBA_COMPONENT_TIPS)
#define TABLE_PARTS                                                                                \
  (DBA_COMPONENT_DOCUMENTATION | DBA_COMPONENT_EXAMPLES | DBA_COMPONENT_SCHEMA                     \
   | DBA_COMPONENT_SAMPLES)

typedef struct
{
  GPtrArray *history;
  guint first; /* the turn's question */
  const DbaRoute *route;
  const DbaWording *wording;
  GCancellable *cancellable;
  DbaParts *parts;
  GStrvBuilder *warnings;
  DbaComponents wanted;
  DbaGuard *guard;
  gboolean needs_approval;
} Gathering;

static const DbaToolResult *
get_success (const Gathering *self, guint index)
{
  const DbaToolResult *result = ((DbaStep *) self->history->pdata[index])->result;

  return result != NULL && result->error_code == NULL ? result : NULL;
}

/* The turn's newest result with rows: those of @sql, unless that is NULL. */
static const DbaToolResult *
find_rows (const Gathering *self, const char *sql)
{
  for (guint i = self->history->len; i-- > self->first;)
    {
      const DbaToolResult *result = get_success (self, i);

      if (result != NULL && result->rows != NULL && (!sql || g_strcmp0 (result->sql, sql) == 0))
        return result;
    }

  return NULL;
}

static void G_GNUC_PRINTF (2, 3) warn (const Gathering *self, const char *format, ...)
{
  g_autofree char *warning = NULL;
  va_list arguments;

  va_start (arguments, format);
  warning = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  if (!g_cancellable_is_cancelled (self->cancellable))
    g_strv_builder_add (self->warnings, warning);
}

static char *
dup_last_explained (const Gathering *self)
{
  for (guint i = self->history->len; i-- > self->first;)
    {
      const DbaToolResult *result = get_success (self, i);

      if (result != NULL && result->sql != NULL && dba_json_get_object (result->data, "plan"))
        return g_strdup (result->sql);
    }

  return NULL;
}

/* A question on speed is about the statement that it quotes, and one for a statement about the one
 * that was written, whatever else was run on the way. */
static char *
choose_sql (const Gathering *self, const char *answer)
{
  const DbaToolResult *rows = find_rows (self, NULL);
  const char *quoted = self->wording->sql;
  g_autofree char *written = dba_mentions_find_fenced_sql (answer);

  if (written != NULL && dba_briefing_wants_statement (self->route))
    return g_steal_pointer (&written);
  if (quoted != NULL && self->route->intent->subject & DBA_COMPONENT_PLAN)
    return g_strdup (quoted);
  if (rows != NULL)
    return g_strdup (rows->sql);
  if (!self->route->chosen && self->route->guidance == NULL)
    return NULL;

  return g_steal_pointer (&written) ?: g_strdup (quoted) ?: dup_last_explained (self);
}

static DbaGuard *
choose_guard (const Gathering *self, GPtrArray *guards)
{
  const DbaToolResult *used = find_rows (self, NULL);

  for (guint i = self->history->len; used == NULL && i-- > self->first;)
    used = get_success (self, i);

  return dba_route_find_guard (used != NULL ? used->database : self->route->database, guards);
}

/* One that the model has had made already. */
static DbaPlan *
find_plan (const Gathering *self)
{
  for (guint i = self->history->len; i-- > self->first;)
    {
      const DbaToolResult *result = get_success (self, i);
      JsonObject *plan = result != NULL ? dba_json_get_object (result->data, "plan") : NULL;

      if (plan != NULL && g_strcmp0 (result->sql, self->parts->sql) == 0)
        return dba_plan_from_json (plan, NULL);
    }

  return NULL;
}

static DbaPlan *
explain (const Gathering *self, gboolean analyze, GError **error)
{
  DbaGuardRequest request = { self->parts->sql, .timeout_ms = self->route->role->timeout_ms };
  g_autoptr (DbaExplanation) explanation =
      dba_guard_explain (self->guard, &request, analyze, self->cancellable, error);

  return explanation != NULL ? dba_plan_ref (explanation->plan) : NULL;
}

/* Measuring runs the statement. A guess is no licence for that, nor is a request to check it. */
static gboolean
may_measure (const DbaRoute *route)
{
  if (g_strcmp0 (route->guidance, "validation") == 0)
    return FALSE;

  return route->role_source == DBA_ROLE_EXPLICIT ? route->role->measures : route->chosen;
}

static DbaPlan *
obtain_plan (const Gathering *self)
{
  const DbaRoute *route = self->route;
  gboolean measures = may_measure (route);
  g_autoptr (DbaPlan) known = find_plan (self);
  g_autoptr (GError) unmeasured = NULL;
  g_autoptr (GError) error = NULL;
  DbaPlan *plan = NULL;

  if (known != NULL && (known->analyzed || !measures || self->needs_approval))
    return g_steal_pointer (&known);
  if (self->needs_approval)
    {
      if (route->chosen)
        warn (self, _ ("There is no plan, because each query on this connection needs approval."));
      return NULL;
    }
  if (measures && (plan = explain (self, TRUE, &unmeasured)) != NULL)
    return plan;

  plan = g_steal_pointer (&known) ?: explain (self, FALSE, &error);
  if (plan != NULL && unmeasured != NULL)
    warn (self, _ ("The plan is only an estimate: %s"), unmeasured->message);
  else if (plan == NULL && route->chosen)
    warn (self, _ ("There is no plan: %s"), error->message);

  return plan;
}

static void
set_metric (JsonObject *metrics, const char *name, double value)
{
  if (isfinite (value))
    json_object_set_double_member (metrics, name, round (value * 1000) / 1000);
}

static JsonObject *
measure (const DbaPlan *plan, const DbaToolResult *result)
{
  JsonObject *metrics = json_object_new ();
  guint n_scans = 0;

  if (result != NULL)
    {
      set_metric (metrics, "execution_time_ms", dba_result_get_elapsed_us (result->rows) / 1000.0);
      set_metric (metrics, "row_count", dba_result_get_n_rows (result->rows));
    }
  if (plan == NULL)
    return metrics;

  for (guint i = 0; i < plan->nodes->len; i++)
    n_scans += ((DbaPlanNode *) plan->nodes->pdata[i])->kind == DBA_PLAN_FULL_SCAN;

  /* A measured plan is of the whole statement, which the data limit may have cut short above. */
  set_metric (metrics, "execution_time_ms", plan->execution_ms);
  set_metric (metrics, "row_count", plan->rows);
  set_metric (metrics, "planning_time_ms", plan->planning_ms);
  set_metric (metrics, "estimated_rows", dba_plan_get_root (plan)->estimated_rows);
  set_metric (metrics, "estimated_cost", dba_plan_get_root (plan)->total_cost);
  set_metric (metrics, "pages_touched", dba_plan_get_root (plan)->buffers);
  set_metric (metrics, "full_scans", n_scans);

  return metrics;
}

static void
gather_plan (const Gathering *self)
{
  const DbaToolResult *result = find_rows (self, self->parts->sql);
  gboolean timing_will_do = result != NULL && (self->wanted & PLAN_PARTS) == DBA_COMPONENT_METRICS;
  g_autoptr (DbaPlan) plan = timing_will_do ? NULL : obtain_plan (self);
  g_autoptr (GStrvBuilder) tips = g_strv_builder_new ();

  if (self->wanted & DBA_COMPONENT_METRICS && (plan != NULL || result != NULL))
    self->parts->metrics = measure (plan, result);
  if (plan == NULL)
    return;

  for (guint i = 0; i < plan->findings->len; i++)
    g_strv_builder_add (tips, g_array_index (plan->findings, DbaPlanFinding, i).message);
  if (self->wanted & DBA_COMPONENT_TIPS)
    self->parts->tips = g_strv_builder_end (tips);
  if (self->wanted & DBA_COMPONENT_PLAN)
    self->parts->plan = g_strchomp (dba_plan_to_text (plan, MAX_PLAN_BYTES));
}

/* The turn's call of @tool at @index, or NULL if that step is something else. */
static const DbaToolResult *
get_call (const Gathering *self, guint index, const char *tool)
{
  const DbaStep *step = self->history->pdata[index];

  return g_strcmp0 (step->message->tool_name, tool) == 0 ? step->result : NULL;
}

static void
add_summarized_table (JsonObject *summary, DbaCatalog *catalog, GPtrArray *tables)
{
  const char *name = dba_json_get_string (summary, "name");
  const DbaTable *table =
      name ? dba_catalog_get_table (catalog, dba_json_get_string (summary, "schema"), name) : NULL;

  if (table != NULL && !g_ptr_array_find (tables, table, NULL))
    g_ptr_array_add (tables, (gpointer) table);
}

static void
add_described_tables (const Gathering *self, DbaCatalog *catalog, GPtrArray *tables)
{
  for (guint i = self->first; i < self->history->len; i++)
    if (get_success (self, i) != NULL)
      add_summarized_table (get_success (self, i)->data, catalog, tables);
}

static void
add_found_tables (const Gathering *self, DbaCatalog *catalog, GPtrArray *tables)
{
  for (guint i = self->first; i < self->history->len; i++)
    {
      const DbaToolResult *search = get_call (self, i, "search_tables");
      JsonArray *hits = search != NULL ? dba_json_get_array (search->data, "tables") : NULL;

      for (guint k = 0; k < dba_json_array_get_length (hits); k++)
        add_summarized_table (dba_json_array_get_object (hits, k), catalog, tables);
    }
}

/* A question on the schema that names no table is about all, unless one was looked for in vain. */
static gboolean
is_about_all (const Gathering *self)
{
  const DbaRoute *route = self->route;

  for (guint i = self->first; i < self->history->len; i++)
    if (get_call (self, i, "describe_table") != NULL || get_call (self, i, "search_tables") != NULL)
      return FALSE;

  return g_strcmp0 (route->guidance, "schema") == 0 || g_strcmp0 (route->guidance, "examples") == 0
         || (route->chosen && !(route->components & ~TABLE_PARTS));
}

/* Those of the schemas that the question names, or else all. */
static void
add_schema_tables (const Gathering *self, DbaCatalog *catalog, GPtrArray *tables)
{
  const char *schema = NULL;
  gboolean is_named = FALSE;

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      DbaTable *table = catalog->tables->pdata[i];

      if (g_strcmp0 (schema, table->schema) != 0)
        is_named = dba_mentions_has_schema (self->wording->words, schema = table->schema);
      if (is_named)
        g_ptr_array_add (tables, table);
    }

  if (tables->len == 0)
    g_ptr_array_extend (tables, catalog->tables, NULL, NULL);
}

static GPtrArray *
choose_tables (const Gathering *self, DbaCatalog *catalog)
{
  GPtrArray *tables = g_ptr_array_new ();

  if (self->parts->sql != NULL)
    dba_named_tables_add_from (tables, catalog, self->parts->sql);
  if (tables->len == 0)
    add_described_tables (self, catalog, tables);
  if (tables->len == 0)
    dba_mentions_add_named_tables (tables, catalog, self->wording->words, NULL);
  if (tables->len == 0)
    add_found_tables (self, catalog, tables);
  if (tables->len == 0 && is_about_all (self))
    add_schema_tables (self, catalog, tables);

  if (tables->len > MAX_DESCRIBED_TABLES)
    {
      warn (self,
            ngettext ("Only the first %d of %'u table are described. The data dictionary has all.",
                      "Only the first %d of %'u tables are described. The data dictionary has all.",
                      tables->len),
            MAX_DESCRIBED_TABLES, tables->len);
      g_ptr_array_set_size (tables, MAX_DESCRIBED_TABLES);
    }

  return tables;
}

static GStrv
list_examples (DbaCatalog *catalog, GPtrArray *tables)
{
  g_autoptr (GStrvBuilder) examples = g_strv_builder_new ();

  for (guint i = 0; i < MIN (tables->len, MAX_SHOWN_TABLES); i++)
    {
      g_auto (GStrv) some = dba_dictionary_dup_examples (catalog, tables->pdata[i]);

      g_strv_builder_addv (examples, (const char **) some);
    }

  return g_strv_builder_end (examples);
}

static void
take_sample (const Gathering *self, DbaCatalog *catalog, const DbaTable *table)
{
  g_autofree char *name = dba_catalog_dup_table_name (catalog, table);
  g_autofree char *sql = dba_catalog_dup_rows_query (catalog, table, NULL, SAMPLE_ROWS);
  DbaGuardRequest request = { sql, .data_limit = SAMPLE_ROWS, .timeout_ms = SAMPLE_TIMEOUT_MS,
                              .is_unasked = TRUE };
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaReading) reading =
      dba_guard_read (self->guard, &request, self->cancellable, &error);

  if (reading != NULL)
    dba_parts_add_sample (self->parts, g_steal_pointer (&name), g_object_ref (reading->rows));
  else
    warn (self, _ ("There are no sample rows of %s: %s"), name, error->message);
}

/* A view may have to do all of its work for its first row. */
static void
gather_samples (const Gathering *self, DbaCatalog *catalog, GPtrArray *tables)
{
  if (!dba_route_may_execute (self->route))
    warn (self, _ ("There are no sample rows, because this role reads none."));
  else if (self->needs_approval)
    warn (self,
          _ ("There are no sample rows, because each query on this connection needs approval."));
  else
    for (guint i = 0; i < MIN (tables->len, MAX_SHOWN_TABLES); i++)
      if (((DbaTable *) tables->pdata[i])->kind != DBA_TABLE_VIEW)
        take_sample (self, catalog, tables->pdata[i]);
}

static void
gather_tables (const Gathering *self)
{
  g_autoptr (DbaCatalog) catalog =
      dba_guard_load_catalog (self->guard, FALSE, self->cancellable, NULL);
  g_autoptr (GPtrArray) tables = catalog != NULL ? choose_tables (self, catalog) : NULL;

  if (tables == NULL || tables->len == 0)
    return;

  if (self->wanted & DBA_COMPONENT_DOCUMENTATION)
    self->parts->documentation = dba_dictionary_dup_documentation (self->guard, catalog, tables);
  if (self->wanted & DBA_COMPONENT_SCHEMA)
    self->parts->schema_context = g_strchomp (dba_dictionary_dup_context (catalog, tables));
  if (self->wanted & DBA_COMPONENT_EXAMPLES)
    self->parts->examples = list_examples (catalog, tables);
  if (self->wanted & DBA_COMPONENT_SAMPLES)
    gather_samples (self, catalog, tables);
}

DbaParts *
dba_gathering_run (GPtrArray *history, const char *answer, const DbaRoute *route, GPtrArray *guards,
                   GCancellable *cancellable)
{
  guint first = dba_transcript_find_turn (history);
  g_autoptr (DbaWording) wording =
      dba_wording_new (((DbaStep *) history->pdata[first])->message->text);
  g_autoptr (GStrvBuilder) warnings = g_strv_builder_new ();
  Gathering self = { history, first, route, wording, cancellable, dba_parts_new (), warnings };
  const DbaToolResult *rows = find_rows (&self, NULL);
  g_autoptr (DbaPolicy) policy = NULL;

  self.parts->sql = choose_sql (&self, answer);
  if (guards->len == 0)
    return self.parts;

  /* Rows that were combined are of no database that could explain their statement. */
  if (guards->len > 1 && rows != NULL
      && g_strcmp0 (dba_guard_get_name (dba_route_find_guard (rows->database, guards)),
                    rows->database)
             != 0)
    {
      self.parts->database = g_strdup (rows->database);
      return self.parts;
    }

  self.wanted = dba_route_get_given (route);
  self.guard = choose_guard (&self, guards);
  policy = dba_guard_dup_policy (self.guard);
  self.needs_approval = policy->approve_reads;
  self.parts->database = g_strdup (dba_guard_get_name (self.guard));

  /* The tables' parts come from the catalog; a plan takes the server's time. */
  if (self.parts->sql != NULL && dba_route_get_unfolded (route) & PLAN_PARTS)
    gather_plan (&self);
  if (self.wanted & TABLE_PARTS)
    gather_tables (&self);
  self.parts->warnings = g_strv_builder_end (warnings);

  return self.parts;
}
