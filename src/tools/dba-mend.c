#include "tools/dba-mend.h"

#include "knowledge/dba-join-path.h"
#include "knowledge/dba-name-words.h"
#include "knowledge/dba-values.h"
#include "sql/dba-quote.h"
#include "tools/dba-suspect.h"

#define MAX_CHANGES 16
#define MAX_TOKENS 400
#define AFTER_SOURCES "WHERE GROUP HAVING WINDOW ORDER LIMIT UNION INTERSECT EXCEPT ) ;"

/* A column's name in the statement, with the tables that are in sight of it. */
typedef struct
{
  const DbaSuspect *sql;
  guint index;
  const char *name;
  const char *qualifier; /* or NULL */
  GPtrArray *sources;    /* of DbaQuerySource */
  GPtrArray *tables;     /* for each of them */
  guint n_own;           /* the first so many are its own query's */
  guint sources_end;     /* the token after that query's FROM clause */
} Reference;

/* The statement with @text in place of the tokens from @first to @last. */
static char *
replace (const DbaSuspect *sql, guint first, guint last, const char *text)
{
  const DbaToken *end = dba_suspect_get_token (sql, last);

  return g_strdup_printf ("%.*s%s%s", (int) (dba_suspect_get_token (sql, first)->start - sql->text),
                          sql->text, text, end->start + end->length);
}

static gboolean
is_alike (const char *a, const char *b)
{
  g_autofree char *one = dba_name_words_dup_key (a);
  g_autofree char *other = dba_name_words_dup_key (b);

  return *one != '\0' && g_str_equal (one, other);
}

/* "birth_date" for "BirthDate"; and, in a table "shop", "shop_name" for "name" or the reverse. */
static const char *
find_alike (const DbaTable *table, const char *name)
{
  g_autofree char *prefix = dba_name_words_dup_key (table->name);
  g_autofree char *long_name = g_strconcat (prefix, name, NULL);
  const char *found = NULL;

  for (guint i = 0; i < table->columns->len; i++)
    {
      const char *column = ((DbaTableColumn *) table->columns->pdata[i])->name;
      g_autofree char *long_column = g_strconcat (prefix, column, NULL);

      if (is_alike (column, name))
        return column;
      if (is_alike (column, long_name) || is_alike (long_column, name))
        found = column;
    }

  return found;
}

static const char *
find_exact (const DbaTable *table, const char *name)
{
  const DbaTableColumn *column = dba_table_get_column (table, name);

  return column != NULL ? column->name : NULL;
}

static const DbaQuerySource *
get_source (const Reference *self, guint i)
{
  return self->sources->pdata[i];
}

static gboolean
is_meant (const Reference *self, guint i)
{
  const DbaQuerySource *source = get_source (self, i);

  return self->qualifier == NULL
         || g_ascii_strcasecmp (self->qualifier, source->alias ?: source->name) == 0;
}

static char *
point_to (const Reference *self, const char *qualifier, const char *column)
{
  g_autofree char *name = dba_sql_quote_name (self->sql->catalog->dialect, column);
  g_autofree char *text = g_strconcat (qualifier, ".", name, NULL);

  return replace (self->sql, self->index - (self->qualifier != NULL ? 2 : 0), self->index, text);
}

static char *
point_to_source (const Reference *self, const char *(*find) (const DbaTable *, const char *),
                 gboolean only_meant)
{
  for (guint i = 0; i < self->n_own; i++)
    if ((!only_meant || is_meant (self, i)) && find (self->tables->pdata[i], self->name) != NULL)
      return point_to (self, get_source (self, i)->qualifier,
                       find (self->tables->pdata[i], self->name));

  return NULL;
}

static char *
append_joins (const Reference *self, GArray *path)
{
  DbaCatalog *catalog = self->sql->catalog;
  const DbaToken *last = dba_suspect_get_token (self->sql, self->sources_end - 1);
  g_autoptr (GString) text = g_string_new_len (last->start, last->length);

  for (guint i = 0; i < path->len; i++)
    {
      const DbaJoin *join = &g_array_index (path, DbaJoin, i);
      g_autofree char *target = dba_catalog_dup_table_name (catalog, join->target);
      g_autofree char *column = dba_sql_quote_name (catalog->dialect, join->column);
      guint start = 0;

      g_string_append_printf (text, " JOIN %s ON ", target);
      dba_join_path_append_column (text, catalog, join->target, join->target_column);
      if (i == 0 && g_ptr_array_find (self->tables, join->table, &start))
        g_string_append_printf (text, " = %s.%s", get_source (self, start)->qualifier, column);
      else
        dba_join_path_append_column (g_string_append (text, " = "), catalog, join->table,
                                     join->column);
    }

  return replace (self->sql, self->sources_end - 1, self->sources_end - 1, text->str);
}

/* Joins the nearest table that has the column, unless another is as near. With @named, only the one
 * that the qualifier names will do. */
static char *
join_owner (const Reference *self, gboolean named)
{
  DbaCatalog *catalog = self->sql->catalog;
  g_autoptr (DbaJoins) joins = dba_joins_new (catalog);
  g_autoptr (GPtrArray) own = g_ptr_array_copy (self->tables, NULL, NULL);
  g_autoptr (GArray) best = NULL;
  gboolean is_tied = FALSE;

  if (self->index > get_source (self, 0)->position && self->index < self->sources_end)
    return NULL;

  g_ptr_array_set_size (own, self->n_own);
  for (guint i = 0, n_tried = 0; i < catalog->tables->len && n_tried < MAX_CHANGES; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];
      g_autoptr (GArray) path = NULL;

      if (find_exact (table, self->name) == NULL
          || (named && g_ascii_strcasecmp (table->name, self->qualifier) != 0))
        continue;

      n_tried++;
      path = dba_join_path_find (joins, own, table);
      if (path == NULL || path->len == 0 || (best != NULL && path->len > best->len))
        continue;

      is_tied = best != NULL && path->len == best->len;
      g_clear_pointer (&best, g_array_unref);
      best = g_steal_pointer (&path);
    }

  return best != NULL && !is_tied ? append_joins (self, best) : NULL;
}

static char *
mend_reference (const Reference *self)
{
  gboolean knows_qualifier = FALSE;
  guint n_owners = 0;
  char *mended = NULL;

  for (guint i = 0; i < self->tables->len; i++)
    {
      knows_qualifier |= is_meant (self, i);
      if (is_meant (self, i) && find_exact (self->tables->pdata[i], self->name) != NULL
          && (i < self->n_own || n_owners == 0))
        n_owners++;
    }

  if (n_owners > 0)
    return n_owners > 1 && self->qualifier == NULL ? point_to_source (self, find_exact, TRUE)
                                                   : NULL;

  mended = knows_qualifier ? point_to_source (self, find_alike, TRUE) : join_owner (self, TRUE);
  return mended ?: point_to_source (self, find_exact, FALSE)
         ?: point_to_source (self, find_alike, FALSE) ?: join_owner (self, FALSE);
}

/* Whether the statement itself gives something this name. */
static gboolean
is_alias (const DbaSuspect *sql, const char *name)
{
  for (guint i = 1; i < sql->tokens->len; i++)
    if (dba_words_match (sql->tokens, i - 1, "AS )") && dba_words_is_name (sql->tokens, i))
      {
        g_autofree char *alias = dba_suspect_dup_name (sql, i);

        if (g_ascii_strcasecmp (alias, name) == 0)
          return TRUE;
      }

  return FALSE;
}

static guint
find_sources_end (GArray *tokens, guint index)
{
  for (; index < tokens->len && !dba_words_match (tokens, index, AFTER_SOURCES); index++)
    if (dba_words_match (tokens, index, "("))
      index = dba_words_find_closing (tokens, index);

  return MIN (index, tokens->len);
}

/* Leaves a query alone if it reads anything but tables, whose columns we would have to guess. */
static char *
mend_column (const DbaSuspect *sql, guint index, const DbaQueryScope *scope)
{
  g_autofree char *name = dba_suspect_dup_name (sql, index);
  g_autofree char *qualifier = dba_suspect_dup_qualifier (sql, index);
  g_autoptr (GPtrArray) tables = g_ptr_array_new ();
  Reference self = { sql, index, name, qualifier, scope->sources, tables };

  if (scope->sources->len == 0 || scope->named_queries->len > 0
      || (qualifier == NULL && is_alias (sql, name)))
    return NULL;

  self.sources_end = find_sources_end (sql->tokens, get_source (&self, 0)->position);
  for (guint i = 0; i < scope->sources->len; i++)
    {
      const DbaQuerySource *source = get_source (&self, i);
      const DbaTable *table = dba_suspect_find_table (sql, source);

      if (table == NULL || index == source->position + 1)
        return NULL;

      g_ptr_array_add (tables, (gpointer) table);
      self.n_own += source->position >= get_source (&self, 0)->position
                    && source->position < self.sources_end;
    }

  return mend_reference (&self);
}

/* The name stays as an alias, so that its columns need no change. */
static char *
mend_table (const DbaSuspect *sql, guint index, const DbaQueryScope *scope)
{
  const DbaQuerySource *source = NULL;

  for (guint i = 0; i < scope->sources->len; i++)
    if (((DbaQuerySource *) scope->sources->pdata[i])->position == index)
      source = scope->sources->pdata[i];
  if (source == NULL || scope->named_queries->len > 0 || dba_suspect_find_table (sql, source))
    return NULL;

  for (guint i = 0; i < sql->catalog->tables->len; i++)
    {
      const DbaTable *table = sql->catalog->tables->pdata[i];

      if (is_alike (table->name, source->name))
        {
          g_autofree char *name = dba_catalog_dup_table_name (sql->catalog, table);
          g_autofree char *text =
              g_strconcat (name, source->alias ? NULL : " AS ", source->qualifier, NULL);

          return replace (sql, index, index, text);
        }
    }

  return NULL;
}

/* YEAR(date) or EXTRACT(YEAR FROM date) at @index, in the dialect's own way. Only for a column of
 * dates: of anything else, strftime() would give a wrong number where there had been an error. */
static char *
mend_date_part (const DbaSuspect *sql, guint index)
{
  static const char *const parts[][2] = {
    { "YEAR", "%Y" },
    { "MONTH", "%m" },
    { "DAY", "%d" },
    { "HOUR", "%H" },
  };
  DbaDatePartStyle style = sql->catalog->dialect->date_part_style;
  gboolean extracts = dba_words_match (sql->tokens, index, "EXTRACT")
                      && dba_words_match (sql->tokens, index + 3, "FROM");
  guint first = index + (extracts ? 4 : 2);
  guint last = first + (dba_words_match (sql->tokens, first + 1, ".") ? 2 : 0);
  const DbaTable *table = NULL;
  const DbaTableColumn *column = NULL;

  if (style == DBA_DATE_PART_FUNCTION || (extracts && style == DBA_DATE_PART_EXTRACT)
      || !dba_words_match (sql->tokens, last + 1, ")")
      || (column = dba_suspect_find_column (sql, last, &table)) == NULL
      || column->kind != DBA_KIND_TIME)
    return NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (dba_words_match (sql->tokens, index + (extracts ? 2 : 0), parts[i][0]))
      {
        const char *start = dba_suspect_get_token (sql, first)->start;
        const DbaToken *end = dba_suspect_get_token (sql, last);
        g_autofree char *date = g_strndup (start, end->start + end->length - start);
        g_autofree char *text =
            style == DBA_DATE_PART_EXTRACT
                ? g_strdup_printf ("EXTRACT(%s FROM %s)", parts[i][0], date)
                : g_strdup_printf ("CAST(strftime('%s', %s) AS INTEGER)", parts[i][1], date);

        return replace (sql, index, last + 1, text);
      }

  return NULL;
}

static char *
mend_name (const DbaSuspect *sql, guint index)
{
  g_autoptr (DbaQueryScope) scope = NULL;

  if (dba_words_match (sql->tokens, index + 1, "("))
    return mend_date_part (sql, index);
  if (!dba_words_is_name (sql->tokens, index) || dba_words_match (sql->tokens, index + 1, ".")
      || dba_words_match (sql->tokens, index - 1, "AS ::")
      || dba_words_match (sql->tokens, index - 2, "USING"))
    return NULL;

  scope = dba_query_scope_new (sql->catalog->dialect, sql->tokens, index);
  return (scope->wants_table ? mend_table : mend_column) (sql, index, scope);
}

static char *
mend_value (const DbaSuspect *sql, guint index, DbaGuard *guard, GCancellable *cancellable)
{
  g_autofree char *literal = dba_suspect_dup_literal (sql, index);
  const DbaTable *table = NULL;
  const DbaTableColumn *column = literal ? dba_suspect_find_compared (sql, index, &table) : NULL;
  g_autoptr (DbaValues) values =
      column != NULL ? dba_values_load (guard, sql->catalog, table, cancellable) : NULL;
  GPtrArray *texts = values != NULL ? dba_values_get (values, column->name) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_alike = 0;

  if (texts == NULL || strchr (literal, '%') != NULL || !g_utf8_validate (literal, -1, NULL)
      || g_ptr_array_find_with_equal_func (texts, literal, g_str_equal, NULL))
    return NULL;

  /* Between digits, what is_alike() drops may matter: 1.5 is not 15. */
  for (guint i = 0; i < texts->len; i++)
    if (strpbrk (literal, "0123456789") != NULL ? g_ascii_strcasecmp (texts->pdata[i], literal) == 0
                                                : is_alike (texts->pdata[i], literal))
      {
        dba_sql_append_text (text, sql->catalog->dialect, texts->pdata[i], -1);
        n_alike++;
      }

  return n_alike == 1 ? replace (sql, index, index, text->str) : NULL;
}

/* One change at a time, as each may alter what the other names mean. Names are mended where there
 * is no @guard. */
static char *
mend (DbaCatalog *catalog, const char *text, DbaGuard *guard, GCancellable *cancellable)
{
  g_autofree char *mended = NULL;

  for (guint n = 0; n < MAX_CHANGES && dba_dialect_is_sql (catalog->dialect); n++)
    {
      g_autoptr (DbaSuspect) sql = dba_suspect_new (catalog, mended ?: text);
      char *next = NULL;

      for (guint i = 0; sql != NULL && i < MIN (sql->tokens->len, MAX_TOKENS) && next == NULL; i++)
        next = guard != NULL ? mend_value (sql, i, guard, cancellable) : mend_name (sql, i);
      if (next == NULL)
        break;

      g_free (mended);
      mended = next;
    }

  return g_steal_pointer (&mended);
}

char *
dba_mend_names (DbaCatalog *catalog, const char *sql)
{
  return g_utf8_validate (sql, -1, NULL) ? mend (catalog, sql, NULL, NULL) : NULL;
}

char *
dba_mend_values (DbaGuard *guard, DbaCatalog *catalog, const char *sql, GCancellable *cancellable)
{
  return mend (catalog, sql, guard, cancellable);
}
