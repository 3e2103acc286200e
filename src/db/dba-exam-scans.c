/* Missing indexes: for a table that is often scanned, the costliest statement that filters it by
 * columns which no index starts with. It reads these checks:
 *
 *   scans       _table_id, table_rows, _is_scanned, _is_mostly_scanned
 *   statements  query, calls, mean_ms, rows_per_call; optionally full_scans and _session_schema
 *   indexes     as in dba-exam-indexes.c
 *
 * and asks indexable.sql for the columns that are worth an index. */

#include "db/dba-doctor.h"

#include "sql/dba-lexer.h"
#include "sql/dba-mentions.h"
#include "sql/dba-words.h"

#define MAX_TABLES 20
#define MAX_COLUMNS 3
#define MIN_CALLS 5

/* A statement that returns more of the table than one part in this many gains nothing. */
#define MIN_SELECTIVITY 20

typedef struct
{
  DbaExam *exam;
  DbaExamRow *row;
  GStrv indexable; /* asked for when first needed */
} Table;

/* MariaDB's list of statements puts a name that is also a keyword in capitals. */
static gboolean
is_same_name (const Table *table, const char *a, const char *b)
{
  return (dba_exam_get_dialect (table->exam)->folds_to_lower ? strcmp (a, b)
                                                             : g_ascii_strcasecmp (a, b))
         == 0;
}

static const DbaMention *
find_mention (const Table *table, DbaExamRow *statement, GPtrArray *mentions)
{
  const char *schema = dba_exam_row_get (table->row, "schema_name");

  for (guint i = 0; i < mentions->len; i++)
    {
      const DbaMention *mention = mentions->pdata[i];
      const char *meant = mention->schema ?: dba_exam_row_get (statement, "_session_schema");

      if (is_same_name (table, mention->name, dba_exam_row_get (table->row, "table_name"))
          && g_str_equal (meant ?: schema, schema))
        return mention;
    }

  return NULL;
}

/* Lends the table's own spelling of a column that is worth an index, or NULL. */
static const char *
find_indexable (Table *table, const char *name)
{
  const char *schema = dba_exam_row_get (table->row, "schema_name");
  const char *own = dba_exam_row_get (table->row, "table_name");
  const DbaCell names[] = { { schema, strlen (schema), DBA_KIND_TEXT },
                            { own, strlen (own), DBA_KIND_TEXT } };

  if (table->indexable == NULL)
    table->indexable =
        dba_exam_ask (table->exam, dba_exam_get_sql (table->exam, "indexable"), names, 2)
            ?: g_new0 (char *, 1);

  for (char **column = table->indexable; *column != NULL; column++)
    if (is_same_name (table, *column, name))
      return *column;

  return NULL;
}

static gboolean
leads_an_index (const Table *table, const char *column)
{
  GPtrArray *indexes = dba_exam_get_rows (table->exam, "indexes");
  gsize length = strlen (column);

  for (guint i = 0; i < indexes->len; i++)
    {
      const char *columns = dba_exam_row_get (indexes->pdata[i], "_columns") ?: "";

      if (g_str_equal (dba_exam_row_get (indexes->pdata[i], "_table_id"),
                       dba_exam_row_get (table->row, "_table_id"))
          && strncmp (columns, column, length) == 0
          && (columns[length] == '\0' || columns[length] == '\x1f'))
        return TRUE;
    }

  return FALSE;
}

/* The column in "AND [table.]column OPERATOR value" whose name is at @index, or NULL. */
static char *
dup_filtered_column (const DbaDialect *dialect, GArray *tokens, guint index,
                     const DbaMention *mention)
{
  const DbaToken *value = dba_words_get (tokens, index + 2);
  gboolean is_qualified = dba_words_match (tokens, index - 1, ".");
  g_autofree char *qualifier = NULL;

  if (dba_token_is (value, "(") || dba_token_is (value, "ANY"))
    value = dba_words_get (tokens, index + (dba_token_is (value, "ANY") ? 4 : 3));
  if (!dba_token_is_name (dba_words_get (tokens, index))
      || !dba_words_match (tokens, index + 1, "= IN < <= > >= BETWEEN")
      || !dba_token_is_any (dba_words_get (tokens, index - (is_qualified ? 3 : 1)), "WHERE AND (")
      || (dba_token_is_name (value) && !dba_words_match (tokens, index + 3, "(")))
    return NULL;

  if (is_qualified)
    qualifier = dba_token_dup_name (dba_words_get (tokens, index - 2), dialect);
  if (is_qualified && !g_str_equal (qualifier, mention->alias ?: mention->name))
    return NULL;

  return dba_token_dup_name (dba_words_get (tokens, index), dialect);
}

/* Those compared for equality, and then one range. None where an index could serve already. */
static GPtrArray *
choose_columns (Table *table, GArray *tokens, const DbaMention *mention)
{
  GPtrArray *columns = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  gboolean is_filter = FALSE;
  const char *range = NULL;

  for (guint i = 0; i < tokens->len; i++)
    {
      const DbaToken *token = dba_words_get (tokens, i);
      g_autofree char *name = NULL;
      const char *column = NULL;

      if (dba_token_is_any (token, "WHERE SELECT GROUP ORDER HAVING RETURNING"))
        is_filter = dba_token_is (token, "WHERE");
      if (is_filter)
        name = dup_filtered_column (dba_exam_get_dialect (table->exam), tokens, i, mention);
      if (name != NULL)
        column = find_indexable (table, name);

      if ((is_filter && dba_token_is (token, "OR"))
          || (name != NULL && leads_an_index (table, column ?: name)))
        {
          g_ptr_array_set_size (columns, 0);
          return columns;
        }

      if (column == NULL || g_ptr_array_find (columns, column, NULL))
        continue;
      if (!dba_words_match (tokens, i + 1, "= IN"))
        range = range ?: column;
      else if (columns->len < MAX_COLUMNS)
        g_ptr_array_add (columns, (gpointer) column);
    }

  if (range != NULL && columns->len < MAX_COLUMNS && !g_ptr_array_find (columns, range, NULL))
    g_ptr_array_add (columns, (gpointer) range);

  return columns;
}

static gboolean
propose_for (Table *table, DbaExamRow *statement)
{
  const DbaDialect *dialect = dba_exam_get_dialect (table->exam);
  const char *sql = dba_exam_row_get (statement, "query");
  g_autoptr (GArray) tokens = NULL;
  g_autoptr (GPtrArray) mentions = NULL;
  g_autoptr (GPtrArray) columns = NULL;
  const DbaMention *mention = NULL;

  if (sql == NULL || dba_exam_row_get_int (statement, "calls", 0) < MIN_CALLS
      || dba_exam_row_get_int (statement, "full_scans", 1) == 0
      || dba_exam_row_get_int (statement, "rows_per_call", 0) * MIN_SELECTIVITY
             > dba_exam_row_get_int (table->row, "table_rows", 0))
    return FALSE;

  tokens = dba_lexer_tokenize (dialect, sql, -1);
  mentions = dba_sql_list_mentions (dialect, tokens);
  if ((mention = find_mention (table, statement, mentions)) == NULL)
    return FALSE;

  columns = choose_columns (table, tokens, mention);
  if (columns->len == 0
      || !dba_exam_propose_index (table->exam, table->row, (const char *const *) columns->pdata))
    return FALSE;

  dba_exam_row_set (table->row, "columns", dba_exam_row_get (table->row, "_new_columns"));
  dba_exam_row_set (table->row, "_object", dba_exam_row_get (table->row, "_new_columns"));
  dba_exam_row_set (table->row, "query", sql);
  dba_exam_row_set (table->row, "calls", dba_exam_row_get (statement, "calls"));
  dba_exam_row_set (table->row, "mean_ms", dba_exam_row_get (statement, "mean_ms"));
  dba_exam_add_finding (table->exam, "missing_index", DBA_SEVERITY_WARNING, table->row);
  return TRUE;
}

void
dba_judge_scans (DbaExam *exam, GPtrArray *rows)
{
  GPtrArray *statements =
      dba_exam_get_rows (exam, "indexes") != NULL ? dba_exam_get_rows (exam, "statements") : NULL;
  guint n_tried = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      Table table = { exam, rows->pdata[i] };
      gboolean proposed = FALSE;

      if (dba_exam_row_is_barred (table.row) || !dba_exam_row_get_int (table.row, "_is_scanned", 0))
        continue;

      if (statements != NULL && n_tried++ < MAX_TABLES)
        for (guint j = 0; !proposed && j < statements->len; j++)
          proposed = propose_for (&table, statements->pdata[j]);

      if (!proposed && dba_exam_row_get_int (table.row, "_is_mostly_scanned", FALSE))
        dba_exam_add_finding (exam, "full_scans", DBA_SEVERITY_NOTICE, table.row);
      g_strfreev (table.indexable);
    }
}
