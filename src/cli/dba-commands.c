#include "cli/dba-commands.h"

#include "app/dba-text.h"
#include "base/dba-error.h"

#include <glib/gi18n.h>

#define ALWAYS "config help "
#define LIST ALWAYS "output json "
#define DATABASE "db demo allow-writes timeout-ms data-limit "
#define REACH "allow-system allow-shell allow-mcp work-dir out-dir mcp-config "
#define TOOLS DATABASE REACH "scope mask no-mask-pii max-rows allow-ddl "
#define SERVED "db demo allow-writes yes timeout-ms scope mask no-mask-pii max-rows "
#define MODEL "provider model base-url "
#define WISHES "role format components "
#define AGENT TOOLS MODEL WISHES "max-rounds votes resume "
#define WINDOW ALWAYS AGENT "table theme "

/* A name's first word alone, such as "db", stands for the first row that has it. */
static const DbaCommand commands[] = {
  { "", N_ ("[FILE…]"), 0, G_MAXUINT, N_ ("Open the window"), WINDOW "version", dba_cli_run_window,
    dba_cli_report_window },
  { "chat", NULL, 0, 0, N_ ("Open the window, or with --plain chat in the terminal"),
    WINDOW "plain", dba_cli_run_window },
  { "ask", N_ ("QUESTION"), 1, 1, N_ ("Ask the agent one question; - reads standard input"),
    LIST AGENT "yes", dba_cli_run_ask },
  { "query", N_ ("SQL"), 1, 1, N_ ("Run your own SQL; - reads standard input"), LIST DATABASE,
    dba_cli_run_query },
  { "tool", N_ ("[NAME]"), 0, 1, N_ ("Run one of the agent’s tools, or list them"),
    LIST TOOLS "args role yes", dba_cli_run_tool, dba_cli_report_tool },
  { "route", N_ ("QUESTION"), 1, 1, N_ ("Show how a question would be answered, without a model"),
    LIST DATABASE WISHES "scope", dba_cli_run_route },
  { "plan", N_ ("[SQL]"), 0, 1, N_ ("Show how a statement runs, and what slows it"),
    LIST DATABASE "file analyze", dba_cli_run_plan },
  { "health", NULL, 0, 0, N_ ("Check a database’s indexes, load and upkeep"), LIST DATABASE "deep",
    dba_cli_run_health },
  { "import", N_ ("FILE"), 1, 1, N_ ("Load a CSV file into a new table, or one that exists"),
    LIST "db demo allow-writes table types encoding delimiter decimal-mark date-order header-line "
         "exact yes",
    dba_cli_run_import },
  { "dictionary", N_ ("[TABLE…]"), 0, G_MAXUINT, N_ ("Print a data dictionary as Markdown"),
    ALWAYS DATABASE "scope", dba_cli_run_dictionary },
  { "index", NULL, 0, 0, N_ ("Index a database’s tables for the agent’s searches"),
    ALWAYS DATABASE "scope provider base-url", dba_cli_run_index },
  { "knowledge list", NULL, 0, 0, N_ ("List what the agent was taught about a database"),
    LIST DATABASE, dba_cli_run_knowledge_list },
  { "knowledge export", N_ ("FOLDER"), 1, 1, N_ ("Write what it was taught as plain files"),
    ALWAYS DATABASE, dba_cli_run_knowledge_export },
  { "knowledge import", N_ ("FOLDER"), 1, 1, N_ ("Teach it from such files"), ALWAYS DATABASE,
    dba_cli_run_knowledge_import },
  { "knowledge documents", N_ ("[FOLDER]"), 0, 1,
    N_ ("Choose the folder of documents that it may search"), ALWAYS DATABASE,
    dba_cli_run_knowledge_documents },
  { "eval", N_ ("[FILE]"), 0, 1, N_ ("Score a model on questions with known answers"),
    LIST MODEL "db demo databases baseline sample seed timeout-ms scope mask no-mask-pii max-rows "
               "max-rounds votes",
    dba_cli_run_eval },
  { "db list", NULL, 0, 0, N_ ("List the saved connections"), LIST, dba_cli_run_db_list },
  { "db add", N_ ("NAME URL"), 2, 2, N_ ("Save a connection"), ALWAYS "password-env production",
    dba_cli_run_db_add },
  { "db use", N_ ("NAME"), 1, 1, N_ ("Make a connection the default"), ALWAYS, dba_cli_run_db_use },
  { "db remove", N_ ("NAME"), 1, 1, N_ ("Forget a connection and its password"), ALWAYS,
    dba_cli_run_db_remove },
  { "provider list", NULL, 0, 0, N_ ("List the providers"), LIST, dba_cli_run_provider_list },
  { "provider add", N_ ("NAME"), 1, 1, N_ ("Save an OpenAI-compatible server"),
    ALWAYS "base-url model api-key-env", dba_cli_run_provider_add },
  { "provider remove", N_ ("NAME"), 1, 1, N_ ("Forget a saved server and its key"), ALWAYS,
    dba_cli_run_provider_remove },
  { "models", N_ ("[PROVIDER]"), 0, 1, N_ ("List a provider’s models"), LIST MODEL,
    dba_cli_run_models },
  { "models pull", N_ ("[NAME]"), 0, 1, N_ ("Download a model that runs on this computer"), ALWAYS,
    dba_cli_run_models_pull },
  { "models remove", N_ ("NAME"), 1, 1, N_ ("Delete a downloaded model"), ALWAYS,
    dba_cli_run_models_remove },
  { "conversations list", N_ ("[TEXT]"), 0, 1, N_ ("List or search the conversations"), LIST,
    dba_cli_run_conversations_list },
  { "conversations export", N_ ("ID"), 1, 1, N_ ("Print a conversation as Markdown"), ALWAYS,
    dba_cli_run_conversations_export },
  { "conversations rename", N_ ("ID TITLE"), 2, 2, N_ ("Rename a conversation"), ALWAYS,
    dba_cli_run_conversations_rename },
  { "conversations remove", N_ ("ID"), 1, 1, N_ ("Delete a conversation"), ALWAYS,
    dba_cli_run_conversations_remove },
  { "mcp list", NULL, 0, 0, N_ ("List the MCP servers, without starting them"), LIST "mcp-config",
    dba_cli_run_mcp_list },
  { "mcp test", N_ ("NAME"), 1, 1, N_ ("Start an MCP server, and list its tools"),
    LIST "mcp-config", dba_cli_run_mcp_test },
  { "skills list", NULL, 0, 0, N_ ("List the skills, and where each comes from"), LIST "work-dir",
    dba_cli_run_skills_list },
  { "skills show", N_ ("NAME"), 1, 1, N_ ("Print a skill’s instructions"), ALWAYS "work-dir",
    dba_cli_run_skills_show },
  { "mcp serve", NULL, 0, 0, N_ ("Lend the guarded tools to other agents, over MCP"),
    ALWAYS SERVED "allow-credentials allow-private-hosts", dba_cli_run_mcp_serve },
  { "serve", NULL, 0, 0, N_ ("Answer questions over REST, on this computer"),
    ALWAYS SERVED MODEL WISHES "data-limit max-rounds votes port", dba_cli_run_serve },
  { "theme list", NULL, 0, 0, N_ ("List the window’s themes"), LIST, dba_cli_run_theme_list },
  { "theme set", N_ ("NAME"), 1, 1, N_ ("Choose the window’s theme"), ALWAYS,
    dba_cli_run_theme_set },
  { "config list", NULL, 0, 0, N_ ("Show each setting, and where it comes from"), LIST,
    dba_cli_run_config_list },
  { "config set", N_ ("KEY VALUE"), 2, 2, N_ ("Save a setting in your config.toml"), ALWAYS,
    dba_cli_run_config_set },
  { "config unset", N_ ("KEY"), 1, 1, N_ ("Take a setting out of your config.toml"), ALWAYS,
    dba_cli_run_config_set },
  { "trust", NULL, 0, 0, N_ ("Let this folder’s dbagent.toml and .env apply in full"),
    "help revoke", dba_cli_run_trust },
  { 0 },
};

static const DbaCommand plain_chat = {
  "chat --plain",   NULL, 0, 0, N_ ("Chat in the terminal"), ALWAYS AGENT "plain yes",
  dba_cli_run_chat,
};

const DbaCommand *
dba_commands_get_all (void)
{
  return commands;
}

static gboolean
starts_with_word (const char *name, const char *word)
{
  return *word != '\0' && strcspn (name, " ") == strlen (word) && g_str_has_prefix (name, word);
}

static const DbaCommand *
find_in_family (char **words, char ***operands, GError **error)
{
  g_autoptr (GPtrArray) verbs = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autofree char *choices = NULL;
  const DbaCommand *first = NULL;

  for (const DbaCommand *command = commands; command->name != NULL; command++)
    {
      const char *space = strchr (command->name, ' ');

      if (!starts_with_word (command->name, words[0]))
        continue;

      first = first ?: command;
      if (space != NULL && g_strcmp0 (space + 1, words[1]) == 0)
        {
          *operands = words + 2;
          return command;
        }
      if (space != NULL)
        g_ptr_array_add (verbs, (gpointer) (space + 1));
    }

  *operands = first != NULL ? words + 1 : words;
  if (first == NULL || words[1] == NULL || strchr (first->name, ' ') == NULL)
    return first ?: &commands[0];

  choices = g_strjoinv (", ", (char **) verbs->pdata);
  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("“dbagent %s” is followed by one of: %s"),
               words[0], choices);
  dba_text_hint_nearest (error, words[1], (const char *const *) verbs->pdata);
  return NULL;
}

/* As over SSH. Without a variable, Wayland's clients try the socket "wayland-0". */
static gboolean
lacks_display (void)
{
  g_autofree char *usual = g_build_filename (g_get_user_runtime_dir (), "wayland-0", NULL);

  return *(g_getenv ("DISPLAY") ?: "") == '\0' && *(g_getenv ("WAYLAND_DISPLAY") ?: "") == '\0'
         && g_getenv ("GDK_BACKEND") == NULL && !g_file_test (usual, G_FILE_TEST_EXISTS);
}

const DbaCommand *
dba_commands_find (DbaOptions *options, char ***operands, GError **error)
{
  char **words = dba_options_get_words (options);
  const DbaCommand *command = &commands[0];

  *operands = words;
  if (words[0] != NULL)
    command = find_in_family (words, operands, error);

  if (command != NULL && g_str_equal (command->name, "chat")
      && (dba_options_has (options, "plain")
          || (lacks_display () && !dba_options_has (options, "help"))))
    return &plain_chat;
  return command;
}

static char *
dup_usage (const DbaCommand *self)
{
  const char *operands = self->operands != NULL ? _ (self->operands) : "";

  return g_strstrip (g_strconcat (self->name, " ", operands, NULL));
}

gboolean
dba_command_check (const DbaCommand *self, DbaOptions *options, char **operands, GError **error)
{
  g_autofree char *name = g_strchomp (g_strconcat ("dbagent ", self->name, NULL));
  g_autofree char *usage = dup_usage (self);
  guint n_operands = g_strv_length (operands);

  if (n_operands >= self->min_operands && n_operands <= self->max_operands)
    return dba_options_check (options, self->options, name, error);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("Usage: dbagent %s [OPTION…]"), usage);
  if (n_operands > self->max_operands && self->max_operands > 0)
    dba_error_set_hint (error, _ ("Put text that has spaces in quotes."));
  return FALSE;
}

gboolean
dba_commands_check_is_database (DbaCore *core, const char *word, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (DbaProfile) profile = NULL;

  if (strpbrk (word, "/.:=") != NULL || g_file_test (word, G_FILE_TEST_IS_REGULAR)
      || (profile = dba_core_load_profile (core, word, NULL)) != NULL)
    return TRUE;

  for (const DbaCommand *command = commands + 1; command->name != NULL; command++)
    g_ptr_array_add (names, g_strndup (command->name, strcspn (command->name, " ")));

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
               _ ("“%s” is not a command, a file or a saved connection"), word);
  if (!dba_text_hint_nearest (error, word, (const char *const *) names->pdata))
    dba_error_set_hint (error, _ ("“dbagent --help” lists the commands."));
  return FALSE;
}

char *
dba_command_dup_help (const DbaCommand *self)
{
  g_autofree char *usage = dup_usage (self);
  g_autofree char *family = g_strndup (self->name, strcspn (self->name, " "));
  g_autoptr (GString) others = g_string_new (NULL);
  GString *help = g_string_new (NULL);

  for (const DbaCommand *other = commands + 1; other->name != NULL; other++)
    if (other != self && (self == &commands[0] || starts_with_word (other->name, family)))
      {
        g_autofree char *other_usage = dup_usage (other);

        g_string_append_printf (others, "  %s%*s %s\n", other_usage,
                                (int) MAX (0, 30 - g_utf8_strlen (other_usage, -1)), "",
                                _ (other->summary));
      }

  g_string_printf (help, _ ("Usage: dbagent %s [OPTION…]"), usage);
  g_string_append_printf (help, "\n%s\n\n", _ (self->summary));
  if (others->len > 0)
    g_string_append_printf (help, "%s\n%s\n", _ ("Other commands, each with its own --help:"),
                            others->str);
  g_string_append_printf (help, "%s\n", _ ("Options:"));
  dba_options_append_help (help, self->options);
  return g_string_free (help, FALSE);
}
