#pragma once

#include "ui/chat/dba-chat-item.h"

/* These append to @items, an array of DbaChatItem. */

/* Returns: (transfer none): the new item. */
DbaChatItem *dba_chat_items_add (GPtrArray *items, DbaChatItemKind kind, guint index,
                                 const char *text);

/* @marks may be NULL. Returns: whether there was a table. */
gboolean dba_chat_items_add_markdown (GPtrArray *items, guint index, const char *markdown,
                                      GArray *marks);

/* The answer at @index in @steps: its text, warnings, rows, parts and footer, as the route of the
 * question at @question asks. Returns: (transfer none): the footer. */
DbaChatItem *dba_chat_items_add_answer (GPtrArray *items, GPtrArray *steps, guint question,
                                        guint index);
