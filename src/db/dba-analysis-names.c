#include "db/dba-analysis-private.h"

#include <glib/gi18n.h>
#include <string.h>

/* Finds what the names in an expression stand for. */

#define MAX_DEPTH_IN_ALIASES 500

typedef struct
{
  DbaAnalysis *analysis;
  const DbaNode *node;
  const char *table_key;
  const char *key;
  DbaField *into;
  gboolean made_up; /* it has the form of a name that an engine gives a column */
  gboolean is_text; /* it could be an expression's text */
  gboolean found;
  gboolean doubtful; /* a source that it may be in lacks it */
} Lookup;

static void
note_read (DbaAnalysis *analysis, const DbaField *field)
{
  GHashTableIter iter;
  gpointer origin = NULL;

  if (field->origins == NULL
      || !dba_trace_spend (analysis->trace, g_hash_table_size (field->origins)))
    return;

  g_hash_table_iter_init (&iter, field->origins);
  while (g_hash_table_iter_next (&iter, &origin, NULL))
    g_hash_table_add (analysis->reads, origin);
}

void
dba_trace_read (DbaAnalysis *analysis, DbaField *into, const DbaField *field)
{
  note_read (analysis, field);
  dba_trace_merge (analysis->trace, analysis->trace->named, field);
  dba_trace_merge (analysis->trace, into, field);
}

static void
add_read (DbaAnalysis *analysis, DbaOrigin *origin)
{
  g_hash_table_add (analysis->reads, origin);
  dba_trace_add_origin (analysis->trace->named, origin);
}

void
dba_trace_read_everything (DbaAnalysis *analysis)
{
  for (guint i = 0; i < analysis->relations->len; i++)
    {
      DbaRelation *relation = analysis->relations->pdata[i];

      dba_trace_spend (analysis->trace, relation->origins->len);
      for (guint j = 0; j < relation->origins->len; j++)
        add_read (analysis, relation->origins->pdata[j]);
    }
}

void
dba_trace_read_source (DbaAnalysis *analysis, DbaField *into, const DbaSource *source)
{
  for (guint i = 0; i < source->fields->len && dba_trace_spend (analysis->trace, 1); i++)
    dba_trace_read (analysis, into, source->fields->pdata[i]);
}

/* Every source in sight that is called @key; for NULL, all of them. */
GPtrArray *
dba_trace_find_sources (DbaLevel *level, const char *key)
{
  GPtrArray *found = g_ptr_array_new ();

  for (; level != NULL; level = level->outer)
    for (guint i = 0; level->sources != NULL && i < level->sources->len; i++)
      if (key == NULL || ((DbaSource *) level->sources->pdata[i])->key == key)
        g_ptr_array_add (found, level->sources->pdata[i]);

  return found;
}

static void
search_source (Lookup *self, const DbaSource *source)
{
  gboolean is_derived = source->relation == NULL;
  gboolean is_column = FALSE;

  for (guint i = 0; i < source->fields->len; i++)
    {
      const DbaField *field = source->fields->pdata[i];

      if (field->name == NULL || field->key == self->key || (is_derived && self->made_up)
          || (field->guessed && self->is_text))
        {
          dba_trace_read (self->analysis, self->into, field);
          self->found = TRUE;
          is_column = is_column || g_strcmp0 (field->name, self->node->name) == 0;
        }
    }

  /* On PostgreSQL c is the whole row of c, and c.f is f (c). */
  if (!is_column && self->analysis->engine->analyzer->has_row_values
      && source->key == (self->table_key != NULL ? self->table_key : self->key))
    {
      dba_trace_read_source (self->analysis, self->into, source);
      self->found = self->doubtful = TRUE;
    }
}

static void
search_outputs (Lookup *self, DbaLevel *level)
{
  for (; level != NULL; level = level->outer)
    for (guint i = 0; level->outputs != NULL && i < level->outputs->len; i++)
      {
        const DbaField *field = level->outputs->pdata[i];

        dba_trace_spend (self->analysis->trace, 1);
        if (field->key == self->key || (self->is_text && (field->name == NULL || field->guessed)))
          {
            dba_trace_read (self->analysis, self->into, field);
            self->found = self->found || field->key == self->key;
          }
      }
}

static void
trace_column (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node, DbaField *into)
{
  DbaTrace *trace = analysis->trace;
  Lookup lookup = { analysis, node, dba_trace_fold (trace, node->table),
                    dba_trace_fold (trace, node->name), into };
  g_autoptr (GPtrArray) sources = dba_trace_find_sources (level, lookup.table_key);
  g_autoptr (GPtrArray) everything = NULL;

  /* SQLite calls a second email email:1, and a column named true column1. */
  lookup.made_up = strchr (node->name, ':') != NULL
                   || (g_str_has_prefix (lookup.key, "column") && g_ascii_isdigit (lookup.key[6]));
  lookup.is_text = strpbrk (node->name, " \t\r\n()+-*/%|&^<>=~!'\"`") != NULL;

  for (guint i = 0; i < sources->len; i++)
    if (dba_trace_spend (trace, 1 + ((DbaSource *) sources->pdata[i])->fields->len))
      search_source (&lookup, sources->pdata[i]);
  if (node->table == NULL)
    search_outputs (&lookup, level);

  if (node->function != NULL && (lookup.doubtful || !lookup.found) && trace->error == NULL)
    dba_analysis_refuse_function (node->function, &trace->error);
  if (lookup.found || node->flags & DBA_NODE_OPTIONAL)
    return;

  everything = dba_trace_find_sources (level, NULL);
  for (guint i = 0; i < everything->len; i++)
    dba_trace_read_source (analysis, into, everything->pdata[i]);
}

static void
expand_star (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node, GPtrArray *fields)
{
  DbaLevel own = { .sources = level->sources };
  gboolean bare = node->table == NULL;
  gboolean is_own = bare && analysis->trace->expanding == NULL; /* an alias may be an outer one */
  g_autoptr (GPtrArray) sources =
      dba_trace_find_sources (is_own ? &own : level, dba_trace_fold (analysis->trace, node->table));
  gboolean floating = bare ? level->reordered : sources->len != 1;

  if (!bare && sources->len == 0)
    {
      g_ptr_array_unref (sources);
      sources = dba_trace_find_sources (level, NULL);
    }

  for (guint i = 0; i < sources->len; i++)
    {
      const DbaSource *source = sources->pdata[i];

      for (guint j = 0; j < source->fields->len && dba_trace_spend (analysis->trace, 1); j++)
        {
          const DbaField *field = source->fields->pdata[j];

          if (field->hidden || (bare && source->unstarred))
            continue;
          note_read (analysis, field);
          dba_trace_copy_field (analysis->trace, fields, field)->floating |= floating;
        }
    }
}

/* In s.*, s may be a column with fields of its own. */
static gboolean
names_only_source (DbaTrace *trace, DbaLevel *level, const DbaNode *star)
{
  g_autoptr (GPtrArray) sources =
      dba_trace_find_sources (level, dba_trace_fold (trace, star->table));

  for (guint i = 0; i < star->columns->len; i++)
    if (dba_trace_has_column (trace, level, star->columns->pdata[i]))
      return FALSE;

  return star->table == NULL || sources->len > 0;
}

/* Only a stored column's name is known well enough to be sure that it goes. */
static void
leave_out (DbaLevel *level, GPtrArray *fields, const char *name)
{
  const DbaSource *source = level->sources->len == 1 ? level->sources->pdata[0] : NULL;

  for (guint i = 0; source != NULL && source->relation != NULL && i < fields->len; i++)
    if (g_strcmp0 (((DbaField *) fields->pdata[i])->name, name) == 0)
      {
        g_ptr_array_remove_index (fields, i);
        return;
      }

  for (guint i = 0; i < fields->len; i++)
    ((DbaField *) fields->pdata[i])->floating = TRUE;
}

void
dba_trace_star (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node, GPtrArray *fields)
{
  DbaTrace *trace = analysis->trace;
  GPtrArray *own = NULL;

  if (!(node->flags & DBA_NODE_PATH))
    {
      expand_star (analysis, level, node, fields);
      return;
    }

  trace->has_paths = TRUE;
  own = dba_trace_new_list (trace);
  if (names_only_source (trace, level, node))
    expand_star (analysis, level, node, own);
  else
    {
      dba_trace_add_field (trace, own, NULL)->floating = TRUE;
      dba_trace_path (analysis, level, node, own->pdata[0]);
    }

  for (guint i = 0; i < node->children->len && dba_trace_spend (trace, own->len); i++)
    {
      const DbaNode *option = node->children->pdata[i];

      if (option->kind != DBA_NODE_TEXT)
        dba_trace_expression (analysis, level, option, NULL);
      else if (level->sources != NULL)
        leave_out (level, own, option->name);
    }

  for (guint i = 0; i < own->len; i++)
    dba_trace_aliases (analysis, level, own->pdata[i]);
  g_ptr_array_extend (fields, own, NULL, NULL);
}

static gboolean
is_call_of (const DbaNode *node, const char *names)
{
  return node->kind == DBA_NODE_CALL && !(node->flags & DBA_NODE_USER_DEFINED)
         && dba_word_is_any (node->name, names);
}

/* Under a sum, the test of a CASE only chooses rows, as WHERE does. */
static void
trace_node (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node, DbaField *into,
            gboolean summed)
{
  DbaTrace *trace = analysis->trace;
  GPtrArray *fields = NULL;

  if (!dba_trace_spend (trace, 1))
    return;

  switch (node->kind)
    {
    case DBA_NODE_COLUMN:
      if (node->flags & DBA_NODE_PATH)
        dba_trace_path (analysis, level, node, into);
      else
        trace_column (analysis, level, node, into);
      return;

    case DBA_NODE_STAR:
      fields = dba_trace_new_list (trace);
      dba_trace_star (analysis, level, node, fields);
      dba_trace_merge_all (trace, into, fields, 0);
      return;

    case DBA_NODE_QUERY:
      dba_trace_merge_all (trace, into, dba_trace_query (analysis, level, node), 0);
      return;

    case DBA_NODE_MENTION:
      dba_trace_open (analysis, node->schema, node->name, node->flags & DBA_NODE_OPTIONAL);
      return;

    case DBA_NODE_ROUTINE:
      trace->calls_routine = TRUE;
      dba_trace_merge_all (
          trace, into, dba_trace_definition (analysis, node->name, node->children->pdata[0]), 0);
      return;

    case DBA_NODE_CALL:
      dba_trace_check_listing (analysis, node);
      if (node->flags & DBA_NODE_NAMES_TABLE)
        dba_trace_check_argument (analysis, level, node);
      summed = summed || is_call_of (node, "sum avg total");
      break;

    default:
      break;
    }

  if (node->kind == DBA_NODE_FILTER || (node->kind == DBA_NODE_CONDITION && summed)
      || is_call_of (node, "count"))
    into = NULL;

  /* The text's nesting is limited, but each alias that is followed adds its own. */
  if (++trace->depth > MAX_DEPTH_IN_ALIASES && trace->expanding != NULL)
    dba_analysis_refuse (&trace->error, _ ("Split it into simpler statements."),
                         _ ("Too many aliases build on each other"));
  for (guint i = 0; i < node->children->len; i++)
    trace_node (analysis, level, node->children->pdata[i], into, summed);
  trace->depth--;
}

void
dba_trace_expression (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node, DbaField *into)
{
  trace_node (analysis, level, node, into, FALSE);
}
