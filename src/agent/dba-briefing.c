#include "agent/dba-briefing.h"

#include "base/dba-files.h"
#include "knowledge/dba-recall.h"
#include "knowledge/dba-topic.h"

/* A file in data/prompts/guidance. */
typedef struct
{
  const char *name;
  gboolean asks_for_sql;
  gboolean for_small; /* there is a NAME-small.md too */
} Guidance;

static const Guidance guidances[] = {
  { "analysis" },
  { "report" },
  { "schema" },
  { "examples", TRUE },
  { "performance", TRUE },
  { "validation", TRUE },
  { "write-query", TRUE },
  { "teaching", TRUE, TRUE },
  { "troubleshooting", TRUE, TRUE },
};

gboolean
dba_briefing_wants_statement (const DbaRoute *route)
{
  return g_strcmp0 (route->guidance, "write-query") == 0
         || (route->format != NULL && route->components & DBA_COMPONENT_SQL
             && !(route->components & DBA_COMPONENTS_ROWS) && !route->format->shows_text);
}

static const Guidance *
find_guidance (const DbaRoute *route)
{
  const char *name = dba_briefing_wants_statement (route) ? "write-query" : route->guidance;

  for (gsize i = 0; i < G_N_ELEMENTS (guidances); i++)
    if (g_strcmp0 (guidances[i].name, name) == 0)
      return &guidances[i];

  return NULL;
}

gboolean
dba_briefing_asks_for_sql (const DbaRoute *route)
{
  const Guidance *guidance = find_guidance (route);

  return guidance != NULL && guidance->asks_for_sql;
}

static void
append_prompt (GString *text, const char *folder, const char *name, const char *suffix)
{
  g_autofree char *path = g_strdup_printf ("prompts/%s/%s%s.md", folder, name, suffix);

  g_string_append (text, dba_data_get_text (path));
}

/* Every further sentence costs a small model accuracy, and it lacks the tools that most name. */
static void
append_guidance (GString *text, const DbaBriefing *briefing)
{
  const DbaRoute *route = briefing->route;
  const DbaModelTraits *traits = briefing->traits;
  const Guidance *guidance = briefing->skill == NULL ? find_guidance (route) : NULL;

  g_string_append (text, briefing->skill ?: "");
  if (!traits->calls_tools)
    return;

  if (guidance != NULL && (!traits->small || guidance->for_small))
    append_prompt (text, "guidance", guidance->name, traits->small ? "-small" : "");
  if (!traits->small && route->role_source == DBA_ROLE_EXPLICIT)
    append_prompt (text, "roles", route->role->id, "");
  if (!dba_route_may_execute (route))
    append_prompt (text, "roles", "no-rows", "");
  if (!traits->small && route->database != NULL)
    g_string_append_printf (text, "The question seems to be about the database \"%s\".\n",
                            route->database);
}

/* How the data spells what the question names. A model without tools finds the codes beside its
 * tables. */
static void
append_values (GString *text, const DbaBriefing *briefing, GCancellable *cancellable)
{
  const char *database = briefing->route->database;
  g_autoptr (DbaTopic) topic =
      (briefing->guards->len == 1 || (briefing->guards->len > 1 && database != NULL))
              && dba_route_may_execute (briefing->route)
          ? dba_topic_new (dba_route_find_guard (database, briefing->guards), briefing->question,
                           TRUE, cancellable, NULL)
          : NULL;

  if (topic == NULL)
    return;

  dba_topic_append_mentions (text, topic);
  g_string_append (text, topic->mentions->len > 0 ? "\n" : "");
  if (briefing->traits->calls_tools)
    dba_topic_append_codes (text, topic, topic->tables,
                            briefing->traits->small ? briefing->question : NULL, cancellable);
}

char *
dba_briefing_build (const DbaBriefing *briefing, GCancellable *cancellable)
{
  g_autoptr (GString) text = g_string_new (NULL);

  dba_recall_append (text, briefing->guards, briefing->question, briefing->traits, cancellable);
  append_guidance (text, briefing);
  append_values (text, briefing, cancellable);
  if (text->len == 0)
    return NULL;
  if (!briefing->traits->calls_tools)
    return g_strchomp (g_strdup (text->str));

  return g_strdup_printf ("[Notes from DB Agent, for this question only:\n%s]", text->str);
}
