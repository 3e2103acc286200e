#pragma once

#include "agent/dba-roles.h"
#include "agent/dba-step.h"
#include "knowledge/dba-lesson.h"
#include "ui/markdown/dba-markdown.h"

#include <gtk/gtk.h>

typedef enum
{
  DBA_ITEM_QUESTION,  /* text; live until it is a step */
  DBA_ITEM_BLOCK,     /* block */
  DBA_ITEM_REASONING, /* text; live while it grows */
  DBA_ITEM_TOOL,      /* text is the tool's name and detail its arguments; no step while it runs */
  DBA_ITEM_RESULT,    /* step: the rows or chart beneath an answer */
  DBA_ITEM_FOOTER,    /* step is the answer and detail what it took; live if asked in this window */
  DBA_ITEM_COMMAND,   /* text */
  DBA_ITEM_NOTE,      /* text */
  DBA_ITEM_WAITING,   /* text */
  DBA_ITEM_APPROVAL,  /* card */
  DBA_ITEM_PROBLEM,   /* error; live if the turn can be tried again */
  DBA_ITEM_ROUTE,     /* step is the question */
  DBA_ITEM_BRIEFING,  /* text */
  DBA_ITEM_WARNING,   /* text */
  DBA_ITEM_PART,      /* component, or none for the answer's own text; Markdown in text; step */
} DbaChatItemKind;

/* One row of a conversation. It outlives its widgets, so it holds what they must remember.
 * "changed" is emitted when reasoning grows; any other change makes a new item. */
#define DBA_TYPE_CHAT_ITEM (dba_chat_item_get_type ())
G_DECLARE_FINAL_TYPE (DbaChatItem, dba_chat_item, DBA, CHAT_ITEM, GObject)

struct _DbaChatItem
{
  GObject parent_instance;

  DbaChatItemKind kind;
  guint index; /* of the step that it shows, or comes before */
  char *text;  /* valid UTF-8, or NULL */
  char *detail;
  DbaBlock *block;
  DbaStep *step;
  GError *error;
  GtkWidget *card;
  DbaComponents component;
  GArray *marks;      /* of a part's text, or NULL */
  DbaLesson *example; /* what Mark as Right in a footer saves, or NULL */
  gint64 created;     /* as g_get_monotonic_time() counts */
  gboolean live;
  gboolean expanded;
  gboolean is_chart;  /* a result is drawn, and not listed */
  gboolean folds_sql; /* a tool's statement shows only once it is unfolded */
};

DbaChatItem *dba_chat_item_new (DbaChatItemKind kind, guint index, const char *text);

/* Whether the item, with its widget, can stay in place of @newer. It is then up to date. */
gboolean dba_chat_item_absorb (DbaChatItem *self, const DbaChatItem *newer);
