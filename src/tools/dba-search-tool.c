/* search_tables, in one database or across all that are open. */

#include "tools/dba-table-tools.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "knowledge/dba-schema-text.h"
#include "knowledge/dba-table-search.h"

#define DEFAULT_HITS 8

/* What one database gave. */
typedef struct
{
  DbaGuard *guard;
  DbaFound *found;
  guint n_shown;
} Part;

static void
part_clear (gpointer data)
{
  dba_found_free (((Part *) data)->found);
}

static gboolean
add_part (GArray *parts, const DbaInvocation *call, DbaGuard *guard, guint limit, GError **error)
{
  g_autoptr (DbaCatalog) catalog = dba_table_search_load_catalog (guard, call->cancellable, error);
  Part part = { guard };

  if (catalog != NULL)
    part.found =
        dba_table_search_run (guard, catalog, dba_json_get_string (call->arguments, "query"), limit,
                              DBA_SEARCH_FAVOUR_HOT, call->cancellable, error);
  if (part.found != NULL)
    g_array_append_val (parts, part);

  return part.found != NULL;
}

/* One database that is down does not hide the others. */
static gboolean
add_all_parts (GArray *parts, const DbaInvocation *call, guint limit, GString *text, GError **error)
{
  for (guint i = 0; i < call->context->guards->len; i++)
    {
      DbaGuard *guard = call->context->guards->pdata[i];
      g_autoptr (GError) failure = NULL;

      if (add_part (parts, call, guard, limit, &failure))
        continue;
      if (dba_error_is_cancelled (failure)
          || (parts->len == 0 && i + 1 == call->context->guards->len))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }

      g_string_append_printf (text, "The database \"%s\" could not be searched: %s\n",
                              dba_guard_get_name (guard), failure->message);
    }

  return TRUE;
}

static int
compare_parts (gconstpointer a, gconstpointer b)
{
  return (int) ((const Part *) b)->found->n_words - (int) ((const Part *) a)->found->n_words;
}

/* Scores mean nothing from one catalog to another, so each database gets places in proportion to
 * how many of the words it matches. */
static void
share_places (GArray *parts, guint limit)
{
  g_array_sort (parts, compare_parts);
  for (guint place = 0; place < limit; place++)
    {
      Part *next = NULL;
      double best = 0;

      for (guint i = 0; i < parts->len; i++)
        {
          Part *part = &g_array_index (parts, Part, i);
          double claim = (part->found->n_words + 0.5) / (part->n_shown + 0.5);

          if (part->n_shown < part->found->tables->len && claim > best)
            {
              next = part;
              best = claim;
            }
        }

      if (next == NULL)
        break;
      next->n_shown++;
    }
}

static void
add_hit (JsonArray *hits, DbaGuard *guard, const DbaTable *table)
{
  JsonObject *hit = dba_json_array_add_object (hits);
  JsonArray *columns = NULL;

  dba_json_set_string (hit, "database", dba_guard_get_name (guard));
  dba_table_summarize (hit, table);
  columns = dba_json_add_array (hit, "columns");
  for (guint i = 0; i < table->columns->len; i++)
    json_array_add_string_element (columns, ((DbaTableColumn *) table->columns->pdata[i])->name);
}

static gboolean
is_shown (const Part *part, const DbaTable *table)
{
  guint index = 0;

  return g_ptr_array_find (part->found->tables, table, &index) && index < part->n_shown;
}

static void
describe_part (const Part *part, GString *text, JsonArray *hits, GCancellable *cancellable)
{
  const DbaFound *found = part->found;
  g_autoptr (DbaLessons) lessons = dba_lessons_load_visible (part->guard, cancellable, NULL);
  GPtrArray *all = dba_joins_get_all (found->joins);
  g_autoptr (GPtrArray) joins = g_ptr_array_new ();

  for (guint i = 0; i < part->n_shown; i++)
    {
      dba_schema_text_append_noted_table (text, found->catalog, found->tables->pdata[i], lessons);
      add_hit (hits, part->guard, found->tables->pdata[i]);
    }

  for (guint i = 0; i < all->len; i++)
    {
      const DbaJoin *join = all->pdata[i];

      if (is_shown (part, join->table) && is_shown (part, join->target))
        g_ptr_array_add (joins, all->pdata[i]);
    }
  dba_likely_joins_describe (found->catalog, joins, NULL, text);
}

/* For the person alone: the model can do nothing about a cache. */
static void
describe_search (const Part *part, JsonObject *object)
{
  const DbaFound *found = part->found;

  dba_json_set_string (object, "database", dba_guard_get_name (part->guard));
  dba_json_set_string (object, "ranking_from", dba_tier_get_name (found->ranking_tier));
  dba_json_set_string (object, "index_from", dba_tier_get_name (found->words_tier));
  json_object_set_boolean_member (object, "embeddings", found->blended);
  json_object_set_int_member (object, "tables_embedded", found->n_embedded);
  dba_json_set_strings (object, "problems", found->problems);
}

static gboolean
run_search_tables (const DbaInvocation *call, GError **error)
{
  gboolean everywhere =
      call->context->guards->len > 1 && dba_json_get_string (call->arguments, "database") == NULL;
  guint limit = MIN (dba_json_get_int (call->arguments, "limit", 0) ?: DEFAULT_HITS, G_MAXINT);
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));
  g_autoptr (GString) text = g_string_new (NULL);
  JsonArray *hits = NULL;
  JsonArray *searches = NULL;

  g_array_set_clear_func (parts, part_clear);
  if (everywhere ? !add_all_parts (parts, call, limit, text, error)
                 : !add_part (parts, call, call->guard, limit, error))
    return FALSE;

  share_places (parts, limit);
  call->result->data = json_object_new ();
  hits = dba_json_add_array (call->result->data, "tables");
  searches = dba_json_add_array (call->result->data, "searches");
  for (guint i = 0; i < parts->len; i++)
    {
      const Part *part = &g_array_index (parts, Part, i);

      if (everywhere && part->n_shown > 0)
        g_string_append_printf (text, "In the database \"%s\":\n",
                                dba_guard_get_name (part->guard));
      describe_part (part, text, hits, call->cancellable);
      describe_search (part, dba_json_array_add_object (searches));
    }

  if (json_array_get_length (hits) == 0)
    g_string_append (text, "No table matches. Try other words, or list_tables.");
  call->result->text = g_strdup (text->str);

  return TRUE;
}

const DbaTool dba_search_tables_tool = {
  .name = "search_tables",
  .description = "Find tables by words in their names, columns and comments, in every database "
                 "unless you name one. Gives their columns, and the tables that join them.",
  .access = DBA_ACCESS_READ,
  .essential = TRUE,
  .params =
      (const DbaParam[]){
          { "query", DBA_PARAM_STRING,
            "A few words; without any, the most used tables come first" },
          { "limit", DBA_PARAM_INTEGER, "How many tables; 8 by default" },
          { 0 },
      },
  .run = run_search_tables,
};
