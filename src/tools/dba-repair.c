/* Advice on a statement that failed or found nothing. Names come from the catalog that is in scope
 * and values through the guard, so it tells the model nothing that it could not have asked for. */

#include "tools/dba-tool-private.h"

#include "base/dba-error.h"
#include "base/dba-spelling.h"
#include "db/dba-catalog-queries.h"
#include "knowledge/dba-join-path.h"
#include "knowledge/dba-schema-text.h"
#include "sql/dba-quote.h"
#include "tools/dba-suspect-json.h"

#include <fnmatch.h>
#include <string.h>

#define DEFAULT_REPAIRS 3 /* in a turn */
#define MAX_FAULTS 3      /* names or values looked up for one statement */
#define MAX_SUGGESTIONS 4
#define MAX_VALUE_BYTES 100

/* Bounds on what a look-up costs the database. */
#define ROWS_SCANNED 100000
#define VALUES_FETCHED 5000

typedef struct
{
  const DbaInvocation *call;
  const DbaSuspect *sql;
  GString *advice;
  guint n_faults;
} Repair;

static void
append_column (Repair *self, const DbaTable *table, const char *column)
{
  dba_join_path_append_column (self->advice, self->sql->catalog, table, column);
}

static void
suggest_column (Repair *self, const DbaTable *table, const char *column, guint *n_suggested)
{
  if (*n_suggested < MAX_SUGGESTIONS)
    {
      g_string_append (self->advice, (*n_suggested)++ == 0 ? "Columns that do exist: " : ", ");
      append_column (self, table, column);
    }
}

/* Returns: whether @table has a key of one column that leads to @target. */
static gboolean
append_join_condition (Repair *self, const DbaTable *table, const DbaTable *target)
{
  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = table->foreign_keys->pdata[i];

      if (key->target_columns->len == 1
          && dba_catalog_get_table (self->sql->catalog, key->target_schema, key->target_table)
                 == target)
        {
          g_string_append (self->advice, " ON ");
          append_column (self, table, key->columns->pdata[0]);
          g_string_append (self->advice, " = ");
          append_column (self, target, key->target_columns->pdata[0]);
          return TRUE;
        }
    }

  return FALSE;
}

static void
advise_joining (Repair *self, const DbaTable *table, const char *column, GPtrArray *read)
{
  append_column (self, table, column);
  dba_schema_text_append_name (g_string_append (self->advice, " needs JOIN "), self->sql->catalog,
                               table);
  for (guint i = 0; i < read->len; i++)
    if (append_join_condition (self, read->pdata[i], table)
        || append_join_condition (self, table, read->pdata[i]))
      break;
  g_string_append (self->advice, ".\n");
}

/* Tables that have the column but are not in the query; only the one it names, if it names one. */
static void
advise_on_other_tables (Repair *self, guint index, const char *name, GPtrArray *read)
{
  g_autofree char *qualifier = dba_suspect_dup_qualifier (self->sql, index);
  const DbaTable *named =
      qualifier ? dba_catalog_find_table (self->sql->catalog, qualifier, NULL) : NULL;
  guint n_advised = 0;

  if (named != NULL && dba_table_get_column (named, name) == NULL)
    named = NULL;

  for (guint t = 0; t < self->sql->catalog->tables->len && n_advised < MAX_SUGGESTIONS; t++)
    {
      const DbaTable *table = self->sql->catalog->tables->pdata[t];
      const DbaTableColumn *column = dba_table_get_column (table, name);

      if (column != NULL && (named ?: table) == table && !g_ptr_array_find (read, table, NULL))
        {
          advise_joining (self, table, column->name, read);
          n_advised++;
        }
    }
}

static void
advise_on_column (Repair *self, guint index, const char *name)
{
  g_autoptr (GPtrArray) read = dba_suspect_list_tables (self->sql, index, NULL);
  g_autoptr (GPtrArray) owners = dba_suspect_list_owners (self->sql, index);
  g_autofree char *qualifier = dba_suspect_dup_qualifier (self->sql, index);
  gboolean is_absent = qualifier != NULL && owners->len == 0
                       && dba_catalog_find_table (self->sql->catalog, qualifier, NULL) != NULL;
  gboolean is_at_hand = FALSE;
  guint n_suggested = 0;

  for (guint t = 0; !is_absent && t < read->len; t++)
    {
      const DbaTable *table = read->pdata[t];
      g_autoptr (GPtrArray) names = g_ptr_array_new ();
      g_autoptr (GPtrArray) near = NULL;

      for (guint i = 0; i < table->columns->len; i++)
        g_ptr_array_add (names, (gpointer) ((DbaTableColumn *) table->columns->pdata[i])->name);
      is_at_hand |= dba_table_get_column (table, name) != NULL;
      near =
          dba_spelling_find_near (name, names, dba_table_get_column (table, name) != NULL ? 1 : 2);
      for (guint i = 0; i < near->len; i++)
        suggest_column (self, table, near->pdata[i], &n_suggested);
    }

  if (n_suggested > 0)
    g_string_append (self->advice, ".\n");
  if (!is_at_hand)
    advise_on_other_tables (self, index, name, read);
  if (self->advice->len == 0 && owners->len == 1)
    dba_schema_text_append_table (self->advice, self->sql->catalog, owners->pdata[0]);
}

/* PostgreSQL blames the table's name, where the others blame the column. */
static void
advise_on_qualifier (Repair *self, guint index)
{
  g_autofree char *name =
      index + 2 < self->sql->tokens->len
              && dba_token_is_name (dba_suspect_get_token (self->sql, index + 2))
          ? dba_suspect_dup_name (self->sql, index + 2)
          : NULL;

  if (name != NULL)
    advise_on_column (self, index + 2, name);
}

static void
advise_on_table (Repair *self, const char *name)
{
  g_autofree char *written = dba_sql_quote_name (self->sql->catalog->dialect, name);
  g_autoptr (GError) error = NULL;
  const DbaTable *table = dba_catalog_find_table (self->sql->catalog, written, &error);

  if (table != NULL)
    dba_schema_text_append_table (self->advice, self->sql->catalog, table);
  else
    g_string_append_printf (self->advice, "%s\n", error->message);
}

static gboolean
is_sql (Repair *self)
{
  return dba_dialect_is_sql (self->sql->catalog->dialect);
}

static char *
dup_values_query (Repair *self, const DbaTable *table, const char *column)
{
  g_autofree char *first =
      dba_catalog_dup_rows_query (self->sql->catalog, table, (const char *const[]){ column, NULL },
                                  is_sql (self) ? ROWS_SCANNED : VALUES_FETCHED);
  g_autofree char *name = dba_sql_quote_name (self->sql->catalog->dialect, column);

  return is_sql (self) ? g_strdup_printf ("SELECT DISTINCT %s FROM (%s) scanned", name, first)
                       : g_steal_pointer (&first);
}

/* Outside SQL, the rows may have other columns too, and values that repeat. */
static GPtrArray *
list_values (Repair *self, DbaReading *reading, const char *column)
{
  DbaResult *rows = reading->model_rows;
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *values = NULL;
  guint place = 0;

  while (!is_sql (self) && place < dba_result_get_n_columns (rows)
         && !g_str_equal (dba_result_get_columns (rows)[place].name, column))
    place++;
  if (place == dba_result_get_n_columns (rows)
      || g_strv_contains ((const char *const *) reading->masked_columns,
                          dba_result_get_columns (rows)[place].name))
    return NULL;

  values = g_ptr_array_new_with_free_func (g_free);
  for (guint64 row = 0; row < dba_result_get_n_rows (rows); row++)
    {
      const DbaCell *cell = &dba_row_reader_get (reader, row)[place];

      if (cell->kind != DBA_KIND_NULL && cell->kind != DBA_KIND_BINARY
          && cell->length <= MAX_VALUE_BYTES && g_hash_table_add (seen, dba_cell_dup_text (cell)))
        g_ptr_array_add (values, dba_cell_dup_text (cell));
    }

  return values;
}

/* NULL if the model may not see them, or the person would have to be asked. */
static GPtrArray *
fetch_values (Repair *self, const DbaTable *table, const DbaTableColumn *column)
{
  g_autofree char *sql = dup_values_query (self, table, column->name);
  DbaGuardRequest request = { sql, .data_limit = VALUES_FETCHED, .max_rows = VALUES_FETCHED,
                              .is_unasked = TRUE };
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self->call->guard);
  g_autoptr (DbaReading) reading = NULL;

  if (policy->approve_reads || self->call->context->forbidding_role != NULL
      || dba_guard_is_masked (self->call->guard, table, column->name))
    return NULL;

  reading = dba_guard_read (self->call->guard, &request, self->call->cancellable, NULL);
  return reading != NULL && reading->model_rows != NULL ? list_values (self, reading, column->name)
                                                        : NULL;
}

static void
append_values (Repair *self, const DbaTable *table, const char *column, GPtrArray *values)
{
  append_column (self, table, column);
  for (guint i = 0; i < MIN (values->len, MAX_SUGGESTIONS * 2); i++)
    dba_sql_append_text (g_string_append (self->advice, i == 0 ? " has values such as " : ", "),
                         self->sql->catalog->dialect, values->pdata[i], -1);
  g_string_append (self->advice, ".\n");
}

/* With no value near the literal, "nothing matches" is likely to be the true answer; but a column
 * of a few codes may spell it quite otherwise. */
static void
advise_on_value (Repair *self, guint index, const char *literal, gboolean failed)
{
  const DbaTable *table = NULL;
  const DbaTableColumn *column =
      (is_sql (self) ? dba_suspect_find_compared : dba_suspect_find_keyed) (self->sql, index,
                                                                            &table);
  g_autoptr (GPtrArray) values = NULL;
  g_autoptr (GPtrArray) near = NULL;

  if (column == NULL
      || (!failed && (column->kind == DBA_KIND_NUMBER || column->kind == DBA_KIND_TIME)))
    return;

  self->n_faults++;
  values = fetch_values (self, table, column);
  if (values == NULL || values->len == 0
      || g_ptr_array_find_with_equal_func (values, literal, g_str_equal, NULL))
    return;

  near = dba_spelling_find_near (literal, values, MAX_SUGGESTIONS);
  if (near->len > 0 || failed || values->len <= MAX_SUGGESTIONS * 2)
    append_values (self, table, column->name, near->len > 0 ? near : values);
}

/* Engines quote what they stumbled on, in the marks of their language or ours, or put it last:
 * "no such column: t.name". */
static gboolean
blames (const char *message, const char *name)
{
  g_autofree char *escaped = g_regex_escape_string (name, -1);
  g_autofree char *pattern =
      g_strdup_printf ("(?:[\"'`“„»«.]|: )%s(?:[\"'`”“«»]|$| does not exist| at \\[)", escaped);

  return g_utf8_validate (pattern, -1, NULL)
         && g_regex_match_simple (pattern, message, G_REGEX_CASELESS, 0);
}

static void
advise_on_error (Repair *self, const GError *error)
{
  g_autofree char *message = g_utf8_make_valid (error->message, -1);

  for (guint i = 0; i < self->sql->tokens->len && self->advice->len == 0; i++)
    {
      g_autofree char *literal = dba_suspect_dup_literal (self->sql, i);
      /* MariaDB quotes the clause as well. */
      gboolean is_name = dba_token_is_name (dba_suspect_get_token (self->sql, i))
                         && !dba_words_match (self->sql->tokens, i, "SELECT ON WHERE HAVING")
                         && !dba_words_match (self->sql->tokens, i + 1, "(");
      g_autofree char *name = is_name ? dba_suspect_dup_name (self->sql, i) : NULL;
      guint start = dba_words_match (self->sql->tokens, i - 1, ".") ? i - 2 : i;

      if (literal != NULL && self->n_faults < MAX_FAULTS && blames (message, literal))
        advise_on_value (self, i, literal, TRUE);
      else if (name == NULL || !blames (message, name) || strstr (message, "syntax") != NULL)
        continue;
      else if (dba_words_match (self->sql->tokens, i + 1, "."))
        advise_on_qualifier (self, i);
      else if (dba_words_match (self->sql->tokens, start - 1, "FROM JOIN"))
        advise_on_table (self, name);
      else
        advise_on_column (self, i, name);
    }
}

/* Only values that the pattern would match but for their case. */
static void
advise_on_pattern (Repair *self, guint index, const char *literal)
{
  const DbaTable *table = NULL;
  const DbaTableColumn *column = dba_suspect_find_compared (self->sql, index, &table);
  g_autoptr (GPtrArray) values =
      column != NULL && column->kind == DBA_KIND_TEXT ? fetch_values (self, table, column) : NULL;
  g_autoptr (GPtrArray) near = g_ptr_array_new ();
  g_autofree char *glob = g_strdelimit (g_strdelimit (g_strdup (literal), "%", '*'), "_", '?');

  if (values == NULL)
    return;

  self->n_faults++;
  for (guint i = 0; i < values->len; i++)
    if (fnmatch (glob, values->pdata[i], 0) == 0)
      return;
    else if (fnmatch (glob, values->pdata[i], FNM_CASEFOLD) == 0)
      g_ptr_array_add (near, values->pdata[i]);

  if (near->len > 0)
    append_values (self, table, column->name, near);
}

static void
advise_on_filters (Repair *self)
{
  for (guint i = 0; i < self->sql->tokens->len && self->n_faults < MAX_FAULTS; i++)
    {
      g_autofree char *literal = dba_suspect_dup_literal (self->sql, i);

      if (literal != NULL && strchr (literal, '%') != NULL && is_sql (self))
        advise_on_pattern (self, i, literal);
      else if (literal != NULL && *literal != '\0')
        advise_on_value (self, i, literal, FALSE);
    }

  if (self->advice->len > 0)
    g_string_append (self->advice, "If one of them was meant, try again with it.");
}

char *
dba_repair_advise (const DbaInvocation *call, const char *sql, const GError *error, DbaResult *rows)
{
  g_autoptr (DbaCatalog) catalog = NULL;
  g_autoptr (DbaSuspect) suspect = NULL;
  g_autoptr (GString) advice = g_string_new (NULL);
  Repair self = { call, .advice = advice };

  if (call->context->n_repairs >= (call->context->max_repairs ?: DEFAULT_REPAIRS)
      || !(g_error_matches (error, DBA_ERROR, DBA_ERROR_QUERY)
           || (rows != NULL && dba_suspect_found_nothing (rows)))
      || (catalog = dba_guard_load_catalog (call->guard, FALSE, call->cancellable, NULL)) == NULL)
    return NULL;

  if ((self.sql = suspect = dba_suspect_new (catalog, sql)) == NULL)
    return NULL;

  if (error == NULL)
    advise_on_filters (&self);
  else if (is_sql (&self))
    advise_on_error (&self, error);

  return advice->len > 0 ? g_strdup (g_strchomp (advice->str)) : NULL;
}
