#include "engines/flux/dba-flux-flow.h"

#include "db/dba-analyzer.h"
#include "engines/flux/dba-flux-tokens.h"

#include <glib/gi18n.h>

typedef struct
{
  DbaFluxFlow *flow;
  const DbaTokens *tokens;
  GHashTable *defined;
  GHashTable *plain_pivots; /* their places */
} Walker;

static GHashTable *
set_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static void
source_free (DbaFluxSource *self)
{
  g_free (self->bucket);
  g_clear_pointer (&self->measurements, g_ptr_array_unref);
  g_clear_pointer (&self->fields, g_ptr_array_unref);
  g_ptr_array_unref (self->tables);
  g_free (self);
}

void
dba_flux_flow_free (DbaFluxFlow *self)
{
  g_ptr_array_unref (self->sources);
  g_hash_table_unref (self->moves);
  g_free (self);
}

static gboolean
is_named (Walker *self, guint at, const char *name)
{
  g_autofree char *own = dba_flux_dup_name (self->tokens, at);

  return g_strcmp0 (own, name) == 0;
}

static gboolean
is_in (Walker *self, guint at, GHashTable *names)
{
  g_autofree char *name = dba_flux_dup_name (self->tokens, at);

  return name != NULL && g_hash_table_contains (names, name);
}

/* The values of which @column must have one for the condition in [@from, @to) to hold of @row; or
 * NULL if that is not plain. */
static GPtrArray *
find_values (Walker *self, guint from, guint to, const char *row, const char *column)
{
  const DbaTokens *tokens = self->tokens;
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func (g_free);
  const char *joint = dba_flux_find (tokens, from, to, "or") < to ? "or" : "and";
  char *value = NULL;

  if (dba_flux_find (tokens, from, to, "if") < to || dba_flux_find (tokens, from, to, ",") < to)
    return NULL;
  if (dba_flux_match (tokens, from, "(") && dba_tokens_skip (tokens, from) == to)
    return find_values (self, from + 1, to - 1, row, column);

  if (dba_flux_find (tokens, from, to, joint) == to)
    {
      if (dba_flux_match (tokens, from,
                          to - from == 5 ? "NAME . NAME == TEXT" : "NAME [ TEXT ] == TEXT")
          && to - from <= 6 && is_named (self, from, row) && is_named (self, from + 2, column)
          && (value = dba_flux_dup_name (tokens, to - 1)) != NULL)
        g_ptr_array_add (values, value);
      return values->len > 0 ? g_steal_pointer (&values) : NULL;
    }

  for (guint end = 0; from < to; from = end + 1)
    {
      GPtrArray *part =
          find_values (self, from, end = dba_flux_find (tokens, from, to, joint), row, column);

      if ((part != NULL) == g_str_equal (joint, "and"))
        return part;
      if (part != NULL)
        g_ptr_array_extend_and_steal (values, part);
    }

  return values->len > 0 ? g_steal_pointer (&values) : NULL;
}

/* @at is the word filter. */
static void
narrow (Walker *self, DbaFluxSource *source, guint at)
{
  guint close = dba_tokens_skip (self->tokens, at + 1) - 1;
  g_autofree char *row = dba_flux_dup_name (self->tokens, at + 5);

  if (!dba_flux_match (self->tokens, at, "filter ( fn : ( NAME ) = >"))
    return;

  close -= dba_flux_match (self->tokens, close - 1, ",");
  source->measurements =
      source->measurements ?: find_values (self, at + 9, close, row, "_measurement");
  source->fields = source->fields ?: find_values (self, at + 9, close, row, "_field");
}

/* These arguments have a function take its times from any column, or put them into one. */
static gboolean
names_times (Walker *self, guint at)
{
  return is_named (self, at, "timeSrc") || is_named (self, at, "timeDst")
         || is_named (self, at, "timeColumn");
}

/* Whether the call at @at leaves every value in its column. A filter's function only chooses. */
static gboolean
keeps_columns (Walker *self, guint at)
{
  const DbaTokens *tokens = self->tokens;

  if (!g_str_equal (dba_flux_classify (tokens, at), "keep columns")
      || is_in (self, at, self->defined))
    return FALSE;
  if (!dba_flux_match (tokens, at, "aggregateWindow"))
    return TRUE;

  for (guint i = at + 2; i < dba_tokens_skip (tokens, at + 1); i++)
    if (names_times (self, i)
        || (is_named (self, i, "fn")
            && !(dba_flux_match (tokens, i + 1, ":") && dba_tokens_are (tokens, i + 3, ", )")
                 && keeps_columns (self, i + 2))))
      return FALSE;

  return TRUE;
}

static gboolean
pivots_by_field (Walker *self, guint at)
{
  guint close = dba_tokens_skip (self->tokens, at + 1) - 1;
  guint key = dba_flux_find (self->tokens, at + 2, close, "columnKey : [ \"_field\" ]");
  guint value = dba_flux_find (self->tokens, at + 2, close, "valueColumn : \"_value\"");

  return dba_flux_match (self->tokens, at, "pivot (") && key < close && value < close
         && dba_tokens_are (self->tokens, key + 5, ", )")
         && dba_tokens_are (self->tokens, value + 3, ", )");
}

/* Follows the pipeline of the from() at @at for as long as its columns are the stored ones. */
static void
add_source (Walker *self, guint at)
{
  const DbaTokens *tokens = self->tokens;
  DbaFluxSource *source = g_new0 (DbaFluxSource, 1);
  gboolean is_leading = TRUE;

  source->bucket = dba_flux_dup_name (tokens, at + 4);
  source->tables = g_ptr_array_new ();
  g_ptr_array_add (self->flow->sources, source);

  for (at = dba_tokens_skip (tokens, at + 1) + 2;
       dba_flux_match (tokens, at - 2, "| > NAME (") && keeps_columns (self, at);
       at = dba_tokens_skip (tokens, at + 1) + 2)
    {
      is_leading &= dba_flux_match (tokens, at, "range") || dba_flux_match (tokens, at, "filter");
      if (is_leading)
        narrow (self, source, at);
    }

  if (dba_flux_match (tokens, at - 2, "| >")
      && (pivots_by_field (self, at) || dba_flux_match (tokens, at, "schema . fieldsAsCols ( )")))
    g_hash_table_add (self->plain_pivots, GUINT_TO_POINTER (at));
}

/* Takes @target, which is made from any column that [@from, @to) names. */
static void
add_move (Walker *self, char *target, guint from, guint to)
{
  GHashTable *origins = NULL;

  self->flow->moves_any |= target == NULL;
  if (target == NULL)
    return;

  if ((origins = g_hash_table_lookup (self->flow->moves, target)) == NULL)
    g_hash_table_insert (self->flow->moves, g_strdup (target), origins = set_new ());
  g_free (target);

  for (guint i = from; i < to; i++)
    if (dba_flux_match (self->tokens, i, "TEXT") || dba_flux_match (self->tokens, i - 1, ". NAME")
        || dba_flux_match (self->tokens, i, "NAME :"))
      {
        char *name = dba_flux_dup_name (self->tokens, i);

        self->flow->moves_any |= name == NULL;
        if (name != NULL)
          g_hash_table_add (origins, name);
      }
}

/* Whether a row is used as a whole in [@from, @to), and not by naming one of its columns. */
static gboolean
passes_row (Walker *self, guint from, guint to, GHashTable *rows)
{
  for (guint i = from; i < to; i++)
    if (dba_flux_is_reference (self->tokens, i) && is_in (self, i, rows)
        && !dba_flux_match (self->tokens, i + 1, ".")
        && !dba_flux_match (self->tokens, i + 1, "[ TEXT ]"))
      return TRUE;

  return FALSE;
}

/* map() and reduce(), if their function is just (r) => ({r with a: …, b: …}). */
static gboolean
read_record (Walker *self, guint from, guint to)
{
  const DbaTokens *tokens = self->tokens;
  g_autoptr (GHashTable) rows = set_new ();
  guint open = dba_flux_find (tokens, from, to, "fn : (") + 2;
  guint body = dba_tokens_skip (tokens, open) + 2;
  guint close = dba_tokens_skip (tokens, body + 1) - 1;

  if (open > to || !dba_flux_match (tokens, body - 2, "= > ( {")
      || !dba_flux_match (tokens, close, "} )") || !dba_tokens_are (tokens, close + 2, ", )"))
    return FALSE;

  for (guint i = open; i < body; i++)
    if (dba_flux_match (tokens, i, "NAME"))
      g_hash_table_add (rows, dba_flux_dup_name (tokens, i));

  for (guint key = body + (dba_flux_match (tokens, body + 2, "NAME with") ? 4 : 2), end = 0;
       key < close; key = end + 1)
    {
      end = dba_flux_find (tokens, key, close, ",");
      if (!dba_flux_match (tokens, key + 1, ":") || passes_row (self, key + 2, end, rows))
        return FALSE;
      add_move (self, dba_flux_dup_name (tokens, key), key + 2, end);
    }

  return TRUE;
}

/* rename() and its like, if the names are written out. Each may then be made from any other. */
static gboolean
read_names (Walker *self, guint from, guint to, gboolean fills_value)
{
  for (guint i = from; i < to; i++)
    if (dba_flux_match (self->tokens, i, "TEXT") || dba_flux_match (self->tokens, i, "NAME :"))
      add_move (self, dba_flux_dup_name (self->tokens, i), from, to);
    else if (!dba_tokens_are (self->tokens, i, ": , { }"))
      return FALSE;

  if (fills_value)
    add_move (self, g_strdup ("_value"), from, to);
  return TRUE;
}

static void
read_moves (Walker *self, guint at)
{
  const char *class = dba_flux_classify (self->tokens, at);
  gboolean is_call = dba_flux_match (self->tokens, at + 1, "(");
  guint close = dba_tokens_skip (self->tokens, at + 1) - 1;

  if (g_str_equal (class, "make records"))
    self->flow->moves_any |= !is_call || !read_record (self, at + 2, close);
  else if (g_str_equal (class, "name columns") || g_str_equal (class, "fill _value"))
    self->flow->moves_any |= !is_call || !read_names (self, at + 2, close, *class == 'f');
  else if (g_str_equal (class, "mix columns"))
    self->flow->moves_any = TRUE;
}

DbaFluxFlow *
dba_flux_flow_new (const DbaTokens *tokens, GHashTable *defined, GError **error)
{
  g_autoptr (DbaFluxFlow) flow = g_new0 (DbaFluxFlow, 1);
  g_autoptr (GHashTable) plain_pivots = g_hash_table_new (NULL, NULL);
  Walker self = { flow, tokens, defined, plain_pivots };

  flow->sources = g_ptr_array_new_with_free_func ((GDestroyNotify) source_free);
  flow->moves =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_hash_table_unref);

  for (guint i = 0; i < tokens->length; i++)
    if (names_times (&self, i))
      flow->moves_any = TRUE;
    else if (!dba_flux_is_reference (tokens, i))
      continue;
    else if (dba_flux_match (tokens, i, "from"))
      add_source (&self, i);
    else if (!dba_flux_match (tokens, i, "pivot") && !dba_flux_match (tokens, i, "schema"))
      read_moves (&self, i);
    else if (!g_hash_table_contains (plain_pivots, GUINT_TO_POINTER (i)))
      {
        dba_analysis_refuse (error,
                             _ ("Pivot in the pipeline that begins with from(), before any map(), "
                                "with columnKey: [\"_field\"] and valueColumn: \"_value\"."),
                             _ ("This pivot could make values into the names of columns"));
        return NULL;
      }

  return g_steal_pointer (&flow);
}
