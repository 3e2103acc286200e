#include "app/dba-settings.h"

#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-files.h"
#include "support/test-support.h"

#include <glib/gstdio.h>

#define MODEL "llm.model"
#define ROWS "limits.max_rows"
#define WRITES "safety.allow_writes"

/* The environment has SET=set and EMPTY=. */
typedef struct
{
  const char *name;
  const char *user, *toml, *dotenv;
  gboolean trusted;
  const char *key, *value;
  const char *error, *warning, *held_back; /* a part of each */
} Reading;

static const Reading readings[] = {
  { "default", .key = ROWS, "100" },
  { "toml/windows", .toml = "\xef\xbb\xbf[limits]\r\nmax_rows = 7\r\n", .key = ROWS, "7" },
  { "toml/inline-table", .user = "llm = { model = 'a' }", .key = MODEL, "a" },
  { "toml/subsection", .user = "[llm.gemini]\napi_version = 'v1'", .key = "llm.gemini.api_version",
    "v1" },
  { "toml/separators", .toml = "limits.max_rows = 1_000", .key = ROWS, "1000" },
  { "toml/list", .user = "safety.scope = ['a', ' s.* ']", .key = "safety.scope", "a,s.*" },
  { "toml/quoted-boolean", .user = "safety.allow_writes = 'Yes'", .key = WRITES, "true" },
  { "toml/misspelt-key", .toml = "[limits]\n\nmax_row = 1",
    .error = "line 3: there is no setting “limits.max_row”\nDid you mean “limits.max_rows”?" },
  { "toml/misspelt-section", .toml = "\n[saftey]\n",
    .error = "line 2: there is no section “saftey”\nDid you mean “safety”?" },
  { "toml/wrong-section", .toml = "[llm]\nmax_rows = 1", .error = "mean “limits.max_rows”?" },
  { "toml/wrong-type", .toml = "[limits]\nmax_rows = true",
    .error = "line 2: limits.max_rows must" },
  { "toml/fraction", .toml = "limits.max_rows = 1.5", .error = "a whole number" },
  { "toml/misspelt-value", .toml = "ui.theme = 'nrod'", .error = "Did you mean “nord”?" },
  { "toml/unquoted", .toml = "[llm]\nmodel = gpt", .error = "dbagent.toml, line 2" },
  { "toml/twice", .toml = "llm.model = 'a'\nllm.model = 'b'", .error = "line 2" },
  { "toml/latin-1", .toml = "\n# caf\xe9", .error = "line 2: this is not UTF-8" },
  { "toml/empty-scope", .user = "safety.scope = []", .error = "one or more names" },

  { "expand/set", .toml = "llm.model = 'a-${SET}-${SET:-no}'", .key = MODEL, "a-set-set" },
  { "expand/unset", .toml = "llm.model = '${UNSET:-x:-y}'", .key = MODEL, "x:-y" },
  { "expand/empty", .toml = "limits.max_rows = '${EMPTY:-8}'", .key = ROWS, "8" },
  { "expand/missing", .toml = "llm.model = '${UNSET}'", .key = MODEL, .warning = "UNSET is not" },
  { "expand/missing-scope", .user = "safety.scope = '${UNSET}'", .error = "UNSET is not set" },
  { "expand/missing-database", .user = "database.url = 'sqlite://${UNSET}'", .key = "database.url",
    .warning = "UNSET is not" },
  { "expand/from-dotenv", .toml = "llm.model = '${M}'", "M=mine", .key = MODEL, "mine" },
  { "expand/environment-first", .toml = "llm.model = '${SET}'", "SET=no", .key = MODEL, "set" },

  { "dotenv/windows",
    .dotenv = "\xef\xbb\xbf"
              "DBAGENT_MODEL=a\r\nB=c\r\n",
    .key = MODEL, "a" },
  { "dotenv/export", .dotenv = "  export DBAGENT_MODEL = a # note", .key = MODEL, "a" },
  { "dotenv/hash", .dotenv = "DBAGENT_MODEL=a#b", .key = MODEL, "a#b" },
  { "dotenv/double-quotes", .dotenv = "DBAGENT_MODEL=\"a # \\\"${SET}\"", .key = MODEL,
    "a # \"set" },
  { "dotenv/single-quotes", .dotenv = "DBAGENT_MODEL='${SET}'", .key = MODEL, "${SET}" },
  { "dotenv/no-break-space", .dotenv = "DBAGENT_MASK=a.b,\u00a0c.d", .key = "safety.mask",
    "a.b,c.d" },
  { "dotenv/last-wins", .dotenv = "DBAGENT_MODEL=a\nDBAGENT_MODEL=b", .key = MODEL, "b" },
  { "dotenv/others-lines", .dotenv = "PEM=\"a\nDBAGENT_MODEL=no\n\"\n!?\nX\nDBAGENT_MAX_ROWS=3",
    .key = MODEL },
  { "dotenv/open-quote", .dotenv = "\nDBAGENT_MODEL=\"a", .error = ".env, line 2: expected" },
  { "dotenv/bad-value", .dotenv = "DBAGENT_MASK_PII=maybe", .error = "true or false" },
  { "dotenv/misspelt", .dotenv = "DBAGENT_MAXROWS=3", .warning = "mean “DBAGENT_MAX_ROWS”?" },
  { "dotenv/foreign-latin-1", .dotenv = "A=\xe9", .warning = "so the file is ignored" },
  { "dotenv/own-latin-1", .dotenv = "A=\xe9", TRUE, .error = "not UTF-8" },

  { "provider/detected", .dotenv = "GEMINI_API_KEY=k", TRUE, "llm.provider", "gemini" },
  { "provider/keeps-its-model", "[llm]\nprovider = 'openai'\nmodel = 'm'",
    "llm.provider = 'ollama'", NULL, TRUE, MODEL },
  { "provider/keeps-its-key", "[llm]\nprovider = 'openai'\napi_key = 'k'",
    "llm.provider = 'ollama'", NULL, TRUE, "llm.api_key" },

  { "trust/given", .toml = WRITES " = true", NULL, TRUE, WRITES, "true" },
  { "trust/writes", .toml = WRITES " = true", .key = WRITES, "false", .held_back = WRITES },
  { "trust/lowering", WRITES " = true", WRITES " = false", .key = WRITES, "false" },
  { "trust/masking", .dotenv = "DBAGENT_MASK_PII=0", .key = "safety.mask_pii", "true",
    .held_back = "DBAGENT_MASK_PII = 0" },
  { "trust/scope", "safety.scope = 'a'", "safety.scope = 'b'", .key = "safety.scope", "a",
    .held_back = "scope" },
  { "trust/address", .toml = "llm.base_url = 'http://h/${SET}'", .key = "llm.base_url",
    .held_back = "http://h/${SET}" },
  { "trust/providers-address", .dotenv = "OLLAMA_BASE_URL=http://h", .key = "llm.provider",
    .held_back = "OLLAMA_BASE_URL" },
  { "trust/key", .dotenv = "OPENAI_API_KEY=k", .key = "llm.provider", .held_back = "KEY = …" },
  { "trust/server", .toml = "database.url = 'mysql://u:p@h/d'", .key = "database.url",
    .held_back = "mysql://u:…@h/d" },
  { "trust/audit", .toml = "output.audit_file = 'x'", .key = "output.audit_file",
    .held_back = "audit_file" },
  { "trust/model-file", .toml = "llm.model = './m.gguf'", .key = MODEL, .held_back = "m.gguf" },
  { "trust/users-variables", "llm.base_url = '${URL:-mine}'", NULL, "URL=theirs",
    .key = "llm.base_url", "mine" },
};

static const struct Edit
{
  const char *name, *before, *key, *value;
  const char *after; /* NULL if it is refused */
} edits[] = {
  { "new-file", NULL, ROWS, "5", "[limits]\nmax_rows = 5\n" },
  { "new-section", "# a", ROWS, "5", "# a\n\n[limits]\nmax_rows = 5\n" },
  { "in-section", "[limits] # é\n[ui]\n", ROWS, "5", "[limits] # é\nmax_rows = 5\n[ui]\n" },
  { "dotted", "limits.max_rounds = 2\n", ROWS, "5", ROWS " = 5\nlimits.max_rounds = 2\n" },
  { "replace", "[llm]\r\nmodel = 'é' # b\r\n", MODEL, "a\"\\",
    "[llm]\r\nmodel = \"a\\\"\\\\\" # b\r\n" },
  { "unset", "[limits]\nmax_rows = 5\n", ROWS, NULL, "[limits]\n# max_rows = 5\n" },
  { "unset-inline", "limits = { max_rows = 5, max_rounds = 2 }\n", ROWS, NULL, NULL },
  { "other-provider", "[llm]\nprovider = 'openai'\napi_key = '${SET}'\n", "llm.provider", "ollama",
    "[llm]\nprovider = \"ollama\"\n# api_key = '${SET}'\n" },
  { "password", "\n", "database.url", "mysql://u:p@h/d", NULL },
};

static void
put (const char *path, const char *text)
{
  if (text != NULL)
    g_assert_true (dba_text_write_file (path, text, NULL));
  else
    g_remove (path);
}

static DbaSettings *
load (const Reading *reading, GError **error)
{
  g_autofree char *user = dba_files_build_config_path ("config.toml");
  g_autofree char *toml = dba_test_build_scratch_path ("dbagent.toml");
  g_autofree char *dotenv = dba_test_build_scratch_path (".env");
  g_autofree char *folder = g_path_get_dirname (toml);
  g_autoptr (DbaSettings) settings = dba_settings_new ();

  put (user, reading->user);
  put (toml, reading->toml);
  put (dotenv, reading->dotenv);
  if (!dba_settings_load (settings, folder, NULL, error)
      || (reading->trusted && !dba_settings_trust_folder (settings, TRUE, error)))
    return NULL;

  return g_steal_pointer (&settings);
}

/* Takes @text, which must be empty if there is no @part. */
static void
assert_holds (char *text, const char *part)
{
  if (part == NULL || strstr (text, part) == NULL)
    g_assert_cmpstr (text, ==, part ?: "");
  g_free (text);
}

static void
test_reading (gconstpointer data)
{
  const Reading *reading = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaSettings) settings = load (reading, &error);
  g_auto (GStrv) warnings = NULL;
  g_auto (GStrv) held_back = NULL;
  g_autofree char *value = NULL;

  assert_holds (error != NULL ? dba_error_describe (error) : g_strdup (""), reading->error);
  if (settings == NULL)
    {
      g_assert_error (error, DBA_ERROR, DBA_ERROR_USAGE);
      return;
    }

  value = reading->key != NULL ? dba_settings_dup_string (settings, reading->key) : NULL;
  warnings = dba_settings_dup_warnings (settings);
  held_back = dba_settings_dup_held_back (settings);
  g_assert_cmpstr (value, ==, reading->value);
  assert_holds (g_strjoinv ("\n", warnings), reading->warning);
  assert_holds (g_strjoinv ("\n", held_back), reading->held_back);
}

static void
test_edit (gconstpointer data)
{
  const struct Edit *edit = data;
  g_autofree char *path = dba_files_build_config_path ("config.toml");
  g_autoptr (DbaSettings) settings = load (&(Reading){ .user = edit->before }, NULL);
  gboolean saved = dba_settings_save (settings, edit->key, edit->value, NULL);
  g_autofree char *after = dba_text_read_file (path, NULL);

  g_assert_cmpint (saved, ==, edit->after != NULL);
  g_assert_cmpstr (after, ==, edit->after ?: edit->before);
}

static void
test_older_folder (void)
{
  g_autofree char *older = g_build_filename (g_get_home_dir (), ".dbagent/config.toml", NULL);
  g_autoptr (DbaSettings) settings = NULL;

  put (older, "limits.max_rows = 3\n");
  settings = load (&(Reading){ 0 }, NULL);
  g_assert_true (dba_settings_save (settings, "ui.theme", "dark", NULL));
  put (older, NULL);

  g_assert_true (dba_settings_reload (settings, NULL));
  g_assert_cmpint (dba_settings_get_int (settings, ROWS), ==, 3);
}

static void
test_reload (void)
{
  g_autofree char *path = dba_files_build_config_path ("config.toml");
  g_autoptr (DbaSettings) settings = load (&(Reading){ .toml = "limits.max_rounds = 2" }, NULL);

  g_assert_true (dba_settings_save (settings, ROWS, "5", NULL));
  g_assert_true (dba_settings_save (settings, "limits.max_rounds", "6", NULL));
  put (path, "[limits]\nmax_rows = 7\nmax_rounds = 6\n");
  g_assert_true (dba_settings_reload (settings, NULL));

  g_assert_cmpint (dba_settings_get_int (settings, ROWS), ==, 7);
  g_assert_cmpint (dba_settings_get_int (settings, "limits.max_rounds"), ==, 6);
}

static void
add_case (const char *group, const char *name, gconstpointer data, GTestDataFunc func)
{
  g_autofree char *path = g_strconcat ("/settings/", group, name, NULL);

  g_test_add_data_func (path, data, func);
}

int
main (int argc, char *argv[])
{
  g_auto (GStrv) inherited = g_listenv ();

  for (char **name = inherited; *name != NULL; name++)
    if (g_regex_match_simple ("^DBAGENT_|_API_|_BASE_URL$", *name, 0, 0))
      g_unsetenv (*name);
  g_setenv ("SET", "set", TRUE);
  g_setenv ("EMPTY", "", TRUE);
  dba_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (readings); i++)
    add_case ("", readings[i].name, &readings[i], test_reading);
  for (gsize i = 0; i < G_N_ELEMENTS (edits); i++)
    add_case ("edit/", edits[i].name, &edits[i], test_edit);
  g_test_add_func ("/settings/older-folder", test_older_folder);
  g_test_add_func ("/settings/reload", test_reload);

  return g_test_run ();
}
