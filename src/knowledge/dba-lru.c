#include "knowledge/dba-lru.h"

typedef struct
{
  GList link; /* its data is the item */
  char *key;
  GBytes *value;
  gint64 expiry;
} Item;

struct _DbaLru
{
  guint max_items;
  gint64 lifetime;

  GMutex lock;
  GHashTable *items; /* by their keys */
  GQueue order;      /* the last used first */
};

static void
item_free (gpointer data)
{
  Item *item = data;

  g_free (item->key);
  g_bytes_unref (item->value);
  g_free (item);
}

DbaLru *
dba_lru_new (guint max_items, gint64 lifetime)
{
  DbaLru *self = g_new0 (DbaLru, 1);

  self->max_items = max_items;
  self->lifetime = lifetime;
  self->items = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, item_free);
  g_mutex_init (&self->lock);

  return self;
}

void
dba_lru_free (DbaLru *self)
{
  g_hash_table_unref (self->items);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static void
drop (DbaLru *self, Item *item)
{
  if (item == NULL)
    return;

  g_queue_unlink (&self->order, &item->link);
  g_hash_table_remove (self->items, item->key);
}

GBytes *
dba_lru_dup (DbaLru *self, const char *key, gint64 now)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Item *item = g_hash_table_lookup (self->items, key);

  if (item == NULL || now >= item->expiry)
    {
      drop (self, item);
      return NULL;
    }

  g_queue_unlink (&self->order, &item->link);
  g_queue_push_head_link (&self->order, &item->link);
  return g_bytes_ref (item->value);
}

void
dba_lru_set (DbaLru *self, const char *key, GBytes *value, gint64 now)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Item *item = g_new (Item, 1);

  *item = (Item){ { item }, g_strdup (key), g_bytes_ref (value), now + self->lifetime };
  drop (self, g_hash_table_lookup (self->items, key));
  g_hash_table_insert (self->items, item->key, item);
  g_queue_push_head_link (&self->order, &item->link);
  if (self->order.length > self->max_items)
    drop (self, g_queue_peek_tail (&self->order));
}
