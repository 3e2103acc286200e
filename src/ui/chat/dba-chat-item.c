#include "ui/chat/dba-chat-item.h"

G_DEFINE_FINAL_TYPE (DbaChatItem, dba_chat_item, G_TYPE_OBJECT)

static guint changed_signal;

static void
dba_chat_item_finalize (GObject *object)
{
  DbaChatItem *self = DBA_CHAT_ITEM (object);

  g_free (self->text);
  g_free (self->detail);
  g_clear_pointer (&self->block, dba_block_unref);
  g_clear_pointer (&self->step, dba_step_unref);
  g_clear_error (&self->error);
  g_clear_object (&self->card);
  g_clear_pointer (&self->marks, g_array_unref);
  g_clear_pointer (&self->example, dba_lesson_unref);

  G_OBJECT_CLASS (dba_chat_item_parent_class)->finalize (object);
}

static void
dba_chat_item_class_init (DbaChatItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_chat_item_finalize;
  changed_signal = g_signal_new ("changed", DBA_TYPE_CHAT_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
dba_chat_item_init (DbaChatItem *self)
{
}

DbaChatItem *
dba_chat_item_new (DbaChatItemKind kind, guint index, const char *text)
{
  DbaChatItem *self = g_object_new (DBA_TYPE_CHAT_ITEM, NULL);

  self->kind = kind;
  self->index = index;
  self->created = g_get_monotonic_time ();
  self->text = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  return self;
}

gboolean
dba_chat_item_absorb (DbaChatItem *self, const DbaChatItem *newer)
{
  gboolean same_text = g_strcmp0 (self->text, newer->text) == 0 && self->live == newer->live;

  if (self->kind != newer->kind || self->index != newer->index)
    return FALSE;
  if (self->kind == DBA_ITEM_BLOCK)
    return dba_block_equal (self->block, newer->block);

  /* It has a button, which could not be clicked if it were built afresh for every word. */
  if (self->kind == DBA_ITEM_REASONING)
    {
      g_free (self->text);
      self->text = g_strdup (newer->text);
      self->live = newer->live;
      if (!same_text)
        g_signal_emit (self, changed_signal, 0);
      return TRUE;
    }

  return same_text && g_strcmp0 (self->detail, newer->detail) == 0 && self->step == newer->step
         && self->card == newer->card && self->error == newer->error;
}
