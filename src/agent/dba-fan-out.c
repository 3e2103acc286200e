/* Take one row of what is summed, within one group. Equalities spread its values to the columns of
 * other tables, and a table whose key is reached has one row. A table that is reached by a foreign
 * key, and never by a key of its own, can have many: each of them repeats the row. */

#include "agent/dba-fan-out.h"

#include "knowledge/dba-joins.h"
#include "knowledge/dba-name-words.h"
#include "sql/dba-select-shape.h"
#include "sql/dba-words.h"

#define MAX_SOURCES 64
#define BIT(source) (G_GUINT64_CONSTANT (1) << (source))

typedef struct
{
  int source;       /* -1 for a constant */
  const char *name; /* as the catalog spells it; NULL where it has no such column */
} Column;

typedef struct
{
  Column sides[2];
} Equality;

typedef struct
{
  DbaCatalog *catalog;
  const DbaTokens *tokens;
  DbaJoins **joins; /* found when they are first needed */
  DbaSelectShape *shape;
  const DbaTable *tables[MAX_SOURCES]; /* NULL where the source is not in the catalog */
  GArray *equalities;
  guint64 excused; /* sources that may well give one row, whatever their keys */
} Select;

/* What one summed row decides. */
typedef struct
{
  guint64 single; /* sources */
  GArray *columns;
} Fixed;

static const DbaJoinedSource *
get_source (Select *self, guint index)
{
  return &g_array_index (self->shape->sources, DbaJoinedSource, index);
}

static char *
dup_name (Select *self, guint at)
{
  const DbaToken *token = dba_tokens_get (self->tokens, at);

  return dba_token_is_name (token) ? dba_token_dup_name (token, self->tokens->dialect)
                                   : g_strdup ("");
}

static const char *
find_name (const DbaTable *table, const char *name)
{
  const DbaTableColumn *column = table != NULL ? dba_table_get_column (table, name) : NULL;

  return column != NULL ? column->name : NULL;
}

/* Reads the column, if any, that begins at *@at, and moves past it or else past one token. */
static Column
read_column (Select *self, guint *at)
{
  guint first = *at, last = *at;
  g_autofree char *qualifier = NULL;
  g_autofree char *name = NULL;
  Column found = { -1 };

  while (dba_tokens_are (self->tokens, last + 1, "."))
    last += 2;
  *at = last + 1;
  if (!dba_token_is_name (dba_tokens_get (self->tokens, last))
      || dba_tokens_are (self->tokens, last + 1, "(")
      || dba_tokens_are (self->tokens, first - 1, "AS ::"))
    return found;

  name = dup_name (self, last);
  qualifier = last > first ? dup_name (self, last - 2) : NULL;
  for (guint i = 0; i < self->shape->sources->len; i++)
    {
      g_autofree char *label = dup_name (self, get_source (self, i)->label);
      const char *known = find_name (self->tables[i], name);

      if (qualifier != NULL ? g_ascii_strcasecmp (qualifier, label) == 0 : known != NULL)
        return (Column){ i, known };
      if (qualifier == NULL && self->tables[i] == NULL
          && dba_words_is_name (self->tokens->tokens, last))
        found.source = i;
    }

  return found;
}

/* The sources whose columns are in @range. @last gets the last of the columns. */
static guint64
find_sources (Select *self, DbaTokenRange range, Column *last)
{
  guint64 sources = 0;

  *last = (Column){ -1 };
  for (guint at = range.from; at < range.to;)
    {
      Column column = read_column (self, &at);

      if (column.source >= 0)
        {
          sources |= BIT (column.source);
          *last = column;
        }
    }

  return sources;
}

static gboolean
holds (Select *self, DbaTokenRange range, const char *words)
{
  for (guint at = range.from; at < range.to; at++)
    if (dba_tokens_are (self->tokens, at, words))
      return TRUE;

  return FALSE;
}

static gboolean
is_one (guint64 sources)
{
  return sources != 0 && (sources & (sources - 1)) == 0;
}

/* "i.id IS NULL" keeps the rows that an outer join found no partner for. A column with a name such
 * as deleted_at only filters. */
static gboolean
tests_absence (Select *self, DbaTokenRange term)
{
  Column column = read_column (self, &term.from);
  const DbaTableColumn *known =
      column.name != NULL ? dba_table_get_column (self->tables[column.source], column.name) : NULL;

  return known != NULL && term.from + 2 == term.to && dba_tokens_are (self->tokens, term.from, "IS")
         && dba_tokens_are (self->tokens, term.from + 1, "NULL")
         && (!known->nullable || known->primary_key || g_str_has_suffix (known->name, "id"));
}

static void
read_term (Select *self, DbaTokenRange term)
{
  guint sign = dba_tokens_find (self->tokens, term.from, term.to, "= ==");
  gboolean equates = sign < term.to && !holds (self, term, "OR NOT");
  Equality equality = { 0 };
  guint64 left = find_sources (self, (DbaTokenRange){ term.from, sign }, &equality.sides[0]);
  guint64 right = find_sources (self, (DbaTokenRange){ sign + 1, term.to }, &equality.sides[1]);

  /* "The latest payment", "the rate that was valid then" and "those without any". */
  if (holds (self, term, "SELECT"))
    self->excused |= equates && is_one (left) ? left : 0;
  else if (equates && (is_one (left) || left == 0) && (is_one (right) || right == 0))
    g_array_append_val (self->equalities, equality);
  else if (!is_one (left | right) || tests_absence (self, term))
    self->excused |= left | right;
}

static void
share_column (Select *self, guint source, const char *name)
{
  for (guint i = 0; i < source; i++)
    {
      Equality equality = { { { i, find_name (self->tables[i], name) },
                              { source, find_name (self->tables[source], name) } } };

      if (equality.sides[0].name != NULL || self->tables[i] == NULL)
        g_array_append_val (self->equalities, equality);
    }
}

static void
read_joins (Select *self)
{
  for (guint i = 0; i < self->shape->sources->len; i++)
    {
      const DbaJoinedSource *source = get_source (self, i);
      const DbaTable *table = self->tables[i];

      /* Subqueries and views are often made to give one row for each key. */
      if (table == NULL || table->kind != DBA_TABLE_TABLE)
        self->excused |= BIT (i);

      for (guint at = source->shared.from; at < source->shared.to; at += 2)
        {
          g_autofree char *name = dup_name (self, at);

          share_column (self, i, name);
        }
      for (guint k = 0; source->natural && table != NULL && k < table->columns->len; k++)
        share_column (self, i, ((DbaTableColumn *) table->columns->pdata[k])->name);
    }

  for (guint i = 0; i < self->shape->terms->len; i++)
    read_term (self, g_array_index (self->shape->terms, DbaTokenRange, i));
}

static gboolean
is_fixed (const Fixed *fixed, Column column)
{
  for (guint i = 0; column.name != NULL && i < fixed->columns->len; i++)
    if (g_array_index (fixed->columns, Column, i).source == column.source
        && g_ascii_strcasecmp (g_array_index (fixed->columns, Column, i).name, column.name) == 0)
      return TRUE;

  return column.source < 0 || (fixed->single & BIT (column.source)) != 0;
}

static DbaJoins *
get_joins (Select *self)
{
  return *self->joins ?: (*self->joins = dba_joins_new (self->catalog));
}

/* Such as "id", or "order_id" in orders, or what other tables seem to refer to. */
static gboolean
looks_like_key (Select *self, const DbaTable *table, const char *name)
{
  g_autofree char *key = dba_name_words_dup_key (name);
  g_autofree char *table_key = dba_name_words_dup_key (table->name);
  g_autofree char *own = g_strconcat (table_key, "id", NULL);
  GPtrArray *joins = dba_joins_get_to (get_joins (self), table);

  for (guint i = 0; i < joins->len; i++)
    if (((DbaJoin *) joins->pdata[i])->key == NULL
        && g_str_equal (((DbaJoin *) joins->pdata[i])->target_column, name))
      return TRUE;

  return g_str_equal (key, "id") || g_str_equal (key, own);
}

static gboolean
has_fixed_key (Select *self, const Fixed *fixed, int source)
{
  const DbaTable *table = self->tables[source];
  guint n_primary = 0, n_fixed = 0;
  gboolean guessed = FALSE;

  for (guint i = 0; i < table->indexes->len; i++)
    {
      const DbaIndex *index = table->indexes->pdata[i];
      guint n = 0;

      while (n < index->columns->len
             && is_fixed (fixed, (Column){ source, index->columns->pdata[n] }))
        n++;
      if (index->unique && n > 0 && n == index->columns->len)
        return TRUE;
    }

  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];
      gboolean known = is_fixed (fixed, (Column){ source, column->name });

      n_primary += column->primary_key;
      n_fixed += column->primary_key && known;
      guessed |= known && looks_like_key (self, table, column->name);
    }

  return n_primary > 0 ? n_fixed == n_primary : guessed;
}

/* Returns: whether anything more was fixed. */
static gboolean
spread (Select *self, Fixed *fixed)
{
  Fixed before = *fixed;
  guint n_columns = fixed->columns->len;

  for (guint i = 0; i < 2 * self->equalities->len; i++)
    {
      const Column *sides = g_array_index (self->equalities, Equality, i / 2).sides;
      Column from = sides[i % 2], to = sides[1 - i % 2];

      if (!is_fixed (fixed, from) || is_fixed (fixed, to))
        continue;
      if ((self->excused & BIT (to.source)) != 0 || to.name == NULL)
        fixed->single |= BIT (to.source);
      else
        g_array_append_val (fixed->columns, to);
    }

  for (guint i = 0; i < self->shape->sources->len; i++)
    if ((fixed->single & BIT (i)) == 0 && self->tables[i] != NULL && has_fixed_key (self, fixed, i))
      fixed->single |= BIT (i);

  return fixed->single != before.single || fixed->columns->len != n_columns;
}

static gboolean
is_key (Select *self, Column column)
{
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (Column));

  g_array_append_val (columns, column);

  return column.name != NULL && has_fixed_key (self, &(Fixed){ 0, columns }, column.source);
}

static gboolean
is_reference (Select *self, Column column)
{
  const DbaTable *table = self->tables[column.source];

  return dba_table_is_foreign_key (table, column.name)
         || dba_joins_use (get_joins (self), table, column.name);
}

/* A table with no key of its own and as many rows as its partner adds columns to it, not rows. */
static gboolean
extends (Select *self, const DbaTable *table, const DbaTable *partner)
{
  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      if (column->primary_key || looks_like_key (self, table, column->name))
        return FALSE;
    }

  return partner != NULL && table->row_estimate > 0 && table->row_estimate == partner->row_estimate;
}

/* The source that has many rows for what is @fixed, or -1. */
static int
find_many (Select *self, const Fixed *fixed)
{
  for (guint i = 0; i < 2 * self->equalities->len; i++)
    {
      const Column *sides = g_array_index (self->equalities, Equality, i / 2).sides;
      Column one = sides[i % 2], many = sides[1 - i % 2];

      if (one.source >= 0 && many.source >= 0 && (fixed->single & BIT (one.source)) != 0
          && (fixed->single & BIT (many.source)) == 0
          && (is_reference (self, many) || is_key (self, one))
          && !extends (self, self->tables[many.source], self->tables[one.source]))
        return many.source;
    }

  return -1;
}

static gboolean
is_many_side (Select *self, int source)
{
  for (guint i = 0; i < 2 * self->equalities->len; i++)
    {
      Column side = g_array_index (self->equalities, Equality, i / 2).sides[i % 2];

      if (side.source == source && side.name != NULL && !is_key (self, side))
        return TRUE;
    }

  return FALSE;
}

/* A column whose values are added up. A sum of tests, or of what they choose, is a count. */
static Column
find_summed (Select *self, DbaTokenRange argument)
{
  Column summed = { -1 };

  if (!holds (self, argument, "CASE"))
    {
      if (!holds (self, argument, "= == <> != < > <= >= IS IN LIKE BETWEEN"))
        find_sources (self, argument, &summed);
      return summed;
    }

  for (guint at = argument.from; at < argument.to && summed.source < 0; at++)
    if (dba_tokens_are (self->tokens, at, "THEN ELSE"))
      find_sources (
          self, (DbaTokenRange){ at, dba_tokens_find (self->tokens, at, argument.to, "WHEN END") },
          &summed);

  return summed;
}

static DbaFanOut *
check_sum (Select *self, DbaTokenRange call)
{
  DbaTokenRange argument = { call.from + 2, call.to - 1 };
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (Column));
  Column summed = find_summed (self, argument), column = { 0 };
  Fixed fixed = { find_sources (self, argument, &column), columns };
  DbaFanOut found = { 0 };
  int many = -1;

  if (summed.source < 0)
    return NULL;

  for (guint i = 0; i < self->shape->groups->len; i++)
    {
      DbaTokenRange group = g_array_index (self->shape->groups, DbaTokenRange, i);

      column = read_column (self, &group.from);
      if (column.name == NULL || group.from + 1 < group.to)
        continue;

      /* Whoever groups by a name takes it for a key. */
      g_array_append_val (columns, column);
      if (g_regex_match_simple ("(name|title)$", column.name, G_REGEX_CASELESS, 0)
          && !is_many_side (self, column.source))
        fixed.single |= BIT (column.source);
    }

  while (spread (self, &fixed))
    continue;
  if ((many = find_many (self, &fixed)) < 0)
    return NULL;

  found.call = dba_tokens_dup_text (self->tokens, call.from, call.to);
  found.summed = self->tables[summed.source] != NULL
                     ? g_strdup (self->tables[summed.source]->name)
                     : dup_name (self, get_source (self, summed.source)->label);
  found.many = g_strdup (self->tables[many]->name);

  return g_memdup2 (&found, sizeof found);
}

static DbaFanOut *
check_select (Select *self, guint at)
{
  g_autoptr (DbaSelectShape) shape = dba_select_shape_new (self->tokens, at);
  g_autoptr (GArray) equalities = g_array_new (FALSE, FALSE, sizeof (Equality));
  DbaFanOut *found = NULL;

  if (shape->sums->len == 0 || shape->sources->len < 2 || shape->sources->len > MAX_SOURCES)
    return NULL;

  self->shape = shape;
  self->equalities = equalities;
  for (guint i = 0; i < shape->sources->len; i++)
    {
      DbaTokenRange name = get_source (self, i)->table;
      g_autofree char *written =
          name.from < name.to ? dba_tokens_dup_text (self->tokens, name.from, name.to) : NULL;

      self->tables[i] =
          written != NULL ? dba_catalog_find_table (self->catalog, written, NULL) : NULL;
    }

  read_joins (self);
  for (guint i = 0; found == NULL && i < shape->sums->len; i++)
    found = check_sum (self, g_array_index (shape->sums, DbaTokenRange, i));

  return found;
}

DbaFanOut *
dba_fan_out_find (DbaCatalog *catalog, const char *sql)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (catalog->dialect, sql, NULL);
  g_autoptr (DbaJoins) joins = NULL;
  DbaFanOut *found = NULL;

  for (guint at = 0; tokens != NULL && found == NULL && at < tokens->length; at++)
    if (dba_tokens_are (tokens, at, "SELECT"))
      found = check_select (&(Select){ catalog, tokens, &joins }, at);

  return found;
}

void
dba_fan_out_free (DbaFanOut *self)
{
  g_free (self->call);
  g_free (self->summed);
  g_free (self->many);
  g_free (self);
}
