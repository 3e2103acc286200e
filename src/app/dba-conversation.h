#pragma once

#include "app/dba-core.h"

/* A history of steps, each saved as it finishes. It is first stored with its first step.
 * Whatever takes a GError blocks, on any thread; the getters are safe meanwhile. */
#define DBA_TYPE_CONVERSATION (dba_conversation_get_type ())
G_DECLARE_FINAL_TYPE (DbaConversation, dba_conversation, DBA, CONVERSATION, GObject)

DbaConversation *dba_conversation_new (DbaCore *core);

/* With the rows of its results. "last" is the newest. */
DbaConversation *dba_conversation_load (DbaCore *core, const char *id, GError **error);

/* If another window or process has changed or deleted the conversation, the next step saves this
 * one whole under a new id, so that neither loses anything. */
const char *dba_conversation_get_id (DbaConversation *self);

/* The first question, shortened, until it is renamed. NULL while there is none. */
char *dba_conversation_dup_title (DbaConversation *self);

/* The dba_core_get_database_id() of the database that it was last about, or NULL. */
char *dba_conversation_dup_database (DbaConversation *self);

/* The same for the further databases of its last question; or NULL. */
GStrv dba_conversation_dup_others (DbaConversation *self);

/* Returns: (element-type DbaStep) */
GPtrArray *dba_conversation_dup_steps (DbaConversation *self);
void dba_conversation_get_usage (DbaConversation *self, DbaUsage *usage);

/* One turn with the model and limits that the settings name now, as dba_agent_ask() runs it. The
 * turn's history is ignored. A step is saved before its event is passed on. */
gboolean dba_conversation_ask (DbaConversation *self, GPtrArray *guards, const DbaTurn *turn,
                               GCancellable *cancellable, GError **error);

/* Keeps the first @n_steps, to ask an edited question or try again. */
gboolean dba_conversation_rewind (DbaConversation *self, guint n_steps, GError **error);

/* Saves whatever steps could not be saved before. A @title, which may be NULL, renames it. */
gboolean dba_conversation_save (DbaConversation *self, const char *title, GError **error);
gboolean dba_conversation_has_unsaved (DbaConversation *self);

/* No more of it is saved, so that a turn that is still ending cannot bring a deleted one back. */
void dba_conversation_discard (DbaConversation *self);

char *dba_conversation_to_markdown (DbaConversation *self);

typedef struct
{
  char *id;
  char *title;
  char *database; /* or NULL */
  gint64 time;    /* of the last step */
} DbaConversationInfo;

/* Returns: (element-type DbaConversationInfo): newest first. @search, which may be NULL, looks in
 * titles, questions, answers and SQL. */
GPtrArray *dba_conversations_list (DbaCore *core, const char *search, GError **error);
gboolean dba_conversations_rename (DbaCore *core, const char *id, const char *title,
                                   GError **error);
gboolean dba_conversations_delete (DbaCore *core, const char *id, GError **error);
