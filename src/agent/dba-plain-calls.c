#include "agent/dba-plain-calls.h"

#include "base/dba-json.h"
#include "sql/dba-openings.h"
#include "tools/dba-tool.h"

#include <string.h>

/* Unfenced, a query has to be in capitals, or "Select the table that you mean" would be one. */
#define SQL_QUERY                                                                                  \
  "```[a-zA-Z]*\\s+((?:--[^\\n]*\\n\\s*)*\\(?(?i:SELECT|WITH)\\b.*?)(?:```|\\z)"                   \
  "|(?:\\A|\\n|:)[ \\t]*`?((?:SELECT|WITH)\\s[^`]*?(?:;(?=[ \\t`]*(?:\\n|\\z))|(?=`)|\\z))`?"
#define NATIVE_QUERY                                                                               \
  "```[a-zA-Z]*\\s+((?://[^\\n]*\\n\\s*)*" DBA_NATIVE_OPENING ".*?)(?:```|\\z)"                    \
  "|\\A\\s*`?(" DBA_NATIVE_OPENING "[^`]*)`?"

/* An answer may quote JSON with many a brace; a call comes early. */
#define MAX_OBJECTS 32

/* Takes @text. The provider's own form of the reply no longer matches it. */
static void
set_text (DbaMessage *reply, char *text)
{
  g_free (reply->text);
  reply->text = g_strstrip (text);
  g_clear_pointer (&reply->native, json_node_unref);
}

void
dba_plain_calls_add_query (DbaMessage *reply, const char *sql)
{
  g_autoptr (GString) arguments = g_string_new ("{\"sql\": ");

  dba_json_append_string (arguments, sql, -1);
  dba_message_add_tool_call (reply, NULL, "query", g_string_append_c (arguments, '}')->str);
}

static gboolean
add_call (DbaMessage *reply, JsonObject *written)
{
  JsonObject *call = dba_json_get_object (written, "function") ?: written;
  const char *name = dba_json_get_string (call, "name") ?: dba_json_get_string (call, "tool");
  JsonObject *arguments =
      dba_json_get_object (call, "arguments") ?: dba_json_get_object (call, "parameters");
  g_autofree char *text = arguments != NULL ? dba_json_object_to_string (arguments) : NULL;
  const char *sql = dba_json_get_string (call, "sql");

  if (dba_tools_find (name) != NULL && sql == NULL)
    dba_message_add_tool_call (reply, NULL, name,
                               text ?: dba_json_get_string (call, "arguments") ?: "{}");
  else if (sql != NULL && *sql != '\0')
    dba_plain_calls_add_query (reply, sql);
  else
    return FALSE;

  return TRUE;
}

/* What is left of the tags, fences and brackets that stood round the calls. */
static char *
remove_wrapping (const char *text)
{
  g_autoptr (GRegex) wrapping = g_regex_new (
      "</?(tool_call|function_call|tools?)>|<\\|python_tag\\|>|\\[TOOL_CALLS\\]|\\[[\\s,]*\\]", 0,
      0, NULL);
  g_autoptr (GRegex) empty_fence = g_regex_new ("```\\w*\\s*```", 0, 0, NULL);
  g_autofree char *bare = g_regex_replace_literal (wrapping, text, -1, 0, "", 0, NULL);

  return g_regex_replace_literal (empty_fence, bare, -1, 0, "", 0, NULL);
}

static void
unwrap_answer (DbaMessage *reply)
{
  g_autofree char *text = g_strstrip (g_strdup (reply->text));
  g_autoptr (JsonObject) object = *text == '{' && dba_json_measure_object (text) == strlen (text)
                                      ? dba_json_parse_object (text, -1, NULL)
                                      : NULL;
  const char *answer = dba_json_get_string (object, "answer");
  gboolean no_sql = answer != NULL && json_object_has_member (object, "sql")
                    && json_object_get_null_member (object, "sql");

  if (answer != NULL && json_object_get_size (object) == (no_sql ? 2 : 1))
    set_text (reply, g_strdup (answer));
}

gboolean
dba_plain_calls_recover_json (DbaMessage *reply)
{
  g_autoptr (GString) prose = g_string_new (NULL);
  const char *rest = NULL;
  const char *start = NULL;

  /* A small model may put its call inside the answer. */
  unwrap_answer (reply);
  rest = reply->text;

  for (guint i = 0; i < MAX_OBJECTS && (start = strchr (rest, '{')) != NULL; i++)
    {
      gsize length = dba_json_measure_object (start);
      g_autoptr (JsonObject) object =
          length > 0 ? dba_json_parse_object (start, length, NULL) : NULL;
      const char *end = start + (object != NULL ? length : 1);

      g_string_append_len (prose, rest, (object && add_call (reply, object) ? start : end) - rest);
      rest = end;
    }

  if (reply->tool_calls->len == 0)
    return FALSE;

  set_text (reply, remove_wrapping (g_string_append (prose, rest)->str));

  return TRUE;
}

gboolean
dba_plain_calls_recover_sql (DbaMessage *reply, const DbaDialect *dialect, gsize max_prose)
{
  g_autoptr (GRegex) query = g_regex_new (
      dba_dialect_is_sql (dialect) ? "(?|" SQL_QUERY ")" : "(?|" NATIVE_QUERY "|" SQL_QUERY ")",
      G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *sql = NULL;
  int start = 0;
  int end = 0;

  if (!g_regex_match (query, reply->text, 0, &match))
    return FALSE;

  g_match_info_fetch_pos (match, 0, &start, &end);
  if (strlen (reply->text) - (end - start) > max_prose)
    return FALSE;

  /* What follows the query was written without its rows, so it can only be a guess. */
  sql = g_strstrip (g_match_info_fetch (match, 1));
  dba_plain_calls_add_query (reply, sql);
  set_text (reply, g_strndup (reply->text, start));

  return TRUE;
}
