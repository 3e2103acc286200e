#include "app/dba-mcp-file.h"

#include "app/dba-dotenv.h"
#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-files.h"
#include "base/dba-json-span.h"

#include <glib/gi18n.h>

#define MAX_SERVERS 100
#define MAX_SHOWN_CHARS 200

typedef struct
{
  DbaSettings *settings;
  DbaMcpEntry *entry;
  DbaJsonSpan object;
} Reading;

char *
dba_mcp_file_find (DbaSettings *settings)
{
  g_autofree char *named = dba_settings_dup_string (settings, "mcp.config");
  g_autofree char *path =
      named != NULL ? dba_files_expand_home (named) : dba_files_build_config_path ("mcp.json");
  g_autofree char *older = dba_files_expand_home ("~/.dbagent/mcp.json");

  if (named == NULL && !g_file_test (path, G_FILE_TEST_EXISTS)
      && g_file_test (older, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&older);

  return g_canonicalize_filename (path, dba_settings_get_folder (settings));
}

/* The first one stands. */
G_GNUC_PRINTF (2, 3)
static void
complain (Reading *reading, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  if (reading->entry->problem == NULL)
    reading->entry->problem = g_strdup_vprintf (format, arguments);
  va_end (arguments);
}

/* Some editors write ${env:NAME}. */
static char *
lookup_cb (const char *name, gpointer data)
{
  Reading *reading = data;
  char *value = dba_settings_dup_variable (
      reading->settings, name + (g_str_has_prefix (name, "env:") ? strlen ("env:") : 0));

  if (value != NULL)
    g_ptr_array_add (reading->entry->secrets, g_strdup (value));
  return value;
}

/* A port or a switch is often written without quotes. Never NULL. */
static char *
dup_value (Reading *reading, const char *name, DbaJsonSpan value)
{
  DbaJsonType type = dba_json_span_get_type (value);
  g_autofree char *written = dba_json_span_dup_text (value);
  g_autofree char *unset = NULL;
  char *text = dba_dotenv_expand (written ?: "", lookup_cb, reading, &unset);

  if (written == NULL || type == DBA_JSON_ARRAY || type == DBA_JSON_OBJECT)
    complain (reading, _ ("“%s” must be text."), name);
  else if (text == NULL)
    complain (reading, _ ("The variable %s is not set."), unset);

  return text ?: g_strdup ("");
}

/* Absent if it is missing or null, or is not of that type. */
static DbaJsonSpan
get_member (Reading *reading, const char *name, DbaJsonType wanted)
{
  DbaJsonSpan value = dba_json_span_get (reading->object, name);
  DbaJsonType type = dba_json_span_get_type (value);

  if (type != wanted && type != DBA_JSON_ABSENT && type != DBA_JSON_NULL)
    complain (reading,
              wanted == DBA_JSON_ARRAY    ? _ ("“%s” must be a list in [brackets].")
              : wanted == DBA_JSON_OBJECT ? _ ("“%s” must be an object in {braces}.")
                                          : _ ("“%s” must be text."),
              name);

  return type == wanted ? value : (DbaJsonSpan){ 0 };
}

static void
read_pairs (Reading *reading, const char *member)
{
  DbaJsonSpan object = get_member (reading, member, DBA_JSON_OBJECT);

  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (object, &key, &value);)
    {
      char *name = dba_json_span_dup_text (key);
      char *text = dup_value (reading, name, value);

      if (!g_regex_match_simple ("^[A-Za-z0-9_.-]+\\z", name, 0, 0))
        complain (reading, _ ("“%s” cannot be a name in “%s”."), name, member);
      if (reading->entry->is_http && strpbrk (g_strstrip (text), "\r\n") != NULL)
        complain (reading, _ ("The header “%s” holds a line break."), name);
      g_ptr_array_add (reading->entry->pairs, name);
      g_ptr_array_add (reading->entry->pairs, text);
    }
}

static void
add_target (Reading *reading, const char *name, DbaJsonSpan value, GString *shown)
{
  g_autofree char *text = dup_value (reading, name, value);
  g_autofree char *written = dba_json_span_dup_text (value);
  gboolean follows_option =
      g_regex_match_simple ("-(password|key|token|secret)\\z", shown->str, G_REGEX_CASELESS, 0);
  g_autofree char *hidden = dba_text_hide_secrets (follows_option ? "…" : written ?: "");

  g_ptr_array_add (reading->entry->target, dba_files_expand_home (text));
  g_string_append_printf (shown, "%s%s", shown->len > 0 ? " " : "", hidden);
}

static void
read_command (Reading *reading, DbaJsonSpan command, GString *shown)
{
  DbaJsonSpan arguments = get_member (reading, "args", DBA_JSON_ARRAY);
  DbaJsonSpan folder = get_member (reading, "cwd", DBA_JSON_STRING);
  g_autofree char *path = folder.text != NULL ? dup_value (reading, "cwd", folder) : NULL;

  add_target (reading, "command", command, shown);
  for (DbaJsonSpan argument = { 0 }; dba_json_span_next (arguments, NULL, &argument);)
    add_target (reading, "args", argument, shown);
  read_pairs (reading, "env");
  reading->entry->folder = path != NULL ? dba_files_expand_home (path) : NULL;
}

static gboolean
is_disabled (DbaSettings *settings, const char *name)
{
  g_autofree char *list = dba_settings_dup_union (settings, "mcp.disabled");
  g_auto (GStrv) names = g_strsplit (list ?: "", ",", -1);

  return g_strv_contains ((const char *const *) names, name);
}

static DbaMcpEntry *
read_entry (DbaSettings *settings, const char *name, DbaJsonSpan object)
{
  DbaMcpEntry *entry = dba_mcp_entry_new (name);
  Reading reading = { settings, entry, object };
  DbaJsonSpan command = get_member (&reading, "command", DBA_JSON_STRING);
  DbaJsonSpan url = get_member (&reading, "url", DBA_JSON_STRING);
  g_autoptr (GString) shown = g_string_new (NULL);

  if (!g_regex_match_simple ("^[^,\\s](?:[^,\\p{Cc}]*[^,\\s])?\\z", name, 0, 0))
    complain (&reading, _ ("A name holds no comma, and no space at either end."));
  if ((command.text == NULL) == (url.text == NULL))
    complain (&reading, _ ("It needs either a “command” or a “url”."));
  if (dba_json_span_equals (dba_json_span_get (object, "type"), "sse"))
    complain (&reading,
              _ ("The older “sse” transport is not supported. Use its Streamable HTTP address."));

  entry->is_http = url.text != NULL;
  if (entry->is_http)
    {
      add_target (&reading, "url", url, shown);
      read_pairs (&reading, "headers");
    }
  else if (command.text != NULL)
    read_command (&reading, command, shown);

  entry->shown = dba_text_shorten (shown->str, MAX_SHOWN_CHARS);
  entry->disabled_in_file = dba_json_span_equals (dba_json_span_get (object, "disabled"), "true");
  entry->disabled = entry->disabled_in_file || is_disabled (settings, name);
  return entry;
}

static gboolean
find_servers (const char *path, const char *text, DbaJsonSpan *servers, GError **error)
{
  g_autoptr (GError) cause = NULL;
  DbaJsonSpan whole = { 0 };

  if (!dba_json_span_parse (&whole, text[strspn (text, " \t\r\n")] != '\0' ? text : "{}", -1,
                            &cause))
    {
      glong offset = CLAMP (dba_error_get_position (cause) - 1, 0, g_utf8_strlen (text, -1));

      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("%s, line %u: %s"), path,
                   dba_text_get_line (text, g_utf8_offset_to_pointer (text, offset)),
                   cause->message);
      dba_error_set_hint (error, _ ("JSON has only straight double quotes, no comments, and no "
                                    "comma before a closing bracket."));
      return FALSE;
    }

  *servers = dba_json_span_get (whole, "mcpServers");
  if (servers->text == NULL)
    *servers = dba_json_span_count (whole) > 0 ? dba_json_span_get (whole, "servers") : whole;
  if (dba_json_span_get_type (*servers) == DBA_JSON_OBJECT
      && dba_json_span_count (*servers) <= MAX_SERVERS)
    return TRUE;

  return dba_fail_usage (
      error, _ ("%s: expected {\"mcpServers\": {\"NAME\": {…}}}, with up to %d servers"), path,
      MAX_SERVERS);
}

GPtrArray *
dba_mcp_file_read (DbaSettings *settings, GError **error)
{
  g_autoptr (GPtrArray) entries =
      g_ptr_array_new_with_free_func ((GDestroyNotify) dba_mcp_entry_unref);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *named = dba_settings_dup_string (settings, "mcp.config");
  g_autofree char *path = dba_mcp_file_find (settings);
  g_autofree char *text = NULL;
  DbaJsonSpan servers = { 0 };

  if (named == NULL && !g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&entries);
  if ((text = dba_text_read_file (path, error)) == NULL
      || !find_servers (path, text, &servers, error))
    return NULL;

  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (servers, &key, &value);)
    {
      char *name = dba_json_span_dup_text (key);

      if (!g_hash_table_add (names, name))
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("%s, line %u: “%s” is there twice"),
                       path, dba_text_get_line (text, key.text), name);
          return NULL;
        }
      g_ptr_array_add (entries, read_entry (settings, name, value));
    }

  return g_steal_pointer (&entries);
}
