#include "sql/dba-syntax.h"

DbaNode *
dba_node_new (DbaNodeKind kind)
{
  DbaNode *self = g_new0 (DbaNode, 1);

  self->kind = kind;
  self->columns = g_ptr_array_new_with_free_func (g_free);
  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_node_free);
  return self;
}

void
dba_node_free (DbaNode *self)
{
  g_free (self->schema);
  g_free (self->table);
  g_free (self->name);
  g_free (self->alias);
  g_free (self->function);
  g_ptr_array_unref (self->columns);
  g_ptr_array_unref (self->children);
  g_free (self);
}

DbaNode *
dba_node_add (DbaNode *self, DbaNodeKind kind)
{
  DbaNode *child = dba_node_new (kind);

  g_ptr_array_add (self->children, child);
  return child;
}

DbaNode *
dba_node_wrap (DbaNode *self, guint first, DbaNodeKind kind)
{
  DbaNode *wrapper = dba_node_new (kind);

  for (guint i = first; i < self->children->len; i++)
    g_ptr_array_add (wrapper->children, self->children->pdata[i]);
  while (self->children->len > first)
    g_ptr_array_steal_index (self->children, self->children->len - 1);

  g_ptr_array_add (self->children, wrapper);
  return wrapper;
}

DbaNode *
dba_node_get_child (const DbaNode *self, guint index)
{
  return index < self->children->len ? self->children->pdata[index] : NULL;
}

static void
collect (DbaNode *self, DbaNodeKind kind, gboolean deep, GPtrArray *found)
{
  if (self->kind == kind)
    g_ptr_array_add (found, self);
  for (guint i = 0; i < self->children->len; i++)
    if (deep || dba_node_get_child (self, i)->kind != DBA_NODE_QUERY)
      collect (self->children->pdata[i], kind, deep, found);
}

GPtrArray *
dba_node_collect (DbaNode *self, DbaNodeKind kind)
{
  GPtrArray *found = g_ptr_array_new ();

  collect (self, kind, TRUE, found);
  return found;
}

GPtrArray *
dba_node_collect_own (DbaNode *self, DbaNodeKind kind)
{
  GPtrArray *found = g_ptr_array_new ();

  collect (self, kind, FALSE, found);
  return found;
}
