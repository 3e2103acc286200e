#include "agent/dba-prompt.h"

#include "base/dba-files.h"
#include "db/dba-engine.h"
#include "knowledge/dba-schema-text.h"
#include "knowledge/dba-table-search.h"

/* A schema that the model is to search gets little room, however large the context is. */
#define SEARCHED_TABLE_BYTES ((gsize) 300)
#define MIN_SEARCHED_TABLES 30

char *
dba_prompt_format_day (gint64 time)
{
  static const char *const days[] = { "Monday", "Tuesday",  "Wednesday", "Thursday",
                                      "Friday", "Saturday", "Sunday" };
  g_autoptr (GDateTime) date = g_date_time_new_from_unix_local (time / G_USEC_PER_SEC);
  g_autofree char *iso = g_date_time_format (date, "%F");

  return g_strdup_printf ("%s, %s", days[g_date_time_get_day_of_week (date) - 1], iso);
}

static void
append_file (GString *text, const char *folder, const char *name)
{
  g_autofree char *path = g_strdup_printf ("%s/%s.md", folder, name);

  g_string_append (text, dba_data_get_text (path));
}

static void
add_once (GPtrArray *tables, const DbaTable *table)
{
  if (!g_ptr_array_find (tables, table, NULL))
    g_ptr_array_add (tables, (gpointer) table);
}

/* What a search for the topic finds, and then the primary schema's tables. */
static GPtrArray *
rank_tables (DbaGuard *guard, DbaCatalog *catalog, const DbaPrompt *prompt,
             GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaFound) found = dba_table_search_run (
      guard, catalog, prompt->topic, prompt->max_tables, DBA_SEARCH_STEADY, cancellable, error);
  GPtrArray *ranked = found != NULL ? g_ptr_array_ref (found->tables) : NULL;
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  const char *primary_schema = policy->primary_schema ?: catalog->default_schema;

  if (ranked == NULL)
    return NULL;

  for (guint i = 0; i < catalog->tables->len && ranked->len < prompt->max_tables; i++)
    if (g_strcmp0 (((DbaTable *) catalog->tables->pdata[i])->schema, primary_schema) == 0)
      add_once (ranked, catalog->tables->pdata[i]);

  return ranked;
}

/* Returns: the tables that fitted before @text reached the length @end. */
static GPtrArray *
append_tables (GString *text, DbaCatalog *catalog, DbaLessons *lessons, GPtrArray *tables,
               gsize end)
{
  GPtrArray *shown = g_ptr_array_new ();

  for (guint i = 0; i < tables->len; i++)
    {
      gsize before = text->len;

      dba_schema_text_append_noted_table (text, catalog, tables->pdata[i], lessons);
      if (text->len > end)
        g_string_truncate (text, before);
      else
        g_ptr_array_add (shown, tables->pdata[i]);
    }

  return shown;
}

static void
append_other_names (GString *text, DbaCatalog *catalog, GPtrArray *shown, gsize end)
{
  const char *separator = ": ";

  g_string_append_printf (text, "%u more tables are not described here",
                          catalog->tables->len - shown->len);
  for (guint i = 0; i < catalog->tables->len; i++)
    {
      if (g_ptr_array_find (shown, catalog->tables->pdata[i], NULL))
        continue;
      if (text->len > end)
        {
          g_string_append (text, " and others");
          break;
        }

      dba_schema_text_append_name (g_string_append (text, separator), catalog,
                                   catalog->tables->pdata[i]);
      separator = ", ";
    }
  g_string_append (text, ".\n");
}

static gboolean
append_schema (GString *text, DbaGuard *guard, DbaCatalog *catalog, const DbaPrompt *prompt,
               GCancellable *cancellable, GError **error)
{
  gsize start = text->len;
  gsize budget = prompt->max_schema_bytes / prompt->guards->len;
  g_autoptr (GPtrArray) ranked = NULL;
  g_autoptr (GPtrArray) shown = NULL;
  g_autoptr (DbaLessons) lessons = dba_lessons_load_visible (guard, cancellable, error);

  if (lessons == NULL)
    return FALSE;

  if (catalog->tables->len <= prompt->max_tables)
    {
      g_autoptr (GPtrArray) all =
          append_tables (text, catalog, lessons, catalog->tables, start + budget);

      if (all->len == 0 && catalog->tables->len == 0)
        g_string_append (text, "It has no tables.\n");
      if (all->len == catalog->tables->len)
        return TRUE;
      g_string_truncate (text, start);
    }

  if ((ranked = rank_tables (guard, catalog, prompt, cancellable, error)) == NULL)
    return FALSE;

  if (catalog->tables->len > prompt->max_tables)
    budget = MIN (budget, MAX (prompt->max_tables, MIN_SEARCHED_TABLES) * SEARCHED_TABLE_BYTES
                              / prompt->guards->len);
  shown = append_tables (text, catalog, lessons, ranked, start + budget * 4 / 5);
  append_other_names (text, catalog, shown, MIN (start + budget, text->len + budget / 5));

  return TRUE;
}

static gboolean
append_database (GString *text, DbaGuard *guard, const DbaPrompt *prompt, GCancellable *cancellable,
                 GError **error)
{
  const DbaEngine *engine = dba_guard_get_engine (guard);
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  g_autoptr (DbaCatalog) catalog = dba_table_search_load_catalog (guard, cancellable, error);

  if (catalog == NULL)
    return FALSE;

  g_string_append_printf (text, "\n# Database \"%s\" (%s)\n", dba_guard_get_name (guard),
                          catalog->server_version);
  append_file (text, "prompts/dialects", engine->id);
  g_string_append (text, policy->allow_writes
                             ? "The person approves each INSERT, UPDATE or DELETE before it runs.\n"
                             : "It is read-only for you.\n");
  if (policy->exposure == DBA_EXPOSURE_SCHEMA_ONLY)
    g_string_append (text, "The person sees the rows of your queries here, and you do not.\n");
  if (policy->primary_schema != NULL)
    g_string_append_printf (text, "Prefer the schema %s.\n", policy->primary_schema);
  if (policy->description != NULL)
    g_string_append_printf (text, "The person describes it so: %s\n", policy->description);

  return append_schema (g_string_append_c (text, '\n'), guard, catalog, prompt, cancellable, error);
}

char *
dba_prompt_build (const DbaPrompt *prompt, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *day = dba_prompt_format_day (prompt->time);

  append_file (text, "prompts", prompt->instructions);
  if (prompt->can_combine)
    append_file (text, "prompts", "several");
  g_string_append_printf (text, "Today is %s.\n", day);
  if (prompt->guards->len == 0)
    g_string_append (text,
                     "No database is open, so you can run no query. Say so if one is needed.\n");

  for (guint i = 0; i < prompt->guards->len; i++)
    if (!append_database (text, prompt->guards->pdata[i], prompt, cancellable, error))
      return NULL;

  return g_string_free (g_steal_pointer (&text), FALSE);
}
