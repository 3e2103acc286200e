/* A misspelt field, or text where dates are stored, simply matches nothing. A sample raises the
 * suspicion, and it is an error only once the server has found no document that would clear it. */

#include "engines/mongodb/dba-mongodb-trace.h"

#include "base/dba-error.h"
#include "base/dba-spelling.h"
#include "engines/mongodb/dba-mongodb.h"

#include <glib/gi18n.h>

#define MAX_PROBES 4
#define MAX_EDITS 2

static gboolean
matches_nothing (DbaMongodbTrace *self, DbaMongodbSource *source, const char *path,
                 const char *condition)
{
  g_autofree char *key = dba_bson_dup_json (dba_bson_of_text (path));
  g_autofree char *command = g_strdup_printf (
      "{find: ?, filter: {%s: %s}, projection: {_id: 1}, limit: 1, maxTimeMS: 1000}", key,
      condition);
  g_autoptr (GPtrArray) found = NULL;

  if (self->error == NULL && self->view_depth == 0 && self->n_probes++ < MAX_PROBES)
    found = dba_mongodb_ask (
        dba_mongodb_borrow (self->analysis->session, 0, self->analysis->cancellable),
        source->relation->schema, NULL, command, source->relation->name, NULL);

  return found != NULL && found->len == 0;
}

static const char *
find_near_field (const DbaMongodbSample *sample, const char *path)
{
  const char *nearest = NULL;
  guint fewest = MIN (MAX_EDITS, strlen (path) / 3) + 1;

  for (guint i = 0; i < sample->fields->len; i++)
    {
      const char *known = ((DbaMongodbField *) sample->fields->pdata[i])->path;
      const char *last = strrchr (known, '.');
      guint n_edits =
          last != NULL && g_str_equal (last + 1, path) ? 0 : dba_spelling_count_edits (known, path);

      if (n_edits < fewest)
        {
          fewest = n_edits;
          nearest = known;
        }
    }

  return nearest;
}

void
dba_mongodb_trace_check_spelling (DbaMongodbTrace *self, DbaMongodbFlow *field)
{
  const char *path = NULL;
  DbaMongodbSource *source = dba_mongodb_flow_get_place (field, &path);
  const char *meant = NULL;

  /* A number in a path is a place in an array. */
  if (source == NULL || self->n_probes >= MAX_PROBES
      || g_hash_table_contains (source->sample->by_path, path)
      || g_hash_table_contains (source->origins, path)
      || g_regex_match_simple ("\\.[0-9]+(\\.|$)", path, G_REGEX_RAW, 0)
      || (meant = find_near_field (source->sample, path)) == NULL
      || !matches_nothing (self, source, path, "{$exists: true}"))
    return;

  g_set_error (&self->error, DBA_ERROR, DBA_ERROR_QUERY,
               _ ("No document of “%s” has the field “%s”"), source->relation->name, path);
  dba_error_set_hint (&self->error, _ ("Did you mean “%s”?"), meant);
}

static gboolean
compares_with_text (DbaBson condition)
{
  DBA_BSON_FOREACH (member, condition)
    if ((dba_bson_is_array (condition)
         || dba_bson_key_is_any (member.key, "$eq $ne $gt $gte $lt $lte $in $nin"))
        && compares_with_text (member.value))
      return TRUE;

  return condition.value_type == BSON_TYPE_UTF8;
}

void
dba_mongodb_trace_check_comparison (DbaMongodbTrace *self, DbaMongodbFlow *field, DbaBson condition)
{
  static const char *const examples[][2] = {
    { "date", "ISODate(\"2024-01-31T00:00:00Z\")" },
    { "objectId", "ObjectId(\"507f1f77bcf86cd799439011\")" },
    { "uuid", "UUID(\"3b241101-e2bb-4255-8caf-4136c566a962\")" },
    { "bool", "true" },
    { "int", "42" },
    { "long", "42" },
    { "double", "4.2" },
    { "decimal", "NumberDecimal(\"4.20\")" },
  };
  const char *path = NULL;
  DbaMongodbSource *source = dba_mongodb_flow_get_place (field, &path);
  const DbaMongodbField *known =
      source != NULL ? g_hash_table_lookup (source->sample->by_path, path) : NULL;

  if (known == NULL || dba_mongodb_field_has_type (known, "string")
      || !compares_with_text (condition))
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (examples); i++)
    if (dba_mongodb_field_has_type (known, examples[i][0])
        && matches_nothing (self, source, path, "{$type: 'string'}"))
      {
        g_set_error (&self->error, DBA_ERROR, DBA_ERROR_QUERY,
                     _ ("The field “%s” of “%s” has the type %s, which never matches text"), path,
                     source->relation->name, examples[i][0]);
        dba_error_set_hint (&self->error, _ ("Write the value like %s."), examples[i][1]);
      }
}
