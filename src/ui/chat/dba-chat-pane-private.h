#pragma once

#include "ui/chat/dba-chat-pane.h"
#include "ui/chat/dba-chat-welcome.h"
#include "ui/chat/dba-composer.h"
#include "ui/chat/dba-databases-button.h"
#include "ui/chat/dba-mode-button.h"
#include "ui/chat/dba-transcript.h"
#include "ui/chat/dba-turn-job.h"
#include "ui/common/dba-lazy-list.h"

#define DBA_KEEP_ALL G_MAXUINT

/* dba-chat-pane.c is the widget, dba-chat-pane-actions.c has what the person can do in it,
 * dba-chat-pane-turns.c runs its turns and commands, and dba-chat-pane-results.c sends what they
 * gave to the workspace. */
struct _DbaChatPane
{
  AdwBin parent_instance;

  DbaChatWelcome *welcome;
  GtkScrolledWindow *scroller;
  DbaLazyList *list;
  GtkWidget *latest_button;
  DbaComposer *composer;
  DbaModeButton *mode_button;
  DbaDatabasesButton *databases_button;
  GtkWidget *usage_button;
  GtkLabel *usage_label;

  DbaCore *core;
  DbaGuard *guard; /* or NULL */
  GStrv starters;  /* NULL until the catalog is known */
  GCancellable *catalog_cancellable;
  GPtrArray *asked; /* the last turn's guards, which so stay open for the next; or NULL */

  DbaConversation *conversation;
  char *stored_title; /* or NULL; the conversation hears of a rename only when it next saves */
  DbaTranscript *transcript;
  GPtrArray *requests; /* of DbaSentRequest */
  guint editing;       /* the question that the composer will replace, or DBA_KEEP_ALL */

  /* At most one of these two is set. */
  DbaTurnJob *job;
  GCancellable *command;

  /* What the last turn was asked to do, until its first step shows that it was done. */
  char *unsaved_question;
  guint n_kept;
};

/* Brings the actions, the title and the status line up to date. */
void dba_chat_pane_update (DbaChatPane *self);
void dba_chat_pane_install_actions (GtkWidgetClass *widget_class);
void dba_chat_pane_update_actions (DbaChatPane *self);
void dba_chat_pane_end_edit (DbaChatPane *self);

gboolean dba_chat_pane_is_busy (DbaChatPane *self);

/* @question may be NULL, to carry on from the first @n_kept steps. @role may be NULL too. */
void dba_chat_pane_start_turn (DbaChatPane *self, guint n_kept, const char *question,
                               const DbaRole *role);
void dba_chat_pane_start_command (DbaChatPane *self, guint n_kept, const char *line);

/* Ends whatever runs, without waiting for it. */
void dba_chat_pane_abandon (DbaChatPane *self);

/* Shows Retry, if the last turn has no answer. */
void dba_chat_pane_offer_retry (DbaChatPane *self);

/* Lists the conversation's steps afresh. */
void dba_chat_pane_load_transcript (DbaChatPane *self);

/* Each takes the index of a step, and does nothing if that has no such thing. */
void dba_chat_pane_show_result (DbaChatPane *self, guint index, gboolean asked);
void dba_chat_pane_show_figure (DbaChatPane *self, guint index, guint number);
void dba_chat_pane_open_tab (DbaChatPane *self, guint index);
