#include "cli/dba-completion.h"

#include "app/dba-setting-keys.h"
#include "app/dba-themes.h"
#include "cli/dba-commands.h"
#include "cli/dba-output.h"

#define FILES "/"

typedef struct
{
  DbaCore *core;
  const char *typed;
  GPtrArray *offers;
} Completion;

static void
offer (Completion *self, const char *word)
{
  if ((g_str_has_prefix (word, self->typed) || g_str_equal (word, FILES))
      && !g_ptr_array_find_with_equal_func (self->offers, word, g_str_equal, NULL))
    g_ptr_array_add (self->offers, g_strdup (word));
}

/* Takes @words. */
static void
offer_all (Completion *self, GStrv words)
{
  for (char **word = words; *word != NULL; word++)
    offer (self, *word);
  g_strfreev (words);
}

static void
offer_connections (Completion *self)
{
  g_autoptr (GPtrArray) profiles = dba_core_list_profiles (self->core, NULL);

  for (guint i = 0; profiles != NULL && i < profiles->len; i++)
    offer (self, ((const DbaProfile *) profiles->pdata[i])->name);
}

static void
offer_databases (Completion *self)
{
  offer_connections (self);
  offer (self, FILES);
}

static void
offer_roles (Completion *self)
{
  for (const DbaRole *role = dba_roles_get_all (); role->id != NULL; role++)
    offer (self, role->id);
}

static void
offer_formats (Completion *self)
{
  for (const DbaAnswerFormat *format = dba_answer_formats_get_all (); format->id != NULL; format++)
    offer (self, format->id);
}

static void
offer_providers (Completion *self)
{
  for (const DbaProvider *const *provider = dba_providers_get_all (); *provider != NULL; provider++)
    offer (self, (*provider)->id);
}

static void
offer_tools (Completion *self)
{
  for (const DbaTool *const *tool = dba_tools_get_all (); *tool != NULL; tool++)
    offer (self, (*tool)->name);
}

static void
offer_keys (Completion *self)
{
  for (const DbaSettingKey *key = dba_setting_keys_get_all (); key->name != NULL; key++)
    offer (self, key->name);
}

static void
offer_themes (Completion *self)
{
  offer_all (self, dba_themes_list ());
}

static void
offer_outputs (Completion *self)
{
  offer_all (self, g_strdupv ((GStrv) dba_output_formats));
}

/* What follows an option, or is a command's first operand. */
static const struct
{
  const char *after;
  void (*offer) (Completion *self);
} values[] = {
  { "", offer_databases },           { "--db", offer_databases },
  { "db use", offer_connections },   { "db remove", offer_connections },
  { "--role", offer_roles },         { "--format", offer_formats },
  { "--provider", offer_providers }, { "models", offer_providers },
  { "--theme", offer_themes },       { "theme set", offer_themes },
  { "--output", offer_outputs },     { "tool", offer_tools },
  { "config set", offer_keys },      { "config unset", offer_keys },
};

/* @argument is what the help calls the value. */
static void
offer_value (Completion *self, const char *after, const char *argument)
{
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    if (g_str_equal (values[i].after, after))
      values[i].offer (self);

  if (strstr (argument, "FILE") != NULL || strstr (argument, "FOLDER") != NULL)
    offer (self, FILES);
  else if (strchr (argument, '|') != NULL)
    offer_all (self, g_strsplit (argument, "|", -1));
}

static void
offer_commands (Completion *self, const char *first_word)
{
  for (const DbaCommand *command = dba_commands_get_all () + 1; command->name != NULL; command++)
    {
      g_auto (GStrv) name = g_strsplit (command->name, " ", 2);

      if (first_word == NULL)
        offer (self, name[0]);
      else if (name[1] != NULL && g_str_equal (name[0], first_word))
        offer (self, name[1]);
    }
}

static void
offer_options (Completion *self, const DbaCommand *command)
{
  g_auto (GStrv) names = g_strsplit (command->options, " ", -1);

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *option = g_strconcat ("--", *name, NULL);

      offer (self, option);
    }
}

/* @argv is the command line before the word that is being typed. */
static void
complete (Completion *self, char **argv)
{
  g_autoptr (DbaOptions) options = dba_options_parse (argv, NULL);
  char **words = options != NULL ? dba_options_get_words (options) : NULL;
  char **operands = NULL;
  const DbaCommand *command = options != NULL ? dba_commands_find (options, &operands, NULL) : NULL;

  if (command == NULL)
    return;
  if (self->typed[0] == '-')
    {
      offer_options (self, command);
      return;
    }

  if (g_strv_length (words) <= 1)
    offer_commands (self, words[0]);
  if (operands[0] == NULL && (g_strv_length (words) != 1 || strchr (command->name, ' ') == NULL))
    offer_value (self, command->name, command->operands ?: "");
}

char *
dba_completion_list (DbaCore *core, char **words)
{
  g_autoptr (GPtrArray) offers = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  guint n_before = MAX (g_strv_length (words), 1) - 1;
  g_autofree char **argv = g_new0 (char *, n_before + 2);
  Completion self = { core, words[n_before] ?: "", offers };
  const char *argument = NULL;

  argv[0] = (char *) "dbagent";
  memcpy (argv + 1, words, n_before * sizeof *argv);

  if ((argument = dba_options_get_argument (argv[n_before])) != NULL)
    offer_value (&self, argv[n_before], argument);
  else
    complete (&self, argv);

  g_ptr_array_add (offers, g_strdup (""));
  return g_strjoinv ("\n", (char **) offers->pdata);
}
