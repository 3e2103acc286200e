#pragma once

#include "app/dba-conversation.h"

#include <adwaita.h>

/* The conversation, the composer and the status line. "title" is a notifying property.
 * "show-result" (const char *title, DbaToolResult *result, gboolean asked), with the result as a
 * pointer, is emitted when a query has rows; @asked is set when the person clicked for them.
 * "show-rows", with the same arguments, takes its place for the rows of another database.
 * "show-cell" (guint row, guint column) follows either when they clicked a figure. */
#define DBA_TYPE_CHAT_PANE (dba_chat_pane_get_type ())
G_DECLARE_FINAL_TYPE (DbaChatPane, dba_chat_pane, DBA, CHAT_PANE, AdwBin)

GtkWidget *dba_chat_pane_new (DbaCore *core);

/* The database that questions are about; may be NULL. */
void dba_chat_pane_set_database (DbaChatPane *self, DbaGuard *guard);

/* Takes another database, by its id, into the conversation. */
void dba_chat_pane_add_database (DbaChatPane *self, const char *id);

/* Stops a running turn. NULL starts a new conversation. */
void dba_chat_pane_set_conversation (DbaChatPane *self, DbaConversation *conversation);
DbaConversation *dba_chat_pane_get_conversation (DbaChatPane *self);

void dba_chat_pane_ask (DbaChatPane *self, const char *question);

/* Adds text to the composer, and focuses it. */
void dba_chat_pane_draft (DbaChatPane *self, const char *text);

/* Returns: whether a turn was running. */
gboolean dba_chat_pane_stop (DbaChatPane *self);

/* Offers to save @sql as an example, under one of the questions up to the step @last. */
void dba_chat_pane_propose_example (DbaChatPane *self, const char *sql, guint last);
