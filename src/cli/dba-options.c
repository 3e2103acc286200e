#include "cli/dba-options.h"

#include "app/dba-setting-keys.h"
#include "app/dba-text.h"
#include "base/dba-error.h"
#include "cli/dba-terminal.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *name;
  const char *argument; /* NULL for a switch */
  const char *help;
  const char *setting;
  const char *value; /* that a switch gives its setting */
  char letter;
} Option;

static const Option options[] = {
  { "db", N_ ("DB"), N_ ("A saved name, a URL or a file") },
  { "demo", NULL, N_ ("Use the demo shop as the database") },
  { "table", N_ ("NAME"), N_ ("The table to open on, or to import into") },
  { "types", N_ ("column=type,…"), N_ ("Read these columns as text, integer, date and so on") },
  { "encoding", N_ ("NAME"), N_ ("The file’s encoding, if it is not UTF-8") },
  { "delimiter", N_ ("CHARACTER"), N_ ("What separates the values; may be “tab”") },
  { "decimal-mark", "point|comma", N_ ("How to read 1,234 and 1.234") },
  { "date-order", "dmy|mdy", N_ ("How to read 01/02/2025") },
  { "header-line", "N", N_ ("The line that names the columns; 0 for none") },
  { "exact", NULL, N_ ("Keep blank rows, and apostrophes before formulas") },
  { "resume", N_ ("ID"), N_ ("Continue a conversation; “last” is the newest") },
  { "plain", NULL, N_ ("Chat in the terminal") },
  { "args", N_ ("JSON"), N_ ("The tool’s arguments, as an object; - reads standard input") },
  { "databases", N_ ("FOLDER"), N_ ("Holds NAME.sqlite for each “db” that the questions name") },
  { "baseline", NULL, N_ ("Score one plain prompt in place of the agent") },
  { "sample", "N", N_ ("Ask only this many of the questions") },
  { "seed", N_ ("TEXT"), N_ ("Draw another sample") },
  { "role", N_ ("ROLE"), N_ ("Who the answer is for, such as data_analyst"), "answers.role" },
  { "format", N_ ("FORMAT"), N_ ("What the answer holds, such as query_and_data"),
    "answers.format" },
  { "components", N_ ("sql,data,…"), N_ ("The parts that the answer holds"), "answers.components" },
  { "votes", "N", N_ ("Queries that a small model writes to vote on"), "answers.votes" },
  { "file", N_ ("FILE"), N_ ("A saved PostgreSQL JSON plan; - reads standard input") },
  { "analyze", NULL, N_ ("Run the statement, to measure it") },
  { "deep", NULL, N_ ("Also run the checks that read whole tables") },
  { "provider", N_ ("NAME"), N_ ("One that “dbagent provider list” shows"), "llm.provider" },
  { "model", N_ ("NAME"), N_ ("The provider’s model"), "llm.model" },
  { "base-url", N_ ("URL"), N_ ("The address of the provider’s server"), "llm.base_url" },
  { "api-key-env", N_ ("VAR"), N_ ("The variable that holds the key") },
  { "password-env", N_ ("VAR"), N_ ("The variable that holds the password") },
  { "production", NULL, N_ ("Mark it as production, in red") },
  { "scope", N_ ("a,s.b,s2.*"), N_ ("The only tables that the agent may read"), "safety.scope" },
  { "mask", N_ ("table.column,…"), N_ ("Mask these as well as the detected columns"),
    "safety.mask" },
  { "no-mask-pii", NULL, N_ ("Mask nothing from the model"), "safety.mask_pii", "false" },
  { "allow-writes", NULL, N_ ("Allow changes to the data"), "safety.allow_writes", "true" },
  { "allow-ddl", "off|dry-run|on", N_ ("Let the agent create an index, with --allow-writes"),
    "safety.allow_ddl" },
  { "allow-system", NULL, N_ ("Let the agent use files, export, import and back up"),
    "safety.allow_system", "true" },
  { "allow-shell", NULL, N_ ("Let the agent run commands that you approve"), "safety.allow_shell",
    "true" },
  { "allow-mcp", NULL, N_ ("Start the MCP servers, and let the agent use them"), "safety.allow_mcp",
    "true" },
  { "work-dir", N_ ("FOLDER"), N_ ("The folder that the agent’s files stay in"),
    "safety.work_dir" },
  { "out-dir", N_ ("FOLDER"), N_ ("The folder for exports and backups"), "output.dir" },
  { "mcp-config", N_ ("FILE"), N_ ("Read the MCP servers from this file alone"), "mcp.config" },
  { "allow-credentials", NULL, N_ ("Let a caller name a database of its own") },
  { "allow-private-hosts", NULL, N_ ("Also on this computer and its network") },
  { "port", "N", N_ ("The port to listen on; 0 takes a free one") },
  { "yes", NULL, N_ ("Approve without asking"), "safety.assume_yes", "true", 'y' },
  { "max-rows", "N", N_ ("Rows that the model reads"), "limits.max_rows" },
  { "data-limit", "N", N_ ("Rows fetched"), "limits.data_limit" },
  { "max-rounds", "N", N_ ("Model calls in one turn"), "limits.max_rounds" },
  { "timeout-ms", "N", N_ ("Time allowed for each statement"), "limits.timeout_ms" },
  { "output", N_ ("FORMAT"), N_ ("table, csv, tsv, json, jsonl, markdown or dataframe"),
    .letter = 'o' },
  { "json", NULL, N_ ("The same as --output json") },
  { "theme", N_ ("NAME"), N_ ("One that “dbagent theme list” shows"), "ui.theme" },
  { "revoke", NULL, N_ ("Stop trusting the folder") },
  { "config", N_ ("FILE"), N_ ("Read this in place of ./dbagent.toml") },
  { "version", NULL, N_ ("Show the version"), .letter = 'V' },
  { "help", NULL, N_ ("Show this help"), .letter = 'h' },
};

#define N_OPTIONS G_N_ELEMENTS (options)

struct _DbaOptions
{
  GPtrArray *words;
  GStrv values[N_OPTIONS];
  gboolean switches[N_OPTIONS];
};

void
dba_options_free (DbaOptions *self)
{
  for (gsize i = 0; i < N_OPTIONS; i++)
    g_strfreev (self->values[i]);
  g_ptr_array_unref (self->words);
  g_free (self);
}

static gboolean
refuse_unknown (const char *word, GError **error)
{
  g_autofree char *name = g_strndup (word, strcspn (word, "="));
  g_auto (GStrv) known = g_new0 (char *, N_OPTIONS + 1);

  for (gsize i = 0; i < N_OPTIONS; i++)
    known[i] = g_strconcat ("--", options[i].name, NULL);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("There is no option %s"), name);
  if (!dba_text_hint_nearest (error, name, (const char *const *) known))
    dba_error_set_hint (error, _ ("Add --help to see the options."));
  return FALSE;
}

/* GOption would take --allow-writes=false for --allow-writes. */
static gboolean
check_switches (char **words, GError **error)
{
  for (; *words != NULL && !g_str_equal (*words, "--"); words++)
    for (const Option *option = options; option < options + N_OPTIONS; option++)
      {
        g_autofree char *with_value = g_strconcat ("--", option->name, "=", NULL);

        if (option->argument == NULL && g_str_has_prefix (*words, with_value))
          return dba_fail_usage (error, _ ("--%s takes no value"), option->name);
      }

  return TRUE;
}

/* SQL may start with a comment, and a question with a dash. */
static gboolean
is_option (const char *word)
{
  return g_regex_match_simple ("^--?[A-Za-z][\\w-]*(=|$)", word, G_REGEX_RAW, 0);
}

DbaOptions *
dba_options_parse (char **argv, GError **error)
{
  g_autoptr (DbaOptions) self = g_new0 (DbaOptions, 1);
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  GOptionEntry entries[N_OPTIONS + 1] = { { 0 } };
  g_auto (GStrv) rest = g_strdupv (argv);
  g_autoptr (GError) cause = NULL;
  gboolean after_dashes = FALSE;

  self->words = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  if (!check_switches (argv + 1, error))
    return NULL;

  /* As file names, values come through in any locale without being converted. */
  for (gsize i = 0; i < N_OPTIONS; i++)
    entries[i] = options[i].argument != NULL
                     ? (GOptionEntry){ options[i].name, options[i].letter, 0,
                                       G_OPTION_ARG_FILENAME_ARRAY, &self->values[i] }
                     : (GOptionEntry){ options[i].name, options[i].letter, 0, G_OPTION_ARG_NONE,
                                       &self->switches[i] };

  g_option_context_add_main_entries (context, entries, NULL);
  g_option_context_set_help_enabled (context, FALSE);
  g_option_context_set_ignore_unknown_options (context, TRUE);
  if (!g_option_context_parse_strv (context, &rest, &cause))
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, cause->message);
      return NULL;
    }

  for (char **word = rest + 1; *word != NULL; word++)
    {
      if (!after_dashes && g_str_equal (*word, "--"))
        after_dashes = TRUE;
      else if (after_dashes || !is_option (*word))
        g_ptr_array_add (self->words, g_strdup (*word));
      else if (!refuse_unknown (*word, error))
        return NULL;
    }

  return g_steal_pointer (&self);
}

char **
dba_options_get_words (DbaOptions *self)
{
  return (char **) self->words->pdata;
}

static gsize
get_index (const char *name)
{
  for (gsize i = 0; i < N_OPTIONS; i++)
    if (g_str_equal (options[i].name, name))
      return i;

  g_assert_not_reached ();
}

gboolean
dba_options_has (DbaOptions *self, const char *name)
{
  return self->switches[get_index (name)] || self->values[get_index (name)] != NULL;
}

const char *const *
dba_options_get_all (DbaOptions *self, const char *name)
{
  static const char *const none[] = { NULL };

  return (const char *const *) self->values[get_index (name)] ?: none;
}

const char *
dba_options_get (DbaOptions *self, const char *name)
{
  GStrv values = self->values[get_index (name)];

  return values != NULL ? values[g_strv_length (values) - 1] : NULL;
}

static gboolean
is_among (const Option *option, const char *list)
{
  g_auto (GStrv) names = g_strsplit (list, " ", -1);

  return g_strv_contains ((const char *const *) names, option->name);
}

gboolean
dba_options_check (DbaOptions *self, const char *accepted, const char *command, GError **error)
{
  for (gsize i = 0; i < N_OPTIONS; i++)
    {
      const char *name = options[i].name;
      gboolean is_stray = dba_options_has (self, name) && !is_among (&options[i], accepted);

      /* Like its variable, a setting's flag may be given to any command, so that a script can pass
       * the same ones to all. */
      if (is_stray && options[i].setting != NULL)
        dba_terminal_say (_ ("Warning: --%s has no effect on “%s”."), name, command);
      else if (is_stray)
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("--%s does not apply to “%s”"), name,
                       command);
          dba_error_set_hint (error, _ ("Add --help to see the options."));
          return FALSE;
        }

      /* An unset variable in a script must not quietly select the default database. */
      if (g_strv_contains (dba_options_get_all (self, name), ""))
        return dba_fail_usage (error, _ ("The value of --%s is empty"), name);
    }

  return TRUE;
}

static gboolean
apply (DbaOptions *self, gsize i, DbaSettings *settings, GError **error)
{
  const DbaSettingKey *key = dba_setting_keys_find (options[i].setting, NULL);
  g_autofree char *flag = g_strconcat ("--", options[i].name, NULL);
  g_autofree char *value =
      key->type == DBA_SETTING_LIST
          ? g_strjoinv (",", self->values[i])
          : g_strdup (options[i].value ?: dba_options_get (self, options[i].name));
  g_autofree char *normal = dba_setting_key_normalize (key, value, flag, error);

  return normal != NULL && dba_settings_override (settings, key->name, normal, error);
}

gboolean
dba_options_apply (DbaOptions *self, DbaSettings *settings, GError **error)
{
  for (gsize i = 0; i < N_OPTIONS; i++)
    if (options[i].setting != NULL && dba_options_has (self, options[i].name)
        && !apply (self, i, settings, error))
      return FALSE;

  if (dba_options_has (self, "mask") && !dba_settings_get_boolean (settings, "safety.mask_pii"))
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                           _ ("--mask names columns to mask, but masking is turned off"));
      dba_error_set_hint (error, _ ("Leave out --no-mask-pii, or the setting mask_pii = false."));
      return FALSE;
    }

  return TRUE;
}

const char *
dba_options_get_argument (const char *word)
{
  for (const Option *option = options; option < options + N_OPTIONS; option++)
    if (g_str_has_prefix (word, "--") && g_str_equal (word + 2, option->name))
      return option->argument;

  return NULL;
}

void
dba_options_append_help (GString *help, const char *accepted)
{
  for (const Option *option = options; option < options + N_OPTIONS; option++)
    {
      char letter[] = { '-', option->letter, ',', ' ', '\0' };
      g_autofree char *usage =
          g_strconcat (option->letter != 0 ? letter : "    ", "--", option->name, " ",
                       option->argument != NULL ? _ (option->argument) : "", NULL);

      if (is_among (option, accepted))
        g_string_append_printf (help, "  %s%*s %s\n", usage,
                                (int) MAX (0, 30 - g_utf8_strlen (usage, -1)), "",
                                _ (option->help));
    }
}
