#pragma once

#include "agent/dba-agent.h"
#include "ui/chat/dba-chat-item.h"

/* A conversation as a flat list of DbaChatItem: what its steps come to, and then what is happening
 * now. It builds no widgets. */
typedef struct _DbaTranscript DbaTranscript;

DbaTranscript *dba_transcript_new (void);
void dba_transcript_free (DbaTranscript *self);
GListModel *dba_transcript_get_items (DbaTranscript *self);

/* Returns: (element-type DbaStep) */
GPtrArray *dba_transcript_get_steps (DbaTranscript *self);

/* The question that step @index belongs to. */
guint dba_transcript_find_question (DbaTranscript *self, guint index);

/* Whether the steps end in the middle of a turn. */
gboolean dba_transcript_is_unanswered (DbaTranscript *self);

/* Takes @steps. The newest turns are listed at once, and the others when the main loop is idle. */
void dba_transcript_load (DbaTranscript *self, GPtrArray *steps);

/* Empties the list, and keeps the steps. */
void dba_transcript_clear (DbaTranscript *self);

/* A slash command with the Markdown that it gave. */
void dba_transcript_add_command (DbaTranscript *self, const char *line, const char *markdown);

/* Keeps @n_kept steps at most. @question, which may be NULL, shows until its step comes. */
void dba_transcript_begin_turn (DbaTranscript *self, guint n_kept, const char *question);

/* Text shows with the next dba_transcript_flush(). */
void dba_transcript_add_event (DbaTranscript *self, const DbaEvent *event);
void dba_transcript_flush (DbaTranscript *self);

/* Shows an approval card; NULL takes it away. */
void dba_transcript_set_card (DbaTranscript *self, GtkWidget *card);

/* With an @error, what had streamed stays in view above it until the next turn. */
void dba_transcript_end_turn (DbaTranscript *self, const GError *error, gboolean can_retry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaTranscript, dba_transcript_free)

/* Whether the turn of that step is for a chosen role or format that has no query. */
gboolean dba_transcript_folds_sql (DbaTranscript *self, guint index);
