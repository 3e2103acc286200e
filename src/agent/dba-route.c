#include "agent/dba-route.h"

#include "agent/dba-destination.h"
#include "agent/dba-wording.h"
#include "base/dba-json.h"
#include "knowledge/dba-name-words.h"

#include <glib/gi18n.h>

static const char *const source_names[] = {
  [DBA_ROLE_DEFAULT] = "default",
  [DBA_ROLE_INFERRED] = "inferred",
  [DBA_ROLE_EXPLICIT] = "explicit",
};

/* Of two that are named, neither is the one; but "shop archive" is not also "shop". */
static const char *
find_database (const DbaWording *wording, GPtrArray *guards)
{
  g_autofree char *joined = g_strjoinv (" ", wording->words);
  g_autofree char *text = g_strconcat (" ", joined, " ", NULL);
  g_autoptr (GString) longest = g_string_new (NULL);
  const char *found = NULL;

  for (guint i = 0; i < guards->len; i++)
    {
      g_autoptr (GString) name = g_string_new (" ");

      dba_name_words_append (name, dba_guard_get_name (guards->pdata[i]));
      if (strstr (text, name->str) == NULL || name->len == 1 || strstr (longest->str, name->str))
        continue;
      if (strstr (name->str, longest->str) == NULL)
        return NULL;

      found = dba_guard_get_name (guards->pdata[i]);
      g_string_assign (longest, name->str);
    }

  return found;
}

static void
apply_choice (DbaRoute *self, const DbaChoice *choice)
{
  if (choice->role != NULL)
    {
      self->role = choice->role;
      self->role_source = DBA_ROLE_EXPLICIT;
    }

  self->format = choice->format;
  self->chosen = choice->role != NULL || choice->format != NULL || choice->components != 0;
  self->components = choice->components
                         ?: choice->format ? choice->format->components
                                           : self->role->components;
}

DbaRoute *
dba_route_new (const char *question, const DbaChoice *choice, GPtrArray *guards)
{
  g_autofree char *valid = g_utf8_make_valid (question, -1);
  g_autoptr (DbaWording) wording = dba_wording_new (valid);
  DbaRoute *self = g_new0 (DbaRoute, 1);

  self->intent = wording->intent ?: dba_intents_find ("generate_query", NULL);
  self->role_source = wording->intent != NULL ? DBA_ROLE_INFERRED : DBA_ROLE_DEFAULT;
  self->role =
      wording->intent ? dba_roles_find (wording->intent->role, NULL) : dba_roles_get_default ();
  self->confidence = wording->confidence;
  self->words = g_steal_pointer (&wording->phrases);
  self->guidance = g_strdup (wording->guidance);
  if (guards != NULL && guards->len > 1)
    self->database = g_strdup (find_database (wording, guards));
  apply_choice (self, choice ?: &(DbaChoice){ 0 });

  return self;
}

void
dba_route_match_database (DbaRoute *self, const char *question, GPtrArray *guards,
                          GCancellable *cancellable)
{
  g_autofree char *valid = g_utf8_make_valid (question, -1);
  DbaGuard *guard = self->database == NULL && guards != NULL && guards->len > 1
                        ? dba_destination_find (valid, guards, cancellable)
                        : NULL;

  if (guard != NULL)
    self->database = g_strdup (dba_guard_get_name (guard));
}

void
dba_route_free (DbaRoute *self)
{
  g_strfreev (self->words);
  g_free (self->guidance);
  g_free (self->database);
  g_free (self);
}

char *
dba_route_dup_reason (const DbaRoute *self)
{
  g_autofree char *words = g_strjoinv ("”, “", self->words);

  if (self->role_source == DBA_ROLE_EXPLICIT)
    return g_strdup (_ ("You chose this role."));
  if (self->role_source == DBA_ROLE_DEFAULT)
    return g_strdup (_ ("Nothing in the question suggests another."));

  return g_strdup_printf (_ ("Guessed from “%s” in the question."), words);
}

const char *
dba_route_get_source_name (const DbaRoute *self)
{
  return source_names[self->role_source];
}

gboolean
dba_route_may_execute (const DbaRoute *self)
{
  return self->role_source != DBA_ROLE_EXPLICIT || self->role->data_limit > 0;
}

guint64
dba_route_get_data_limit (const DbaRoute *self, guint64 usual)
{
  if (self->role_source == DBA_ROLE_EXPLICIT)
    return self->role->data_limit ?: usual;

  return usual == 0 ? 0 : MAX (usual, self->role->data_limit);
}

/* Nobody asked for samples, which would read rows that the question is not about. */
DbaComponents
dba_route_get_given (const DbaRoute *self)
{
  if (self->chosen)
    return self->components;

  return (self->components & ~DBA_COMPONENT_SAMPLES) | DBA_COMPONENT_SQL | DBA_COMPONENT_DATA;
}

DbaComponents
dba_route_get_unfolded (const DbaRoute *self)
{
  if (self->chosen)
    return self->components;

  return DBA_COMPONENT_DATA | (self->guidance != NULL ? self->intent->subject : 0);
}

DbaGuard *
dba_route_find_guard (const char *database, GPtrArray *guards)
{
  return dba_guards_find (guards, database) ?: guards->pdata[0];
}

JsonObject *
dba_route_to_json (const DbaRoute *self)
{
  g_auto (GStrv) components = dba_components_dup_ids (self->components);
  JsonObject *object = json_object_new ();

  dba_json_set_string (object, "intent", self->intent->id);
  dba_json_set_string (object, "role", self->role->id);
  dba_json_set_string (object, "role_source", source_names[self->role_source]);
  dba_json_set_string (object, "format", self->format != NULL ? self->format->id : NULL);
  dba_json_set_strv (object, "components", (const char *const *) components);
  json_object_set_boolean_member (object, "chosen", self->chosen);
  json_object_set_double_member (object, "confidence", self->confidence);
  dba_json_set_strv (object, "words", (const char *const *) self->words);
  dba_json_set_string (object, "guidance", self->guidance);
  dba_json_set_string (object, "database", self->database);

  return object;
}

DbaRoute *
dba_route_from_json (JsonObject *object)
{
  g_autoptr (DbaRoute) self = g_new0 (DbaRoute, 1);
  g_auto (GStrv) components = dba_json_dup_strv (object, "components");

  self->intent = dba_intents_find (dba_json_get_string (object, "intent"), NULL);
  self->role = dba_roles_find (dba_json_get_string (object, "role"), NULL);
  if (self->intent == NULL || self->role == NULL)
    return NULL;

  for (guint i = 0; i < G_N_ELEMENTS (source_names); i++)
    if (g_strcmp0 (source_names[i], dba_json_get_string (object, "role_source")) == 0)
      self->role_source = i;
  for (guint i = 0; components != NULL && components[i] != NULL; i++)
    self->components |= dba_components_parse (components[i], NULL);

  self->format = dba_answer_formats_find (dba_json_get_string (object, "format"), NULL);
  self->chosen = dba_json_get_boolean (object, "chosen", FALSE);
  self->confidence = dba_json_get_double (object, "confidence", 0);
  self->words = dba_json_dup_strv (object, "words") ?: g_new0 (char *, 1);
  self->guidance = g_strdup (dba_json_get_string (object, "guidance"));
  self->database = g_strdup (dba_json_get_string (object, "database"));

  return g_steal_pointer (&self);
}
