#include "ui/editor/dba-language.h"

/* What models write after a fence, where GtkSourceView's definition has another name. */
static const struct
{
  const char *written, *id;
} aliases[] = {
  { "bash", "sh" },        { "console", "sh" }, { "javascript", "js" }, { "py", "python3" },
  { "python", "python3" }, { "shell", "sh" },   { "yml", "yaml" },
};

/* The default manager's search path cannot be changed once anyone has used it. */
static GtkSourceLanguageManager *
get_manager (void)
{
  static GtkSourceLanguageManager *manager;

  if (manager == NULL)
    {
      manager = gtk_source_language_manager_new ();
      gtk_source_language_manager_append_search_path (manager,
                                                      "resource:///org/dbagent/App/languages/");
    }

  return manager;
}

static GtkSourceLanguage *
get_language (const char *id)
{
  return gtk_source_language_manager_get_language (get_manager (), id);
}

/* The metadata of a definition in data/languages/ lists the "fences" that mean it. A statement is
 * fenced as "sql" whatever its engine, so one that is no SQL also says what its "opening" is. */
static GtkSourceLanguage *
find_ours (const char *word, const char *code)
{
  const char *const *ids = gtk_source_language_manager_get_language_ids (get_manager ());
  GtkSourceLanguage *found = NULL;

  for (; *ids != NULL; ids++)
    {
      GtkSourceLanguage *language = get_language (*ids);
      const char *opening = gtk_source_language_get_metadata (language, "opening");
      g_auto (GStrv) fences =
          g_strsplit (gtk_source_language_get_metadata (language, "fences") ?: "", " ", -1);

      if (opening != NULL && g_str_equal (word, "sql")
          && g_regex_match_simple (opening, code, G_REGEX_RAW, 0))
        return language;
      if (g_strv_contains ((const char *const *) fences, word))
        found = language;
    }
  return found;
}

GtkSourceLanguage *
dba_language_get_sql (const DbaDialect *dialect)
{
  return get_language (dialect != NULL && dialect->highlighting != NULL ? dialect->highlighting
                                                                        : "dba-sql");
}

GtkSourceLanguage *
dba_language_get_for_fence (const char *word, const char *code)
{
  if (*word == '\0'
      && g_regex_match_simple ("^\\s*(select|with|insert|update|delete|create|alter|explain)\\s",
                               code, G_REGEX_CASELESS, 0))
    return dba_language_get_sql (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (aliases); i++)
    if (g_str_equal (word, aliases[i].written))
      return get_language (aliases[i].id);

  return find_ours (word, code) ?: get_language (word);
}

gboolean
dba_language_is_sql (GtkSourceLanguage *language)
{
  return language != NULL && g_str_has_prefix (gtk_source_language_get_id (language), "dba-");
}
