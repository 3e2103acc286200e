#pragma once

#include "app/dba-conversation.h"
#include "ui/common/dba-lazy-list.h"

/* A saved conversation, as an item of the list. "current" is a property. */
#define DBA_TYPE_CHAT_ENTRY (dba_chat_entry_get_type ())
G_DECLARE_FINAL_TYPE (DbaChatEntry, dba_chat_entry, DBA, CHAT_ENTRY, GObject)

struct _DbaChatEntry
{
  GObject parent_instance;

  char *id;
  char *title;
  char *subtitle;
  gboolean current;
};

/* Any thread. */
DbaChatEntry *dba_chat_entry_new (const DbaConversationInfo *info, GDateTime *now);

/* Its rows activate win.open-conversation, and conversation.rename, .export and .delete, by id. */
extern const DbaRowFactory dba_chat_entry_factory;
