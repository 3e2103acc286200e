#pragma once

#include "base/dba-json.h"
#include "engines/postgres/dba-postgres-outline.h"

/* libpg_query gives JSON. A field that may hold any node wraps it as {"Type": {...}}; a field of
 * one type holds it bare. */

typedef struct
{
  DbaPostgresOutline *outline;
  DbaAnalysis *analysis;
  GError *error;
} DbaPostgresReader;

static inline void
refuse (DbaPostgresReader *self, const char *what)
{
  dba_analysis_refuse_statement (self->analysis, what, &self->error);
}

/* Lends the node that @wrapper holds, and its type. */
static inline JsonObject *
unwrap (JsonObject *wrapper, const char **type)
{
  JsonObjectIter iter;
  JsonNode *node = NULL;

  *type = "";
  if (wrapper == NULL)
    return NULL;

  json_object_iter_init (&iter, wrapper);
  if (!json_object_iter_next (&iter, type, &node) || !JSON_NODE_HOLDS_OBJECT (node))
    return NULL;

  return json_node_get_object (node);
}

static inline JsonObject *
get_wrapped (JsonObject *object, const char *member, const char *type)
{
  return dba_json_get_object (dba_json_get_object (object, member), type);
}

static inline JsonObject *
get_element (JsonArray *list, guint index, const char *type)
{
  return dba_json_get_object (dba_json_array_get_object (list, index), type);
}

/* Of a dotted name, the part that is @back from the last; or NULL. */
static inline const char *
get_name (JsonArray *parts, guint back)
{
  guint n = dba_json_array_get_length (parts);

  return back < n ? dba_json_get_string (get_element (parts, n - 1 - back, "String"), "sval")
                  : NULL;
}

static inline gboolean
is_string (JsonObject *object, const char *member, const char *value)
{
  return g_strcmp0 (dba_json_get_string (object, member), value) == 0;
}

/* dba-postgres-outline.c */
void dba_postgres_read_query (DbaPostgresReader *self, JsonObject *statement, DbaNode *parent);

/* dba-postgres-expressions.c */
void dba_postgres_read_member (DbaPostgresReader *self, JsonObject *object, const char *member,
                               DbaNode *parent);

/* Every member but those in @known, which are separated by spaces. */
void dba_postgres_read_others (DbaPostgresReader *self, JsonObject *object, const char *known,
                               DbaNode *parent);

void dba_postgres_read_column (DbaPostgresReader *self, JsonObject *reference, DbaNode *parent);
void dba_postgres_read_object (DbaPostgresReader *self, JsonObject *wrapper, DbaNode *parent);
void dba_postgres_find_pins (DbaPostgresReader *self, JsonObject *condition, DbaNode *select);
