#include "db/dba-analysis-private.h"

#include <glib/gi18n.h>

/* Walks queries and their FROM clauses. */

static DbaSource *
add_source (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node, GPtrArray *fields)
{
  DbaSource *source = g_new0 (DbaSource, 1);

  source->node = node;
  source->key = dba_trace_fold (analysis->trace, node->alias != NULL ? node->alias : node->name);
  source->fields = dba_trace_rename (analysis->trace, fields, node->columns);
  g_ptr_array_add (level->sources, source);
  return source;
}

static GPtrArray *
new_unknown_fields (DbaTrace *trace)
{
  GPtrArray *fields = dba_trace_new_list (trace);

  dba_trace_add_field (trace, fields, NULL)->floating = TRUE;
  return fields;
}

static gboolean
is_named_like (DbaAnalysis *analysis, const DbaNode *cte, const DbaNode *table)
{
  if (cte->flags & DBA_NODE_UNSURE)
    return dba_trace_fold (analysis->trace, cte->name)
           == dba_trace_fold (analysis->trace, table->name);

  return analysis->engine->dialect->folds_to_lower
             ? g_str_equal (cte->name, table->name)
             : g_ascii_strcasecmp (cte->name, table->name) == 0;
}

/* WITH orders AS (SELECT * FROM orders) is no recursion, and would grow for ever if it were. */
static gboolean
takes_columns_from (const DbaNode *cte, const DbaNode *table)
{
  DbaNode *first = cte->children->pdata[0];
  gboolean has_more_arms = FALSE;
  g_autoptr (GPtrArray) tables = NULL;
  g_autoptr (GPtrArray) stars = NULL;

  while (first->kind == DBA_NODE_QUERY)
    {
      const DbaNode *query = first;

      first = NULL;
      for (guint i = 0; i < query->children->len; i++)
        {
          DbaNode *arm = query->children->pdata[i];

          if (arm->kind != DBA_NODE_QUERY && arm->kind != DBA_NODE_SELECT)
            continue;
          has_more_arms |= first != NULL;
          first = first ?: arm;
        }
      g_return_val_if_fail (first != NULL, FALSE);
    }

  tables = dba_node_collect (first, DBA_NODE_TABLE);
  stars = dba_node_collect_own (first, DBA_NODE_STAR);
  return stars->len > 0 && g_ptr_array_find (tables, table, NULL)
         && !(has_more_arms && cte->columns->len > 0);
}

/* Adds each CTE that @table may mean. Returns: whether the engine is sure to take one of them. */
static gboolean
add_ctes (DbaAnalysis *analysis, DbaLevel *own, const DbaNode *table)
{
  gboolean left_definition = FALSE;

  if (table->schema != NULL || table->flags & DBA_NODE_TARGET)
    return FALSE;

  for (DbaLevel *level = own; level != NULL;
       left_definition |= level->defining, level = level->outer)
    for (guint i = 0; i < level->n_ctes && dba_trace_spend (analysis->trace, 1); i++)
      {
        const DbaCte *cte = &level->ctes[i];
        gboolean same = g_str_equal (cte->node->name, table->name);
        gboolean unsure = (cte->node->flags & DBA_NODE_UNSURE) != 0;

        if (!is_named_like (analysis, cte->node, table)
            || (unsure && i == level->n_settled && takes_columns_from (cte->node, table)))
          continue;

        level->unsettled_used |= i >= level->n_settled;
        level->provisional |= cte->fields == NULL;
        add_source (analysis, own, table, cte->fields ?: new_unknown_fields (analysis->trace));
        if (!unsure)
          return !analysis->engine->analyzer->loses_ctes || (same && !left_definition);
        if (same && i < level->n_settled && !(cte->node->flags & DBA_NODE_OPTIONAL))
          return TRUE;
      }

  return FALSE;
}

/* In GoogleSQL, FROM orders o, o.items gives the elements of an array. */
static void
add_array (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *table)
{
  g_autofree char *written = g_strconcat (table->schema, ".", table->name, NULL);
  g_autofree char **parts = g_strsplit (written, ".", -1);
  g_autoptr (DbaNode) path = dba_node_new (DBA_NODE_COLUMN);
  g_autoptr (GPtrArray) sources =
      dba_trace_find_sources (level, dba_trace_fold (analysis->trace, parts[0]));
  GPtrArray *fields = NULL;

  for (char **part = parts; *part != NULL; part++)
    g_ptr_array_add (path->columns, *part);
  if (sources->len == 0 && !dba_trace_has_column (analysis->trace, level, parts[0]))
    return;

  fields = new_unknown_fields (analysis->trace);
  dba_trace_path (analysis, level, path, fields->pdata[0]);
  add_source (analysis, level, table, fields);
}

static void
add_table (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node)
{
  DbaTrace *trace = analysis->trace;
  guint first = level->sources->len;
  gboolean certain = add_ctes (analysis, level, node);
  DbaRelation *relation = NULL;
  DbaSource *source = NULL;

  if (node->flags & DBA_NODE_PATH)
    add_array (analysis, level, node);
  if (!certain)
    relation = dba_trace_open (analysis, node->schema, node->name,
                               level->sources->len > first || node->flags & DBA_NODE_OPTIONAL);

  level->reordered |= level->sources->len + (relation != NULL) > first + 1;
  if (relation == NULL)
    return;

  source = add_source (analysis, level, node, g_hash_table_lookup (trace->traced, relation));
  source->relation = relation;
  analysis->gives_rows |= !relation->is_system && !relation->is_function;
  if (node->flags & DBA_NODE_TARGET)
    g_ptr_array_add (analysis->targets, relation);

  /* SQLite would take them from the WHERE clause, where values are not followed. */
  if (relation->is_function && !relation->is_system && node->children->len == 0)
    dba_analysis_refuse (&trace->error, _ ("Give them in parentheses after its name."),
                         _ ("%s needs its arguments"), relation->name);
}

/* A function's rows are made from its arguments. Returns: whether that brought anything new. */
static gboolean
trace_arguments (DbaAnalysis *analysis, DbaLevel *level, DbaSource *source)
{
  guint64 before = dba_trace_weigh (source->fields);
  DbaField *arguments = NULL;

  if (source->node->kind != DBA_NODE_FUNCTION && source->node->kind != DBA_NODE_TABLE)
    return FALSE;
  if (source->node->children->len == 0)
    return FALSE;

  arguments = dba_trace_add_field (analysis->trace, NULL, NULL);
  dba_trace_expression (analysis, level, source->node, arguments);
  for (guint i = 0; i < source->fields->len; i++)
    dba_trace_merge (analysis->trace, source->fields->pdata[i], arguments);

  return dba_trace_weigh (source->fields) > before;
}

static GPtrArray *
gather_fields (DbaTrace *trace, DbaLevel *level, guint first_source)
{
  GPtrArray *fields = dba_trace_new_list (trace);

  for (guint i = first_source; i < level->sources->len; i++)
    {
      DbaSource *source = level->sources->pdata[i];

      if (!source->unstarred)
        g_ptr_array_extend (fields, source->fields, NULL, NULL);
    }

  return fields;
}

/* Either side's column may stand for both. */
static void
share_column (DbaAnalysis *analysis, GPtrArray *fields, const char *key)
{
  DbaTrace *trace = analysis->trace;
  DbaField *shared = dba_trace_add_field (trace, NULL, NULL);
  g_autoptr (GPtrArray) members = g_ptr_array_new ();

  for (guint i = 0; i < fields->len && dba_trace_spend (trace, 1); i++)
    {
      DbaField *field = fields->pdata[i];

      if (field->key == key || field->name == NULL)
        g_ptr_array_add (members, field);
    }

  for (guint i = 0; members->len > 1 && i < members->len; i++)
    dba_trace_read (analysis, shared, members->pdata[i]);
  for (guint i = 0; i < members->len; i++)
    dba_trace_merge (trace, members->pdata[i], shared);
}

static void
share_columns (DbaAnalysis *analysis, DbaLevel *level, DbaNode *parent)
{
  DbaTrace *trace = analysis->trace;

  for (guint i = 0; i < parent->children->len; i++)
    {
      DbaNode *node = parent->children->pdata[i];
      GPtrArray *fields = NULL;

      if (node->kind != DBA_NODE_SHARED)
        continue;

      level->reordered = TRUE;
      fields = gather_fields (trace, level, 0);
      for (guint j = 0; j < node->columns->len; j++)
        share_column (analysis, fields, dba_trace_fold (trace, node->columns->pdata[j]));
      for (guint j = 0; node->columns->len == 0 && j < fields->len; j++)
        share_column (analysis, fields, ((DbaField *) fields->pdata[j])->key);
    }
}

static void add_sources (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *parent);

/* A join under an alias of its own, or USING (...) AS name. */
static void
add_merged_source (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node, guint first)
{
  GPtrArray *members = gather_fields (analysis->trace, level, first);
  GPtrArray *fields = dba_trace_new_list (analysis->trace);
  DbaNode plain = *node;
  DbaSource *source = NULL;
  g_autoptr (GPtrArray) no_names = g_ptr_array_new ();

  for (guint i = 0; i < members->len; i++)
    dba_trace_copy_field (analysis->trace, fields, members->pdata[i])->floating |=
        level->reordered || node->kind == DBA_NODE_SHARED;
  for (guint i = first; node->kind == DBA_NODE_GROUP && i < level->sources->len; i++)
    ((DbaSource *) level->sources->pdata[i])->unstarred = TRUE;

  if (node->kind == DBA_NODE_SHARED)
    plain.columns = no_names;
  source = add_source (analysis, level, &plain, fields);
  source->node = node;
  source->unstarred = node->kind == DBA_NODE_SHARED;
}

static void
add_derived (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node)
{
  DbaLevel *sight = node->flags & DBA_NODE_LATERAL ? level : level->outer;

  add_source (analysis, level, node, dba_trace_query (analysis, sight, node->children->pdata[0]));
}

static void
add_sources (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *parent)
{
  for (guint i = 0; i < parent->children->len && analysis->trace->error == NULL; i++)
    {
      const DbaNode *node = parent->children->pdata[i];
      guint first = level->sources->len;

      if (node->kind == DBA_NODE_TABLE)
        add_table (analysis, level, node);
      else if (node->kind == DBA_NODE_DERIVED)
        add_derived (analysis, level, node);
      else if (node->kind == DBA_NODE_FUNCTION)
        add_source (analysis, level, node, new_unknown_fields (analysis->trace));
      else if (node->kind == DBA_NODE_GROUP)
        add_sources (analysis, level, node);

      if (node->alias != NULL && (node->kind == DBA_NODE_GROUP || node->kind == DBA_NODE_SHARED))
        add_merged_source (analysis, level, node, node->kind == DBA_NODE_GROUP ? first : 0);
      else if (level->sources->len > first && !analysis->engine->analyzer->arguments_look_ahead)
        trace_arguments (analysis, level, level->sources->pdata[level->sources->len - 1]);
    }

  for (gboolean again = analysis->engine->analyzer->arguments_look_ahead; again;)
    {
      again = FALSE;
      for (guint i = 0; i < level->sources->len && dba_trace_spend (analysis->trace, 1); i++)
        again |= trace_arguments (analysis, level, level->sources->pdata[i]);
    }

  share_columns (analysis, level, (DbaNode *) parent);
}

static void
add_item (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *item, GPtrArray *fields)
{
  DbaField *field =
      dba_trace_add_field (analysis->trace, NULL, item->flags & DBA_NODE_WIDE ? NULL : item->alias);

  field->floating = (item->flags & DBA_NODE_WIDE) != 0;
  field->guessed = (item->flags & DBA_NODE_GUESSED) != 0;
  dba_trace_expression (analysis, level, item, field);
  g_ptr_array_add (fields, field);
}

static void
trace_filters (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *parent)
{
  for (guint i = 0; i < parent->children->len; i++)
    {
      DbaNode *node = parent->children->pdata[i];

      if (node->kind == DBA_NODE_FILTER || node->kind == DBA_NODE_MENTION)
        dba_trace_expression (analysis, level, node, NULL);
    }
}

static GPtrArray *
trace_select (DbaAnalysis *analysis, DbaLevel *outer, const DbaNode *select)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func (g_free);
  DbaLevel level = { outer, sources, dba_trace_new_list (analysis->trace) };

  add_sources (analysis, &level, select);
  dba_trace_check_pins (analysis, &level, select);

  for (guint i = 0; i < select->children->len; i++)
    {
      const DbaNode *node = select->children->pdata[i];

      if (node->kind == DBA_NODE_ITEM)
        add_item (analysis, &level, node, level.outputs);
      else if (node->kind == DBA_NODE_STAR)
        dba_trace_star (analysis, &level, node, level.outputs);
    }

  trace_filters (analysis, &level, select);
  return level.outputs;
}

static GPtrArray *
trace_cte (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node)
{
  DbaTrace *trace = analysis->trace;
  GPtrArray *body = dba_trace_query (analysis, level, node->children->pdata[0]);
  GPtrArray *fields = dba_trace_rename (trace, body, node->columns);

  /* SEARCH and CYCLE record the rows that they passed. */
  for (guint i = 1; i < node->children->len; i++)
    dba_trace_merge_all (
        trace, dba_trace_add_field (trace, fields, dba_node_get_child (node, i)->alias), body, 0);

  return fields;
}

/* Recursive definitions are traced again until nothing new flows into them. */
static void
trace_ctes (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *query, guint n_ctes)
{
  gboolean changed = TRUE;

  level->defining = level->unsettled_used = TRUE;
  while (changed && level->unsettled_used && analysis->trace->error == NULL)
    {
      changed = level->unsettled_used = level->provisional = FALSE;
      for (level->n_settled = 0; level->n_settled < n_ctes; level->n_settled++)
        {
          DbaCte *cte = &level->ctes[level->n_settled];
          guint64 before = dba_trace_weigh (cte->fields);

          level->n_ctes = query->flags & DBA_NODE_RECURSIVE ? n_ctes : level->n_settled;
          cte->fields = trace_cte (analysis, level, cte->node);
          changed |= dba_trace_weigh (cte->fields) != before;
        }
    }

  level->n_ctes = n_ctes;
  level->defining = FALSE;
}

/* The engine puts the columns of one name together, in an order of its own. */
static void
combine_by_name (GPtrArray *into, GPtrArray *fields)
{
  g_ptr_array_extend (into, fields, NULL, NULL);
  for (guint i = 0; i < into->len; i++)
    ((DbaField *) into->pdata[i])->floating = TRUE;
}

static GPtrArray *
trace_arms (DbaAnalysis *analysis, DbaLevel *outer, const DbaNode *query)
{
  g_autofree DbaCte *ctes = NULL;
  g_autoptr (GPtrArray) aliases = dba_node_collect_own ((DbaNode *) query, DBA_NODE_ALIAS);
  DbaLevel level = { outer, .aliases = aliases };
  guint n_ctes = 0;

  while (n_ctes < query->children->len && dba_node_get_child (query, n_ctes)->kind == DBA_NODE_CTE)
    n_ctes++;
  level.ctes = ctes = g_new0 (DbaCte, n_ctes + 1);
  for (guint i = 0; i < n_ctes; i++)
    ctes[i].node = query->children->pdata[i];
  trace_ctes (analysis, &level, query, n_ctes);

  for (guint i = n_ctes; i < query->children->len; i++)
    {
      DbaNode *node = query->children->pdata[i];
      GPtrArray *outputs = level.outputs;
      g_autoptr (GPtrArray) columns = NULL;

      if (node->kind == DBA_NODE_ALIAS)
        {
          dba_trace_expression (analysis, &level, node, NULL);
          continue;
        }
      if (node->kind == DBA_NODE_FILTER)
        {
          /* MySQL lets (SELECT ...) ORDER BY reach the tables inside. */
          columns = dba_node_collect (node, DBA_NODE_COLUMN);
          if (columns->len > 0)
            dba_trace_read_everything (analysis);
          dba_trace_expression (analysis, &level, node, NULL);
          continue;
        }

      level.outputs = NULL;
      level.outputs = dba_trace_query (analysis, &level, node);
      if (outputs != NULL && node->flags & DBA_NODE_BY_NAME)
        combine_by_name (outputs, level.outputs);
      else if (outputs != NULL)
        dba_trace_combine (analysis->trace, outputs, level.outputs);
      level.outputs = outputs ?: level.outputs;
    }

  return level.outputs != NULL ? level.outputs : dba_trace_new_list (analysis->trace);
}

static GPtrArray *
trace_plan (DbaAnalysis *analysis, const DbaNode *plan)
{
  DbaTrace *trace = analysis->trace;
  GPtrArray *fields = new_unknown_fields (trace);

  dba_trace_query (analysis, NULL, plan->children->pdata[0]);
  if (plan->flags & DBA_NODE_SHOWS_VALUES || trace->calls_routine)
    dba_trace_merge (trace, fields->pdata[0], trace->named);
  else
    analysis->gives_rows = FALSE;

  return fields;
}

static GPtrArray *
trace_report (DbaAnalysis *analysis, const DbaNode *report)
{
  dba_trace_check_listing (analysis, report);
  trace_filters (analysis, NULL, report);
  analysis->gives_rows = FALSE;
  return new_unknown_fields (analysis->trace);
}

static GPtrArray *
blend (DbaTrace *trace, const DbaNode *node, GPtrArray *fields)
{
  GPtrArray *blended = NULL;

  if (!(node->flags & DBA_NODE_BLENDED))
    return fields;

  blended = new_unknown_fields (trace);
  dba_trace_merge_all (trace, blended->pdata[0], fields, 0);
  return blended;
}

/* Never NULL. The caller may change the fields. */
GPtrArray *
dba_trace_query (DbaAnalysis *analysis, DbaLevel *outer, const DbaNode *node)
{
  if (!dba_trace_spend (analysis->trace, 1))
    return dba_trace_new_list (analysis->trace);

  switch (node->kind)
    {
    case DBA_NODE_SELECT:
      return blend (analysis->trace, node, trace_select (analysis, outer, node));

    case DBA_NODE_PLAN:
      return trace_plan (analysis, node);

    case DBA_NODE_REPORT:
      return trace_report (analysis, node);

    default:
      return blend (analysis->trace, node, trace_arms (analysis, outer, node));
    }
}
