#include "db/dba-analysis-private.h"

#include "sql/dba-parser.h"

#include <glib/gi18n.h>
#include <string.h>

/* System catalogs tell of every table, so under a scope a read of one must be pinned to names in
 * it. An analyzer's list gives each readable catalog under a heading of ROLE=COLUMN words:
 *
 *   table=   holds a table's name        schema=  holds its schema's
 *   id=      identifies a thing; pinned by 'name'::regclass, or a join to a pinned catalog
 *   secret=  may quote data, and is always masked
 *
 * "argument" marks a catalog that takes the table's name as an argument, and "schemas" one that
 * lists only schemas. */

static const char *
get_heading (DbaAnalysis *analysis, const DbaRelation *relation)
{
  g_autofree char *name = g_strconcat (relation->schema, ".", relation->name, NULL);

  return dba_analysis_look_up (analysis->engine->analyzer->catalogs, name);
}

static gboolean
has_role (const char *heading, const char *role, const char *column)
{
  g_autofree char *word = column != NULL ? g_strconcat (role, "=", column, NULL) : g_strdup (role);

  return dba_word_is_any (word, heading);
}

gboolean
dba_trace_admit_catalog (DbaAnalysis *analysis, DbaRelation *relation)
{
  const char *heading = get_heading (analysis, relation);

  if (heading == NULL)
    return dba_analysis_refuse (
        &analysis->trace->error,
        _ ("Read the tables themselves, or the catalogs of their structure."),
        _ ("The system table “%s” may hold values or secrets, and is not "
           "allowed"),
        relation->name);

  for (guint i = 0; i < relation->origins->len; i++)
    {
      DbaOrigin *origin = relation->origins->pdata[i];

      origin->secret = has_role (heading, "secret", origin->name);
    }

  return TRUE;
}

static void
refuse_unpinned (DbaAnalysis *analysis, const char *name)
{
  if (analysis->trace->error == NULL)
    dba_analysis_refuse (&analysis->trace->error,
                         _ ("Pin it to tables in scope with a top-level AND term, such as "
                            "table_name = 'orders', or describe the table instead."),
                         _ ("“%s” could tell of tables that are out of scope"), name);
}

void
dba_trace_check_listing (DbaAnalysis *analysis, const DbaNode *node)
{
  if (analysis->in_scope != NULL && node->flags & DBA_NODE_LISTS_ALL)
    refuse_unpinned (analysis, node->name);
}

static gboolean
is_catalog (const DbaSource *source)
{
  return source->relation != NULL && source->relation->is_system;
}

/* The catalog of this level that a column is certainly in, or NULL. */
static DbaSource *
find_owner (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *column)
{
  const char *table_key = dba_trace_fold (analysis->trace, column->table);
  const char *key = dba_trace_fold (analysis->trace, column->name);
  DbaSource *owner = NULL;

  for (guint i = 0; level != NULL && level->sources != NULL && i < level->sources->len; i++)
    {
      DbaSource *source = level->sources->pdata[i];

      for (guint j = 0; j < source->fields->len && dba_trace_spend (analysis->trace, 1); j++)
        {
          const DbaField *field = source->fields->pdata[j];

          if ((table_key != NULL && source->key != table_key)
              || (field->key != key && field->name != NULL))
            continue;
          if (owner != NULL)
            return NULL;
          owner = source;
        }
    }

  /* Keys are loose and names can be swapped, either of which could point the pin elsewhere. */
  if (owner == NULL || !is_catalog (owner)
      || dba_trace_has_alias (analysis->trace, level, column->name) || owner->node->columns->len > 0
      || dba_relation_get_origin (owner->relation, column->name) == NULL)
    return NULL;
  if (column->table != NULL
      && g_strcmp0 (column->table,
                    owner->node->alias != NULL ? owner->node->alias : owner->node->name)
             != 0)
    return NULL;

  return owner;
}

static const DbaNode *
unwrap (const DbaNode *node)
{
  while (node != NULL && node->kind == DBA_NODE_EXPRESSION && node->children->len == 1)
    node = node->children->pdata[0];

  return node;
}

static void
open_written_name (DbaAnalysis *analysis, const DbaNode *call, const char *written)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (analysis->engine->dialect, written);
  g_autoptr (DbaNode) table = dba_node_new (DBA_NODE_MENTION);

  if (call->kind == DBA_NODE_TABLE)
    dba_trace_open (analysis, NULL, written, FALSE);
  else if (dba_parse_table_name (tokens, 0, table) == tokens->length && table->name != NULL
           && strpbrk (written, "-/;'") == NULL)
    dba_trace_open (analysis, table->schema, table->name, FALSE);
  else
    refuse_unpinned (analysis, call->name);
}

void
dba_trace_check_argument (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *call)
{
  const DbaNode *argument = unwrap (dba_node_get_child (call, 0));

  if (analysis->in_scope == NULL)
    return;

  if (argument != NULL && argument->kind == DBA_NODE_TEXT)
    open_written_name (analysis, call, argument->name);
  else if (argument == NULL
           || !((argument->kind == DBA_NODE_CALL && argument->flags & DBA_NODE_NAMES_TABLE)
                || (argument->kind == DBA_NODE_COLUMN && find_owner (analysis, level, argument))))
    refuse_unpinned (analysis, call->name);
}

typedef struct
{
  DbaAnalysis *analysis;
  DbaLevel *level;
  const DbaNode *select;
  GHashTable *pinned; /* of DbaSource */
} Pins;

/* The next pin, from *@index on, of a column that has @role in @source. */
static const DbaNode *
next_pin (Pins *self, DbaSource *source, const char *role, guint *index)
{
  const char *heading = get_heading (self->analysis, source->relation);

  while (*index < self->select->children->len)
    {
      const DbaNode *pin = self->select->children->pdata[(*index)++];
      const DbaNode *column = dba_node_get_child (pin, 0);

      if (pin->kind == DBA_NODE_PIN && has_role (heading, role, column->name)
          && find_owner (self->analysis, self->level, column) == source)
        return pin;
    }

  return NULL;
}

/* The names that a column with @role is held to, or NULL. */
static GPtrArray *
dup_pinned_names (Pins *self, DbaSource *source, const char *role)
{
  const DbaNode *pin = NULL;

  for (guint index = 0; (pin = next_pin (self, source, role, &index)) != NULL;)
    {
      g_autoptr (GPtrArray) names = g_ptr_array_new ();

      for (guint i = 1; i < pin->children->len; i++)
        {
          const DbaNode *value = pin->children->pdata[i];

          if (value->kind == DBA_NODE_TEXT)
            g_ptr_array_add (names, value->name);
          else if (value->kind == DBA_NODE_CURRENT_SCHEMA && self->analysis->default_schema != NULL)
            g_ptr_array_add (names, self->analysis->default_schema);
        }

      if (names->len == pin->children->len - 1)
        return g_steal_pointer (&names);
    }

  return NULL;
}

static gboolean
is_linked (Pins *self, DbaSource *source, const char *role)
{
  const DbaNode *pin = NULL;

  for (guint index = 0; (pin = next_pin (self, source, role, &index)) != NULL;)
    {
      guint n_good = 0;

      /* A call that names a table has its argument checked where the condition is traced. */
      for (guint i = 1; i < pin->children->len; i++)
        {
          const DbaNode *value = pin->children->pdata[i];

          n_good += value->kind == DBA_NODE_COLUMN ? g_hash_table_contains (
                        self->pinned, find_owner (self->analysis, self->level, value))
                                                   : (value->flags & DBA_NODE_NAMES_TABLE) != 0;
        }

      if (n_good == pin->children->len - 1)
        return TRUE;
    }

  return FALSE;
}

static gboolean
lists_name (GPtrArray *names, const char *name)
{
  for (guint i = 0; i < names->len; i++)
    if (g_ascii_strcasecmp (names->pdata[i], name) == 0)
      return TRUE;

  return FALSE;
}

/* Opens every table that a row with this name could be about, which refuses any out of scope. */
static void
open_namesakes (DbaAnalysis *analysis, GPtrArray *schemas, const char *name)
{
  const char *sql = analysis->engine->analyzer->namesakes_sql;
  g_autoptr (GPtrArray) rows = NULL;
  gboolean opened = FALSE;

  if (sql != NULL && dba_trace_spend (analysis->trace, 10000))
    rows = dba_analysis_ask (analysis, &analysis->trace->error, sql, name, NULL);

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      char **row = rows->pdata[i];

      if (schemas == NULL || lists_name (schemas, row[0]))
        opened = dba_trace_open (analysis, row[0], row[1], FALSE) != NULL;
    }

  if (!opened)
    dba_trace_open (analysis, schemas != NULL ? schemas->pdata[0] : NULL, name, FALSE);
}

static gboolean
are_schemas_in_scope (DbaAnalysis *analysis, GPtrArray *schemas)
{
  for (guint i = 0; i < schemas->len; i++)
    if (!analysis->in_scope (schemas->pdata[i], NULL, FALSE, analysis->scope_data))
      return FALSE;

  return TRUE;
}

static gboolean
is_pinned_by_names (Pins *self, DbaSource *source)
{
  const char *heading = get_heading (self->analysis, source->relation);
  g_autoptr (GPtrArray) schemas = dup_pinned_names (self, source, "schema");
  g_autoptr (GPtrArray) tables = dup_pinned_names (self, source, "table");

  if (has_role (heading, "argument", NULL))
    {
      dba_trace_check_argument (self->analysis, self->level, source->node);
      return TRUE;
    }
  if (schemas != NULL
      && (has_role (heading, "schemas", NULL) || are_schemas_in_scope (self->analysis, schemas)))
    return TRUE;

  for (guint i = 0; tables != NULL && i < tables->len; i++)
    open_namesakes (self->analysis, schemas, tables->pdata[i]);

  return tables != NULL;
}

void
dba_trace_check_pins (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *select)
{
  g_autoptr (GHashTable) pinned = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) loose = g_ptr_array_new ();
  Pins self = { analysis, level, select, pinned };

  for (guint i = 0; analysis->in_scope != NULL && i < level->sources->len; i++)
    {
      DbaSource *source = level->sources->pdata[i];

      if (!is_catalog (source) || analysis->trace->error != NULL)
        continue;
      if (!is_pinned_by_names (&self, source))
        g_ptr_array_add (loose, source);
      else if (!has_role (get_heading (analysis, source->relation), "schemas", NULL))
        g_hash_table_add (pinned, source);
    }

  for (guint i = 0; i < loose->len && dba_trace_spend (analysis->trace, select->children->len);)
    {
      DbaSource *source = loose->pdata[i++];

      if (is_linked (&self, source, "table") || is_linked (&self, source, "id"))
        {
          g_hash_table_add (pinned, source);
          g_ptr_array_remove (loose, source);
          i = 0;
        }
    }

  if (loose->len > 0)
    refuse_unpinned (analysis, ((DbaSource *) loose->pdata[0])->relation->name);
}
