#include "app/dba-slash.h"

#include "app/dba-choice.h"
#include "app/dba-core-reach.h"
#include "app/dba-core-skills.h"
#include "app/dba-text.h"
#include "app/dba-themes.h"
#include "base/dba-error.h"
#include "base/dba-markdown.h"
#include "db/dba-engine.h"

#include <glib/gi18n.h>

/* /schema lists no more tables than this. */
#define MAX_TABLES 100

typedef struct
{
  const DbaSlashContext *context;
  const char *argument; /* NULL if there is none */
  GString *out;
  GCancellable *cancellable;
  const DbaSkills *skills;
} Call;

typedef struct
{
  const char *name;
  const char *alias;
  const char *argument; /* what may follow it, or NULL */
  const char *summary;
  gboolean (*run) (const Call *call, GError **error); /* NULL if the effect is all */
  DbaSlashEffect effect;
} Command;

static void
append_field (const Call *call, const char *label, const char *value)
{
  g_string_append_printf (call->out, "- %s: ", label);
  dba_markdown_append_text (call->out, value);
  g_string_append_c (call->out, '\n');
}

static void
append_choices (const Call *call, char **choices, const char *current)
{
  for (guint i = 0; choices[i] != NULL; i++)
    {
      g_string_append_printf (call->out, "%u. ", i + 1);
      dba_markdown_append_code (call->out, choices[i]);
      if (g_strcmp0 (choices[i], current) == 0)
        g_string_append_printf (call->out, " — %s", _ ("in use"));
      g_string_append_c (call->out, '\n');
    }
}

/* By its name, or its number in the list. */
static const char *
pick_choice (const Call *call, char **choices, GError **error)
{
  guint n_choices = g_strv_length (choices);
  guint64 number = 0;

  if (g_strv_contains ((const char *const *) choices, call->argument))
    return call->argument;
  if (n_choices > 0 && g_ascii_string_to_unsigned (call->argument, 10, 1, n_choices, &number, NULL))
    return choices[number - 1];

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("“%s” is not one of the choices"),
               call->argument);
  if (!dba_text_hint_nearest (error, call->argument, (const char *const *) choices))
    dba_error_set_hint (error, _ ("The command alone lists them."));
  return NULL;
}

static gboolean
run_model (const Call *call, GError **error)
{
  DbaCore *core = call->context->core;
  g_autoptr (DbaModel) model = dba_core_open_model (core, NULL, NULL, call->cancellable, error);
  const char *name = call->argument;
  g_auto (GStrv) names = NULL;

  if (model == NULL)
    return FALSE;

  /* A name is taken as it is: servers accept aliases that they do not list, and some list none. */
  if (name == NULL || name[strspn (name, G_CSET_DIGITS)] == '\0')
    {
      if ((names = dba_model_list (model, call->cancellable, error)) == NULL)
        return FALSE;
      if (name == NULL)
        {
          append_choices (call, names, dba_model_get_config (model)->model);
          g_string_append_printf (call->out, "\n%s\n",
                                  _ ("To switch, follow `/model` with a name or a number."));
          return TRUE;
        }
      if ((name = pick_choice (call, names, error)) == NULL)
        return FALSE;
    }

  append_field (call, _ ("Model"), name);
  return dba_settings_override (dba_core_get_settings (core), "llm.model", name, error);
}

static gboolean
run_theme (const Call *call, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (call->context->core);
  g_autofree char *current = dba_settings_dup_string (settings, "ui.theme");
  g_auto (GStrv) themes = dba_themes_list ();
  const char *theme = NULL;

  if (call->argument == NULL)
    {
      append_choices (call, themes, current);
      return TRUE;
    }
  if ((theme = pick_choice (call, themes, error)) == NULL)
    return FALSE;

  append_field (call, _ ("Theme"), theme);
  return dba_settings_save (settings, "ui.theme", theme, error);
}

/* The choice lasts until the program ends. */
static gboolean
choose_answers (const Call *call, const char *key, const char *label, GStrvBuilder *builder,
                const char *current, GError **error)
{
  g_auto (GStrv) ids = g_strv_builder_end (builder);
  g_autofree char *typed = NULL;
  Call spelt = *call;
  const char *id = NULL;

  if (call->argument == NULL)
    {
      append_choices (call, ids, current ?: "auto");
      return TRUE;
    }

  spelt.argument = typed = g_strdelimit (g_ascii_strdown (call->argument, -1), " -", '_');
  if ((id = pick_choice (&spelt, ids, error)) == NULL)
    return FALSE;

  append_field (call, label, id);
  return dba_settings_override (dba_core_get_settings (call->context->core), key, id, error);
}

static gboolean
run_role (const Call *call, GError **error)
{
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();
  DbaChoice choice;

  dba_choice_load (&choice, dba_core_get_settings (call->context->core), NULL);
  g_strv_builder_add (ids, "auto");
  for (const DbaRole *role = dba_roles_get_all (); role->id != NULL; role++)
    g_strv_builder_add (ids, role->id);

  return choose_answers (call, "answers.role", _ ("Role"), ids,
                         choice.role != NULL ? choice.role->id : NULL, error);
}

static gboolean
run_format (const Call *call, GError **error)
{
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();
  DbaChoice choice;

  dba_choice_load (&choice, dba_core_get_settings (call->context->core), NULL);
  g_strv_builder_add (ids, "auto");
  for (const DbaAnswerFormat *format = dba_answer_formats_get_all (); format->id != NULL; format++)
    g_strv_builder_add (ids, format->id);

  return choose_answers (call, "answers.format", _ ("Format"), ids,
                         choice.format != NULL ? choice.format->id : NULL, error);
}

static void
append_reference (GString *line, const DbaTable *table, const char *column)
{
  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = table->foreign_keys->pdata[i];

      if (g_ptr_array_find_with_equal_func (key->columns, column, g_str_equal, NULL))
        g_string_append_printf (line, " → %s", key->target_table);
    }
}

static void
append_table (const Call *call, DbaCatalog *catalog, const DbaTable *table, gboolean with_types)
{
  g_autofree char *name = dba_catalog_dup_table_name (catalog, table);
  g_autoptr (GString) columns = g_string_new (NULL);

  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      g_string_append_printf (columns, "%s%s", i > 0 ? ", " : "", column->name);
      if (with_types)
        g_string_append_printf (columns, " %s%s", column->type,
                                column->primary_key ? " PRIMARY KEY" : "");
      append_reference (columns, table, column->name);
    }

  g_string_append (call->out, "- ");
  dba_markdown_append_code (call->out, name);
  g_string_append (call->out, ": ");
  dba_markdown_append_code (call->out, columns->str);
  g_string_append_c (call->out, '\n');
}

static gboolean
need_database (const Call *call, GError **error)
{
  if (call->context->guards->len == 0)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("No database is open"));

  return call->context->guards->len > 0;
}

static void
append_count (const Call *call, DbaGuard *guard, guint n_tables)
{
  g_autofree char *count =
      g_strdup_printf (ngettext ("%u table or view", "%u tables and views", n_tables), n_tables);

  dba_markdown_append_code (call->out, dba_guard_get_name (guard));
  g_string_append_printf (call->out, ": %s\n\n", count);
}

static gboolean
show_table (const Call *call, GError **error)
{
  GPtrArray *guards = call->context->guards;

  for (guint i = 0; i < guards->len; i++)
    {
      GError **last_error = i + 1 == guards->len ? error : NULL;
      g_autoptr (DbaCatalog) catalog =
          dba_guard_load_catalog (guards->pdata[i], FALSE, call->cancellable, last_error);
      const DbaTable *table =
          catalog != NULL ? dba_catalog_find_table (catalog, call->argument, last_error) : NULL;

      if (table != NULL)
        {
          append_table (call, catalog, table, TRUE);
          return TRUE;
        }
    }

  return FALSE;
}

static gboolean
show_catalogs (const Call *call, gboolean refresh, GError **error)
{
  for (guint i = 0; i < call->context->guards->len; i++)
    {
      DbaGuard *guard = call->context->guards->pdata[i];
      g_autoptr (DbaCatalog) catalog =
          dba_guard_load_catalog (guard, refresh, call->cancellable, error);

      if (catalog == NULL)
        return FALSE;

      append_count (call, guard, catalog->tables->len);
      if (refresh)
        continue;

      for (guint j = 0; j < MIN (catalog->tables->len, MAX_TABLES); j++)
        append_table (call, catalog, catalog->tables->pdata[j], FALSE);
      g_string_append_printf (call->out, "\n%s",
                              catalog->tables->len > MAX_TABLES
                                  ? _ ("There are more. Follow `/schema` with a table’s name.")
                                  : "");
    }

  return TRUE;
}

static gboolean
run_schema (const Call *call, GError **error)
{
  return need_database (call, error)
         && (call->argument != NULL ? show_table (call, error)
                                    : show_catalogs (call, FALSE, error));
}

static gboolean
run_refresh (const Call *call, GError **error)
{
  g_string_append_printf (call->out, "%s\n\n", _ ("The schema was read again."));
  return need_database (call, error) && show_catalogs (call, TRUE, error);
}

static void
append_tokens (const Call *call, const char *label, gint64 n_tokens)
{
  g_autofree char *count = g_strdup_printf ("%'" G_GINT64_FORMAT, n_tokens);

  append_field (call, label, n_tokens >= 0 ? count : _ ("unknown"));
}

static gboolean
run_cost (const Call *call, GError **error)
{
  g_autofree char *cost = NULL;
  DbaUsage usage;

  dba_conversation_get_usage (call->context->conversation, &usage);
  cost = g_strdup_printf (_ ("$%.4f"), usage.cost);

  append_tokens (call, _ ("Tokens sent"), usage.input_tokens);
  if (usage.cache_read_tokens > 0)
    append_tokens (call, _ ("Of those, read from the cache"), usage.cache_read_tokens);
  append_tokens (call, _ ("Tokens received"), usage.output_tokens);
  append_field (call, _ ("Estimated cost"), usage.cost >= 0 ? cost : _ ("unknown"));
  return TRUE;
}

static void
append_database (const Call *call, DbaGuard *guard)
{
  static const char *const exposures[] = {
    [DBA_EXPOSURE_MASKED_ROWS] = N_ ("rows, with personal data masked"),
    [DBA_EXPOSURE_SCHEMA_ONLY] = N_ ("the schema only"),
    [DBA_EXPOSURE_ALL_ROWS] = N_ ("rows, unmasked"),
  };
  const DbaEngine *engine = dba_guard_get_engine (guard);
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  g_autofree char *title = g_strdup_printf ("%s (%s)", dba_guard_get_name (guard), engine->title);
  g_autofree char *scope = policy->scope != NULL ? g_strjoinv (", ", policy->scope) : NULL;

  append_field (call, _ ("Database"), title);
  append_field (call, _ ("Mode"), policy->allow_writes ? _ ("writes allowed") : _ ("read-only"));
  append_field (call, _ ("The model sees"), _ (exposures[policy->exposure]));
  if (scope != NULL && *scope != '\0')
    append_field (call, _ ("Scope"), scope);
}

static gboolean
run_status (const Call *call, GError **error)
{
  const DbaSlashContext *context = call->context;
  g_autoptr (GError) cause = NULL;
  g_autoptr (DbaModel) model =
      dba_core_open_model (context->core, NULL, NULL, call->cancellable, &cause);
  const DbaModelConfig *config = model != NULL ? dba_model_get_config (model) : NULL;
  g_autofree char *tiers = dba_core_describe_tiers (context->core);

  for (guint i = 0; i < context->guards->len; i++)
    append_database (call, context->guards->pdata[i]);
  if (context->guards->len == 0)
    append_field (call, _ ("Database"), _ ("none"));
  if (tiers != NULL)
    append_field (call, _ ("Also allowed"), tiers);

  if (config != NULL)
    append_field (call, _ ("Provider"), config->name);
  append_field (call, _("Model"),
                config == NULL ? cause->message : config->model ?: _("the provider’s first"));
  append_field (call, _ ("Conversation"), dba_conversation_get_id (context->conversation));
  return run_cost (call, error);
}

static gboolean
run_save (const Call *call, GError **error)
{
  DbaConversation *conversation = call->context->conversation;
  g_autoptr (GPtrArray) steps = dba_conversation_dup_steps (conversation);

  if (!dba_conversation_save (conversation, call->argument, error))
    return FALSE;

  if (steps->len == 0)
    g_string_append (call->out, _ ("There is nothing to save yet. Each step is saved as it ends."));
  else
    g_string_append_printf (call->out, _ ("Saved. `--resume %s` continues this conversation."),
                            dba_conversation_get_id (conversation));
  return TRUE;
}

static void
append_skill (GString *out, const DbaSkill *skill)
{
  g_string_append_printf (out, "- `/%s` — ", skill->name);
  dba_markdown_append_text (out, skill->description);
  g_string_append_printf (out, " (%s)\n", dba_skill_get_source_title (skill));
}

static gboolean
run_skills (const Call *call, GError **error)
{
  for (guint i = 0; i < call->skills->all->len; i++)
    append_skill (call->out, call->skills->all->pdata[i]);
  for (guint i = 0; i < call->skills->problems->len; i++)
    append_field (call, _ ("Left out"), call->skills->problems->pdata[i]);

  g_string_append_printf (call->out, "\n%s",
                          _ ("To run one, type its name and what to apply it to."));
  return TRUE;
}

static gboolean run_help (const Call *call, GError **error);

static const Command commands[] = {
  { "/help", "/?", N_ ("[command]"), N_ ("List the commands"), run_help },
  { "/model", "/models", N_ ("[name or number]"), N_ ("List the models, or switch to one"),
    run_model },
  { "/role", "/roles", N_ ("[name or number]"), N_ ("List the roles, or answer for one"),
    run_role },
  { "/format", "/formats", N_ ("[name or number]"), N_ ("List the answer formats, or choose one"),
    run_format },
  { "/theme", "/themes", N_ ("[name]"), N_ ("List the themes, or switch to one"), run_theme },
  { "/schema", NULL, N_ ("[table]"), N_ ("Show the tables and how they relate"), run_schema },
  { "/refresh", NULL, NULL, N_ ("Read the schema again"), run_refresh },
  { "/skills", NULL, NULL, N_ ("List the skills"), run_skills },
  { "/status", NULL, NULL, N_ ("Show the database, mode and model"), run_status },
  { "/cost", NULL, NULL, N_ ("Show the tokens used and their cost"), run_cost },
  { "/clear", "/cls", NULL, N_ ("Clear the view; the model still remembers"), NULL,
    DBA_SLASH_CLEAR },
  { "/save", NULL, N_ ("[title]"), N_ ("Save now, and show how to resume"), run_save },
  { "/reset", "/new", NULL, N_ ("Start a new conversation"), NULL, DBA_SLASH_RESET },
  { "/exit", "/quit", NULL, N_ ("Quit"), NULL, DBA_SLASH_EXIT },
};

static const Command *
find_command (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_ascii_strcasecmp (name, commands[i].name) == 0
        || g_ascii_strcasecmp (name, commands[i].alias ?: commands[i].name) == 0)
      return &commands[i];

  return NULL;
}

static gboolean
refuse_name (const char *name, const DbaSkills *skills, GError **error)
{
  g_auto (GStrv) names = dba_slash_complete ("/", skills);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("There is no command %s"), name);
  if (!dba_text_hint_nearest (error, name, (const char *const *) names))
    dba_error_set_hint (error, _ ("/help lists them, and /skills the skills."));
  return FALSE;
}

static void
append_help (GString *out, const Command *command)
{
  g_string_append_printf (out, "- `%s", command->name);
  if (command->argument != NULL)
    g_string_append_printf (out, " %s", _ (command->argument));
  if (command->alias != NULL)
    g_string_append_printf (out, "`, `%s", command->alias);
  g_string_append_printf (out, "` — %s\n", _ (command->summary));
}

static gboolean
run_help (const Call *call, GError **error)
{
  g_autofree char *name = NULL;
  const Command *command = NULL;

  if (call->argument == NULL)
    {
      for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
        append_help (call->out, &commands[i]);
      return TRUE;
    }

  name = g_strconcat (*call->argument == '/' ? "" : "/", call->argument, NULL);
  if ((command = find_command (name)) != NULL)
    append_help (call->out, command);
  else if (dba_skills_find (call->skills, name + 1) != NULL)
    append_skill (call->out, dba_skills_find (call->skills, name + 1));
  else
    return refuse_name (name, call->skills, error);

  return TRUE;
}

/* A path or an SQL comment also starts with a slash. */
gboolean
dba_slash_is_command (const char *line)
{
  return g_regex_match_simple ("^\\s*/[^\\s/*]*(\\s|$)", line, G_REGEX_RAW, 0);
}

GStrv
dba_slash_complete (const char *prefix, const DbaSkills *skills)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  gsize length = strlen (prefix);

  /* An alias is offered only where the name itself does not fit. */
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      if (g_ascii_strncasecmp (commands[i].name, prefix, length) == 0)
        g_strv_builder_add (names, commands[i].name);
      else if (g_ascii_strncasecmp (commands[i].alias ?: "", prefix, length) == 0)
        g_strv_builder_add (names, commands[i].alias);
    }

  for (guint i = 0; skills != NULL && i < skills->all->len; i++)
    {
      g_autofree char *name = g_strconcat ("/", ((DbaSkill *) skills->all->pdata[i])->name, NULL);

      if (g_ascii_strncasecmp (name, prefix, length) == 0 && find_command (name) == NULL)
        g_strv_builder_add (names, name);
    }

  return g_strv_builder_end (names);
}

const char *
dba_slash_get_summary (const char *command, const DbaSkills *skills)
{
  const Command *found = find_command (command);
  const DbaSkill *skill = dba_skills_find (skills, command + (*command == '/'));

  return found != NULL ? _ (found->summary) : skill != NULL ? skill->description : NULL;
}

char *
dba_slash_run (const DbaSlashContext *context, const char *line, DbaSlashEffect *effect,
               GCancellable *cancellable, GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (line));
  g_auto (GStrv) words = g_strsplit_set (strlen (trimmed) > 1 ? trimmed : "/help", " \t\r\n", 2);
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (DbaSkills) skills = dba_core_load_skills (context->core);
  const Command *command = find_command (words[0]);
  Call call = { context, words[1] ? g_strchug (words[1]) : NULL, out, cancellable, skills };

  *effect =
      command == NULL && dba_skills_find (skills, words[0] + 1) ? DBA_SLASH_ASK : DBA_SLASH_SHOW;
  if (command == NULL)
    return *effect == DBA_SLASH_ASK || refuse_name (words[0], skills, error) ? g_strdup ("") : NULL;
  if (call.argument != NULL && command->argument == NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("%s takes nothing after it"), words[0]);
      return NULL;
    }
  if (command->run != NULL && !command->run (&call, error))
    return NULL;

  *effect = command->effect;
  return g_strchomp (g_strdup (out->str));
}
