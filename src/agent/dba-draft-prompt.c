#include "agent/dba-draft-prompt.h"

#include "agent/dba-prompt.h"
#include "base/dba-files.h"
#include "db/dba-engine.h"
#include "knowledge/dba-join-path.h"
#include "knowledge/dba-schema-text.h"

#define MAX_NEIGHBORS 3

char *
dba_draft_prompt_dup_system (const DbaDraftPrompt *self)
{
  const DbaEngine *engine = dba_guard_get_engine (self->topic->guard);
  g_autofree char *dialect = g_strdup_printf ("prompts/dialects/%s.md", engine->id);
  g_autofree char *day = dba_prompt_format_day (self->time);

  return g_strdup_printf ("%s%sToday is %s.", dba_data_get_text ("prompts/draft.md"),
                          dba_data_get_text (dialect), day);
}

static GPtrArray *
list_tables (const DbaTopic *topic, const DbaDraftWay *way)
{
  GPtrArray *tables = g_ptr_array_copy (topic->tables, NULL, NULL);
  GPtrArray *joins = dba_joins_get_all (topic->joins);
  guint limit = tables->len + (way->is_wide ? MAX_NEIGHBORS : 0);

  for (guint i = 0; i < joins->len && tables->len < limit; i++)
    {
      const DbaJoin *join = joins->pdata[i];
      const DbaTable *other = g_ptr_array_find (topic->tables, join->table, NULL)    ? join->target
                              : g_ptr_array_find (topic->tables, join->target, NULL) ? join->table
                                                                                     : NULL;

      if (other != NULL && join->column != NULL && !g_ptr_array_find (tables, other, NULL))
        g_ptr_array_add (tables, (gpointer) other);
    }

  return tables;
}

static gboolean
is_among (const char *schema, const char *name, gpointer data)
{
  GPtrArray *tables = data;

  for (guint i = 0; i < tables->len; i++)
    if (g_str_equal (((DbaTable *) tables->pdata[i])->name, name)
        && g_str_equal (((DbaTable *) tables->pdata[i])->schema, schema))
      return TRUE;

  return FALSE;
}

static void
append_guessed_joins (GString *text, const DbaTopic *topic, GPtrArray *tables)
{
  GPtrArray *joins = dba_joins_get_all (topic->joins);

  for (guint i = 0; i < joins->len; i++)
    {
      const DbaJoin *join = joins->pdata[i];

      if (join->table->foreign_keys->len > 0 || !g_ptr_array_find (tables, join->table, NULL)
          || !g_ptr_array_find (tables, join->target, NULL))
        continue;

      dba_join_path_append_column (g_string_append (text, "-- Join on "), topic->catalog,
                                   join->table, join->column);
      dba_join_path_append_column (g_string_append (text, " = "), topic->catalog, join->target,
                                   join->target_column);
      g_string_append_c (text, '\n');
    }
}

/* A key that leads to a table that is not shown would tempt the model to join it. */
static void
append_schema (GString *text, const DbaDraftPrompt *self, const DbaDraftWay *way,
               GCancellable *cancellable)
{
  const DbaTopic *topic = self->topic;
  g_autoptr (GPtrArray) tables = list_tables (topic, way);
  g_autoptr (DbaCatalog) shown = dba_catalog_filter (topic->catalog, is_among, tables);
  g_autoptr (DbaLessons) lessons = dba_lessons_load_visible (topic->guard, cancellable, NULL);
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (topic->guard);

  if (policy->description != NULL)
    g_string_append_printf (text, "%s\n", policy->description);

  for (guint i = 0; i < tables->len && text->len < self->max_schema_bytes; i++)
    {
      const DbaTable *table = tables->pdata[way->is_reversed ? tables->len - 1 - i : i];

      dba_schema_text_append_noted_table (
          text, shown, dba_catalog_get_table (shown, table->schema, table->name), lessons);
    }

  append_guessed_joins (text, topic, tables);
  dba_topic_append_codes (text, topic, tables, self->question, cancellable);
}

static void
add_message (GPtrArray *messages, const char *text)
{
  g_ptr_array_add (
      messages,
      dba_message_new (messages->len % 2 ? DBA_MESSAGE_ASSISTANT : DBA_MESSAGE_USER, text));
}

GPtrArray *
dba_draft_prompt_build (const DbaDraftPrompt *self, const DbaDraftWay *way,
                        GCancellable *cancellable)
{
  GPtrArray *messages = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_message_unref);
  g_auto (GStrv) examples =
      g_strsplit (dba_data_get_text ("prompts/draft-examples.md"), "\n---\n", -1);
  /* The examples are in SQL, which the model would copy. */
  gboolean has_examples = way->has_examples && dba_dialect_is_sql (self->topic->catalog->dialect);
  g_autoptr (GString) text = g_string_new (has_examples ? "Now another database.\n" : NULL);

  for (char **example = examples; has_examples && *example != NULL; example++)
    add_message (messages, g_strchomp (*example));

  append_schema (text, self, way, cancellable);
  g_string_append_printf (text, "\n%s", self->earlier_question ?: self->question);
  add_message (messages, text->str);
  if (self->earlier_question != NULL)
    {
      add_message (messages, self->earlier_sql);
      add_message (messages, self->question);
    }

  return messages;
}
