#include "db/dba-analysis-relation.h"

static void
free_origin (gpointer data)
{
  DbaOrigin *origin = data;

  g_free (origin->name);
  g_free (origin->type);
  g_free (origin->expression);
  g_free (origin);
}

DbaRelation *
dba_relation_new (const char *schema, const char *name)
{
  DbaRelation *self = g_new0 (DbaRelation, 1);

  self->schema = g_strdup (schema);
  self->name = g_strdup (name);
  self->origins = g_ptr_array_new_with_free_func (free_origin);
  self->relatives = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_node_free);
  return self;
}

void
dba_relation_free (DbaRelation *self)
{
  g_free (self->schema);
  g_free (self->name);
  g_clear_pointer (&self->definition, dba_node_free);
  g_ptr_array_unref (self->origins);
  g_ptr_array_unref (self->relatives);
  g_free (self);
}

DbaOrigin *
dba_relation_add_origin (DbaRelation *self, const char *name, const char *type)
{
  DbaOrigin *origin = g_new0 (DbaOrigin, 1);

  origin->relation = self;
  origin->name = g_strdup (name);
  origin->type = g_ascii_strdown (type, -1);
  g_ptr_array_add (self->origins, origin);
  return origin;
}

DbaOrigin *
dba_relation_get_origin (DbaRelation *self, const char *name)
{
  for (guint i = 0; i < self->origins->len; i++)
    {
      DbaOrigin *origin = self->origins->pdata[i];

      if (g_ascii_strcasecmp (origin->name, name) == 0)
        return origin;
    }

  return NULL;
}

void
dba_relation_read_definitions (DbaRelation *self, const DbaDialect *dialect, const char *sql,
                               DbaDefinitionFunc func)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (dialect, sql);
  guint open = dba_tokens_find (tokens, 0, tokens->length, "(");
  guint close = dba_tokens_skip (tokens, open) - 1;

  for (guint from = open + 1, to = 0; from < close; from = to + 1)
    {
      to = dba_tokens_find (tokens, from, close, ",");
      func (self, tokens, from, to);
    }
}

void
dba_relation_add_relative (DbaRelation *self, DbaNodeKind kind, const char *schema,
                           const char *name)
{
  DbaNode *relative = dba_node_new (kind);

  relative->schema = g_strdup (schema);
  relative->name = g_strdup (name);
  g_ptr_array_add (self->relatives, relative);
}

void
dba_relation_read_generated (DbaRelation *self, const DbaTokens *tokens, guint from, guint to)
{
  g_autofree char *name = dba_token_dup_name (dba_tokens_get (tokens, from), tokens->dialect);
  DbaOrigin *origin = dba_relation_get_origin (self, name);
  guint as = dba_tokens_find (tokens, from + 1, to, "AS");

  if (origin != NULL && origin->expression == NULL && as < to)
    origin->expression = dba_tokens_dup_text (tokens, as + 1, dba_tokens_skip (tokens, as + 1));
}
