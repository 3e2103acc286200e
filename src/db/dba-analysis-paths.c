#include "db/dba-analysis-private.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>
#include <string.h>

/* Finds what a name stands for where a.b may be a table's column or a column's field, a table's
 * name is its whole row, and an alias may hide a column. */

typedef struct
{
  DbaAnalysis *analysis;
  const DbaNode *node;
  char **parts;
  guint n_parts;
  DbaField *into;
  gboolean found;     /* it is known to mean something that was read */
  gboolean is_column; /* and that is a column of just this name, so it calls no function */
  gboolean qualified; /* it begins with just the name of a source that has the column */
} Path;

/* The keys of the columns that an engine may have given this name: DuckDB calls a second email
 * email_1, and ClickHouse calls it c.email. */
static void
add_spellings (DbaTrace *trace, const char *name, GPtrArray *keys)
{
  g_auto (GStrv) segments = g_strsplit (name, ".", 8);

  g_ptr_array_add (keys, (gpointer) dba_trace_fold (trace, name));
  for (char **segment = segments; *segment != NULL; segment++)
    for (char *end = strchr (*segment, '\0'); dba_trace_spend (trace, end - *segment); *end = '\0')
      {
        g_ptr_array_add (keys, (gpointer) dba_trace_fold (trace, *segment));
        while (end > *segment && g_ascii_isdigit (end[-1]))
          end--;
        if (*end == '\0' || end == *segment || strchr ("_:", *--end) == NULL)
          break;
      }
}

GPtrArray *
dba_trace_spell (DbaTrace *self, const char *name)
{
  GPtrArray *keys = g_ptr_array_new ();

  add_spellings (self, name, keys);
  return keys;
}

static GPtrArray *
spell_from (const Path *self, guint first)
{
  GPtrArray *keys = g_ptr_array_new ();

  for (guint i = first; i < self->n_parts; i++)
    add_spellings (self->analysis->trace, self->parts[i], keys);

  return keys;
}

/* The columns of ClickHouse's Nested n are called n.a and n.b. */
gboolean
dba_trace_answers_to (DbaTrace *self, const DbaField *field, GPtrArray *keys)
{
  g_autoptr (GPtrArray) own = NULL;

  if (field->name == NULL || !dba_trace_spend (self, keys->len))
    return FALSE;
  if (strchr (field->name, '.') == NULL)
    return g_ptr_array_find (keys, field->key, NULL);

  own = dba_trace_spell (self, field->name);
  for (guint i = 0; i < own->len; i++)
    if (g_ptr_array_find (keys, own->pdata[i], NULL))
      return TRUE;

  return FALSE;
}

static gboolean
alias_answers_to (DbaTrace *trace, const DbaNode *alias, GPtrArray *keys)
{
  DbaField field = { alias->alias, dba_trace_fold (trace, alias->alias) };

  return dba_trace_answers_to (trace, &field, keys);
}

gboolean
dba_trace_has_alias (DbaTrace *self, DbaLevel *level, const char *name)
{
  g_autoptr (GPtrArray) keys = dba_trace_spell (self, name);

  for (; level != NULL; level = level->outer)
    for (guint i = 0; level->aliases != NULL && i < level->aliases->len; i++)
      if (alias_answers_to (self, level->aliases->pdata[i], keys))
        return TRUE;

  return FALSE;
}

static gboolean
has_field (DbaTrace *trace, GPtrArray *fields, GPtrArray *keys)
{
  for (guint i = 0; fields != NULL && i < fields->len; i++)
    if (dba_trace_answers_to (trace, fields->pdata[i], keys))
      return TRUE;

  return FALSE;
}

gboolean
dba_trace_has_column (DbaTrace *self, DbaLevel *level, const char *name)
{
  g_autoptr (GPtrArray) keys = dba_trace_spell (self, name);
  g_autoptr (GPtrArray) sources = dba_trace_find_sources (level, NULL);

  for (guint i = 0; i < sources->len; i++)
    if (has_field (self, ((DbaSource *) sources->pdata[i])->fields, keys))
      return TRUE;

  return (level != NULL && has_field (self, level->outputs, keys))
         || dba_trace_has_alias (self, level, name);
}

/* An alias is a macro: its names mean whatever they mean where it is used. For NULL @keys, all. */
static gboolean
expand_aliases (DbaAnalysis *analysis, DbaLevel *level, GPtrArray *keys, DbaField *into)
{
  DbaTrace *trace = analysis->trace;
  gboolean found = FALSE;

  for (DbaLevel *owner = level; owner != NULL; owner = owner->outer)
    for (guint i = 0; owner->aliases != NULL && i < owner->aliases->len && trace->error == NULL;
         i++)
      {
        GSList link = { owner->aliases->pdata[i], trace->expanding };

        if ((keys != NULL && !alias_answers_to (trace, link.data, keys))
            || g_slist_find (link.next, link.data) != NULL)
          continue;

        trace->expanding = &link;
        dba_trace_expression (analysis, level, link.data, into);
        trace->expanding = link.next;
        found = TRUE;
      }

  return found;
}

/* A star gives the names of its columns, which aliases may have taken. */
void
dba_trace_aliases (DbaAnalysis *analysis, DbaLevel *level, DbaField *field)
{
  g_autoptr (GPtrArray) keys =
      field->name != NULL ? dba_trace_spell (analysis->trace, field->name) : NULL;

  expand_aliases (analysis, level, keys, field);
}

static gboolean
is_same_name (const Path *self, const char *a, const char *b)
{
  return a != NULL
         && (self->analysis->engine->dialect->folds_to_upper ? strcmp (a, b)
                                                             : g_ascii_strcasecmp (a, b))
                == 0;
}

/* Reads the fields that answer to @keys. Returns: whether one is called just @name. */
static gboolean
search_fields (Path *self, GPtrArray *fields, GPtrArray *keys, const char *name, gboolean nameless)
{
  DbaTrace *trace = self->analysis->trace;
  gboolean exact = FALSE;

  for (guint i = 0; fields != NULL && i < fields->len && dba_trace_spend (trace, 1); i++)
    {
      const DbaField *field = fields->pdata[i];

      if (field->name == NULL ? !nameless : !dba_trace_answers_to (trace, field, keys))
        continue;

      dba_trace_read (self->analysis, self->into, field);
      exact |= is_same_name (self, field->name, name);
      self->found |=
          exact || (field->name == NULL ? field->floating : strchr (field->name, '.') != NULL);
    }

  return exact;
}

/* Takes each part that is the source's name for a qualifier. */
static void
search_qualified (Path *self, const DbaSource *source)
{
  const DbaNode *node = source->node;

  for (guint i = 0; i < self->n_parts && dba_trace_spend (self->analysis->trace, 1); i++)
    {
      g_autoptr (GPtrArray) keys = NULL;
      gboolean is_sure = is_same_name (self, node->alias ?: node->name, self->parts[i])
                         && (i == 0 || (source->relation != NULL && node->alias == NULL));

      if (source->key != dba_trace_fold (self->analysis->trace, self->parts[i]))
        continue;

      if (i + 1 == self->n_parts)
        {
          dba_trace_read_source (self->analysis, self->into, source);
          self->found |= is_sure;
          continue;
        }

      keys = spell_from (self, i + 1);
      if (search_fields (self, source->fields, keys, self->parts[i + 1], TRUE) && is_sure)
        self->qualified = self->is_column = TRUE;
    }
}

static void
search_level (Path *self, DbaLevel *level, gboolean is_own)
{
  gboolean is_bare = self->n_parts == 1;
  g_autoptr (GPtrArray) keys = NULL;

  for (guint i = 0; level->sources != NULL && i < level->sources->len; i++)
    search_qualified (self, level->sources->pdata[i]);

  keys = self->qualified ? dba_trace_spell (self->analysis->trace, self->parts[0])
                         : spell_from (self, 0);
  for (guint i = 0; level->sources != NULL && i < level->sources->len; i++)
    self->is_column |= search_fields (self, ((DbaSource *) level->sources->pdata[i])->fields, keys,
                                      self->parts[0], !self->qualified)
                       && is_bare;

  self->is_column |= search_fields (self, level->outputs, keys, self->parts[0], FALSE) && is_bare
                     && is_own && self->node->flags & DBA_NODE_ORDERS;

  /* COLUMNS () and unnest () make up names, which a later item may use. */
  for (guint i = 0; !self->qualified && level->outputs != NULL && i < level->outputs->len; i++)
    {
      const DbaField *field = level->outputs->pdata[i];

      if (field->name == NULL && field->floating)
        dba_trace_read (self->analysis, self->into, field);
    }
}

/* Names that an engine defines by itself: virtual columns, and subqueries that have no alias. */
static gboolean
is_engines_own (const Path *self, guint index)
{
  static const char *const starts[] = { "_", "SYS_", "OBJECT_", "IDENTITYCOL", "ROWGUIDCOL" };
  const char *name = self->parts[index];

  if (g_ascii_strncasecmp (name, "unnamed_", strlen ("unnamed_")) == 0 || g_str_equal (name, "*"))
    return TRUE;

  for (gsize i = 0; !self->is_column && i < G_N_ELEMENTS (starts); i++)
    if (g_ascii_strncasecmp (name, starts[i], strlen (starts[i])) == 0)
      return TRUE;

  return FALSE;
}

static void
check_is_column (const Path *self, DbaLevel *level)
{
  DbaTrace *trace = self->analysis->trace;

  for (; level != NULL; level = level->outer)
    if (level->provisional)
      return;
  if (self->is_column || trace->error != NULL || trace->expanding != NULL)
    return;

  /* SQLite's own words, untranslated, by which the editor finds the name in the statement. */
  g_set_error (&trace->error, DBA_ERROR, DBA_ERROR_QUERY, "no such column: %s",
               self->node->function);
  dba_error_set_hint (
      &trace->error,
      _ ("Use a column of the tables in FROM. Any other name could call a function."));
}

void
dba_trace_path (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node, DbaField *into)
{
  Path self = { analysis, node, (char **) node->columns->pdata, node->columns->len, into };
  g_autoptr (GPtrArray) keys = spell_from (&self, 0);
  g_autoptr (GPtrArray) everything = NULL;
  gboolean is_known = FALSE;

  analysis->trace->has_paths = TRUE;
  for (DbaLevel *outer = level; outer != NULL; outer = outer->outer)
    search_level (&self, outer, outer == level);
  self.found |= expand_aliases (analysis, level, keys, into);
  if (node->function != NULL)
    check_is_column (&self, level);

  /* Where an alias is used, it may well mean nothing. */
  is_known = self.found || node->flags & DBA_NODE_OPTIONAL || analysis->trace->expanding != NULL;
  for (guint i = 0; i < self.n_parts; i++)
    is_known = is_known && !is_engines_own (&self, i);
  if (is_known)
    return;

  everything = dba_trace_find_sources (level, NULL);
  for (guint i = 0; i < everything->len; i++)
    dba_trace_read_source (analysis, into, everything->pdata[i]);
  if (g_str_equal (self.parts[0], "*"))
    expand_aliases (analysis, level, NULL, into);
}
