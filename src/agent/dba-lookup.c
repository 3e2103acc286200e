#include "agent/dba-lookup.h"

#include "agent/dba-mentions.h"
#include "agent/dba-transcript.h"
#include "agent/dba-wording.h"
#include "base/dba-json.h"
#include "base/dba-markdown.h"
#include "db/dba-engine.h"
#include "knowledge/dba-name-words.h"

#include <glib/gi18n.h>

#define MAX_LISTED_TABLES 200
#define MAX_LISTED_FINDINGS 10

static void
add_call (DbaMessage *reply, const char *tool, const char *database, const char *name,
          const char *value)
{
  g_autoptr (JsonObject) arguments = json_object_new ();
  g_autofree char *text = NULL;

  dba_json_set_string (arguments, "database", database);
  if (name != NULL)
    dba_json_set_string (arguments, name, value);
  text = dba_json_object_to_string (arguments);
  dba_message_add_tool_call (reply, NULL, tool, text);
}

/* Those of @words that are neither filler nor the database's name. */
static void
keep_unknown (GPtrArray *words, const char *database)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_auto (GStrv) name_words = NULL;

  dba_name_words_append (name, database);
  name_words = g_strsplit (name->str, " ", -1);
  for (guint i = words->len; i-- > 0;)
    if (dba_wording_is_listed ("@filler", words->pdata[i])
        || g_strv_contains ((const char *const *) name_words, words->pdata[i]))
      g_ptr_array_remove_index (words, i);
}

/* As in "describe the ordres table", where the tool's error names the nearest. */
static gboolean
is_called_a_table (char **words, const char *word)
{
  for (guint i = 0; words[i] != NULL && words[i + 1] != NULL; i++)
    if ((words[i] == word && g_str_equal (words[i + 1], "table"))
        || (words[i + 1] == word && g_str_equal (words[i], "table")))
      return TRUE;

  return FALSE;
}

/* "Which tables have a primary key?" is not answered by a list of all. */
static gboolean
asks_for_some (char **words)
{
  static const char *const verbs[] = { "have", "has", "contain", "contains", NULL };

  for (guint i = 0; words[i] != NULL && words[i + 1] != NULL; i++)
    if ((g_str_has_prefix (words[i], "table") || g_str_has_prefix (words[i], "view")
         || g_str_equal (words[i], "that"))
        && g_strv_contains (verbs, words[i + 1]))
      return TRUE;

  return FALSE;
}

/* Adds to @describing the calls for the tables that the question names in this database, or to
 * @listing one for all, unless some of its words mean nothing there. */
static void
add_table_calls (DbaMessage *describing, DbaMessage *listing, const DbaWording *wording,
                 DbaCatalog *catalog, DbaGuard *guard, const char *database)
{
  g_autoptr (GPtrArray) tables = g_ptr_array_new ();
  g_autoptr (GPtrArray) others = g_ptr_array_new ();

  dba_mentions_add_named_tables (tables, catalog, wording->words, others);
  keep_unknown (others, dba_guard_get_name (guard));
  if (tables->len == 0 && others->len == 0 && !asks_for_some (wording->words))
    add_call (listing, "list_tables", database, NULL, NULL);
  if (tables->len == 0 && others->len == 1 && is_called_a_table (wording->words, others->pdata[0]))
    add_call (listing, "describe_table", database, "table", others->pdata[0]);

  for (guint i = 0; others->len == 0 && i < tables->len; i++)
    {
      g_autofree char *name = dba_catalog_dup_table_name (catalog, tables->pdata[i]);

      add_call (describing, "describe_table", database, "table", name);
    }
}

static DbaMessage *
plan_tables (const DbaWording *wording, const DbaRoute *route, GPtrArray *guards,
             GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaMessage) describing = dba_message_new (DBA_MESSAGE_ASSISTANT, "");
  g_autoptr (DbaMessage) listing = dba_message_new (DBA_MESSAGE_ASSISTANT, "");

  for (guint i = 0; i < guards->len; i++)
    {
      DbaGuard *guard = guards->pdata[i];
      const char *name = dba_guard_get_name (guard);
      g_autoptr (DbaCatalog) catalog = NULL;

      if (route->database != NULL && !g_str_equal (route->database, name))
        continue;
      if ((catalog = dba_guard_load_catalog (guard, FALSE, cancellable, error)) == NULL)
        return NULL;

      add_table_calls (describing, listing, wording, catalog, guard, guards->len > 1 ? name : NULL);
    }

  if (describing->tool_calls->len > 0)
    return g_steal_pointer (&describing);

  return listing->tool_calls->len > 0 ? g_steal_pointer (&listing) : NULL;
}

/* "Why is it slow?" may be about the last query, so the question must name the whole. */
static gboolean
asks_for_health (char **words, DbaGuard *guard)
{
  g_autoptr (GPtrArray) others = g_ptr_array_new ();
  gboolean names_whole = FALSE;

  for (char **word = words; *word != NULL; word++)
    if (dba_wording_is_listed ("@checkup", *word) || dba_wording_is_listed ("@database", *word))
      names_whole = TRUE;
    else if (!dba_wording_is_listed ("@checking", *word))
      g_ptr_array_add (others, *word);
  keep_unknown (others, dba_guard_get_name (guard));

  return names_whole && others->len == 0;
}

static DbaMessage *
plan_health (const DbaWording *wording, const DbaRoute *route, GPtrArray *guards)
{
  g_autoptr (DbaMessage) reply = dba_message_new (DBA_MESSAGE_ASSISTANT, "");

  for (guint i = 0; i < guards->len; i++)
    {
      DbaGuard *guard = guards->pdata[i];
      const char *name = dba_guard_get_name (guard);

      if ((route->database == NULL || g_str_equal (route->database, name))
          && dba_connection_get_engine (dba_guard_get_connection (guard))->doctor != NULL
          && asks_for_health (wording->words, guard))
        add_call (reply, "performance_report", guards->len > 1 ? name : NULL, NULL, NULL);
    }

  return reply->tool_calls->len > 0 ? g_steal_pointer (&reply) : NULL;
}

DbaMessage *
dba_lookup_plan (const char *question, DbaRoute *route, GPtrArray *guards,
                 GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaWording) wording = dba_wording_new (question);
  DbaMessage *reply = NULL;

  if (guards->len > 0 && wording->sql != NULL && g_strcmp0 (route->guidance, "validation") == 0)
    {
      reply = dba_message_new (DBA_MESSAGE_ASSISTANT, "");
      add_call (reply, "validate_query", route->database, "sql", wording->sql);
    }
  else if (wording->sql == NULL && g_strcmp0 (route->guidance, "performance") == 0)
    reply = plan_health (wording, route, guards);
  else if (route->intent->subject & (DBA_COMPONENT_SCHEMA | DBA_COMPONENT_DOCUMENTATION)
           && (reply = plan_tables (wording, route, guards, cancellable, error)) != NULL)
    {
      g_free (route->guidance);
      route->guidance = g_strdup ("schema");
    }

  return reply;
}

static void
append_names (GString *out, JsonArray *columns)
{
  for (guint i = 0; i < dba_json_array_get_length (columns); i++)
    dba_markdown_append_code (g_string_append (out, i > 0 ? ", " : " "),
                              dba_json_get_string (dba_json_array_get_object (columns, i), "name"));
}

static void
append_description (GString *out, JsonObject *table)
{
  JsonArray *columns = dba_json_get_array (table, "columns");
  guint n_columns = dba_json_array_get_length (columns);
  g_autoptr (GString) name = g_string_new (NULL);

  dba_markdown_append_code (name, dba_json_get_string (table, "name"));
  g_string_append_printf (out, ngettext ("%s has %u column:", "%s has %u columns:", n_columns),
                          name->str, n_columns);
  append_names (out, columns);
  g_string_append_c (out, '.');
}

static gboolean
has_several_schemas (JsonArray *tables)
{
  JsonObject *last = dba_json_array_get_object (tables, dba_json_array_get_length (tables) - 1);

  return g_strcmp0 (dba_json_get_string (dba_json_array_get_object (tables, 0), "schema"),
                    dba_json_get_string (last, "schema"))
         != 0;
}

static void
append_list (GString *out, const char *database, JsonArray *tables)
{
  guint n_tables = dba_json_array_get_length (tables);
  gboolean qualifies = n_tables > 0 && has_several_schemas (tables);
  g_autoptr (GString) name = g_string_new (NULL);

  dba_markdown_append_code (name, database);
  g_string_append_printf (
      out, ngettext ("%s has %'u table or view", "%s has %'u tables and views", n_tables),
      name->str, n_tables);

  for (guint i = 0; i < MIN (n_tables, MAX_LISTED_TABLES); i++)
    {
      JsonObject *table = dba_json_array_get_object (tables, i);

      g_string_printf (name, "%s%s%s", qualifies ? dba_json_get_string (table, "schema") : "",
                       qualifies ? "." : "", dba_json_get_string (table, "name"));
      dba_markdown_append_code (g_string_append (out, i > 0 ? ", " : ": "), name->str);
    }
  g_string_append (out, n_tables > MAX_LISTED_TABLES ? "…" : ".");
}

/* Of the schemas that the question names, if it names any. */
static void
append_listing (GString *out, const DbaToolResult *result, char **words)
{
  JsonArray *all = dba_json_get_array (result->data, "tables");
  g_autoptr (JsonArray) some = json_array_new ();
  g_autoptr (GString) names = g_string_new (NULL);
  const char *last = NULL;
  gboolean is_named = FALSE;

  for (guint i = 0; i < dba_json_array_get_length (all); i++)
    {
      JsonObject *table = dba_json_array_get_object (all, i);
      const char *schema = dba_json_get_string (table, "schema");

      if (g_strcmp0 (last, schema) != 0 && (is_named = dba_mentions_has_schema (words, schema)))
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", schema);
      if (is_named)
        json_array_add_object_element (some, json_object_ref (table));
      last = schema;
    }

  append_list (out, names->len > 0 ? names->str : result->database, names->len > 0 ? some : all);
}

static void
append_verdict (GString *out, JsonObject *verdict)
{
  if (dba_json_get_boolean (verdict, "valid", FALSE))
    g_string_append (out, _ ("The statement is valid. It was checked, and not run."));
  else
    {
      g_string_append_printf (out, "%s\n\n", _ ("The statement did not pass the check:"));
      dba_markdown_append_block (out, "text", dba_json_get_string (verdict, "error") ?: "");
    }
}

static void
append_findings (GString *out, const DbaToolResult *result)
{
  JsonArray *findings = dba_json_get_array (result->data, "findings");
  guint n = dba_json_array_get_length (findings);
  g_autoptr (GString) name = g_string_new (NULL);

  dba_markdown_append_code (name, result->database);
  if (n == 0)
    g_string_append_printf (out, _ ("The checks that could run on %s found no problem."),
                            name->str);
  else
    g_string_append_printf (
        out,
        ngettext ("The health report on %s has %'u finding:",
                  "The health report on %s has %'u findings, the gravest first:", n),
        name->str, n);

  for (guint i = 0; i < MIN (n, MAX_LISTED_FINDINGS); i++)
    dba_markdown_append_text (
        g_string_append (out, i > 0 ? "\n- " : "\n\n- "),
        dba_json_get_string (dba_json_array_get_object (findings, i), "title"));
  g_string_append (out, n > MAX_LISTED_FINDINGS ? "\n- …" : "");
}

static void
append_result (GString *out, const DbaStep *step, char **words)
{
  const DbaToolResult *result = step->result;

  if (result->error_code != NULL)
    dba_markdown_append_text (out, result->error_message);
  else if (g_str_equal (step->message->tool_name, "validate_query"))
    append_verdict (out, result->data);
  else if (g_str_equal (step->message->tool_name, "performance_report"))
    append_findings (out, result);
  else if (g_str_equal (step->message->tool_name, "list_tables"))
    append_listing (out, result, words);
  else
    append_description (out, result->data);
}

char *
dba_lookup_dup_answer (GPtrArray *history)
{
  guint first = dba_transcript_find_turn (history);
  g_autoptr (DbaWording) wording =
      dba_wording_new (((DbaStep *) history->pdata[first])->message->text);
  GString *out = g_string_new (NULL);

  for (guint i = first; i < history->len; i++)
    if (((DbaStep *) history->pdata[i])->kind == DBA_STEP_TOOL)
      append_result (g_string_append (out, out->len > 0 ? "\n\n" : ""), history->pdata[i],
                     wording->words);

  return g_strchomp (g_string_free (out, FALSE));
}
