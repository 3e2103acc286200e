#include "ui/chat/dba-chat-rows.h"

#include "agent/dba-parts.h"
#include "base/dba-error.h"
#include "ui/chat/dba-chat-widgets.h"
#include "ui/chat/dba-part-rows.h"
#include "ui/chat/dba-right-button.h"
#include "ui/chat/dba-route-button.h"
#include "ui/chat/dba-step-rows.h"
#include "ui/markdown/dba-block-view.h"
#include "ui/markdown/dba-code-view.h"

#include <glib/gi18n.h>

#define MAX_FORMATTED_BYTES 4000

static GtkWidget *
new_step_button (DbaChatItem *item, const char *icon, const char *label, const char *action)
{
  return dba_action_button_new (icon, label, action, g_variant_new_uint32 (item->index));
}

/* A question is plain text, where * and _ belong to SQL, unless it fences some code as Markdown. */
static GtkWidget *
new_bubble (const char *text)
{
  g_autoptr (GPtrArray) blocks = NULL;
  GtkWidget *bubble = NULL;

  if (strlen (text) > MAX_FORMATTED_BYTES
      || !g_regex_match_simple ("^```", text, G_REGEX_MULTILINE, 0))
    return dba_chat_text_new (text, _ ("Your Message"), "bubble");

  blocks = dba_markdown_parse (text);
  bubble = dba_chat_box_new (GTK_ORIENTATION_VERTICAL, 0, "bubble");
  for (guint i = 0; i < blocks->len; i++)
    dba_chat_box_add (bubble, dba_block_view_new (blocks->pdata[i]));

  return bubble;
}

static GtkWidget *
new_question (DbaChatItem *item)
{
  GtkWidget *row = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 6, "question");
  GtkWidget *bubble = new_bubble (item->text);

  if (item->kind == DBA_ITEM_COMMAND)
    gtk_widget_add_css_class (bubble, "monospace");
  else
    dba_chat_box_add (
        row, new_step_button (item, "document-edit-symbolic", _ ("Edit Question"), "chat.edit"));

  dba_chat_box_add (row, bubble);
  gtk_widget_set_halign (row, GTK_IS_LABEL (bubble) ? GTK_ALIGN_END : GTK_ALIGN_FILL);

  return row;
}

static GtkWidget *
new_block (DbaChatItem *item)
{
  return dba_block_view_new (item->block);
}

static GtkWidget *
new_footer (DbaChatItem *item)
{
  GtkWidget *row = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 0, "answer-footer");

  dba_chat_box_add (row, dba_copy_button_new (_ ("Copy Answer"), item->step->message->text));
  dba_chat_box_add (
      row, new_step_button (item, "view-refresh-symbolic", _ ("Answer Again"), "chat.regenerate"));
  if (item->example != NULL)
    dba_chat_box_add (row, dba_right_button_new (item->example, item->index));
  if (item->live && (item->step->parts == NULL || !item->step->parts->without_model))
    dba_chat_box_add (row, new_step_button (item, "view-reveal-symbolic", _ ("Show What Was Sent"),
                                            "chat.show-requests"));
  dba_chat_box_add (row, dba_chat_line_new (item->detail, "caption dim-label numeric"));

  return row;
}

static GtkWidget *
new_note (DbaChatItem *item)
{
  return dba_chat_text_new (item->text, _ ("Note"), "note caption dim-label");
}

static GtkWidget *
new_warning (DbaChatItem *item)
{
  GtkWidget *row = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 10, "caution");
  GtkWidget *icon =
      dba_chat_box_add (row, gtk_image_new_from_icon_name ("dialog-warning-symbolic"));

  gtk_widget_set_valign (icon, GTK_ALIGN_START);
  gtk_accessible_update_property (GTK_ACCESSIBLE (icon), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Warning"), -1);
  gtk_widget_set_hexpand (dba_chat_box_add (row, dba_chat_text_new (item->text, _ ("Warning"), "")),
                          TRUE);

  return row;
}

static GtkWidget *
new_waiting (DbaChatItem *item)
{
  GtkWidget *row = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 8, "waiting");

  dba_chat_box_add (row, g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, NULL));
  dba_chat_box_add (row, dba_chat_text_new (item->text, _ ("Status"), "dim-label"));
  dba_chat_box_add (row, dba_chat_clock_new (item->created));

  return row;
}

/* The card is the item's, so that a statement being corrected in it survives scrolling away. */
static GtkWidget *
get_approval (DbaChatItem *item)
{
  return item->card;
}

static GtkWidget *
add_button (GtkWidget *box, const char *label, const char *action)
{
  return dba_chat_box_add (box, g_object_new (GTK_TYPE_BUTTON, "label", label, "action-name",
                                              action, "valign", GTK_ALIGN_CENTER, NULL));
}

static GtkWidget *
new_stopped (DbaChatItem *item)
{
  GtkWidget *row = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 8, "stopped");

  gtk_widget_set_hexpand (
      dba_chat_box_add (row, dba_chat_line_new (_ ("Stopped before an answer"), "dim-label")),
      TRUE);
  if (item->live)
    add_button (row, _ ("Retry"), "chat.retry");

  return row;
}

/* Whether another model, or another key, could put it right. */
static gboolean
is_model_problem (const GError *error)
{
  return error->domain == DBA_ERROR
         && (error->code == DBA_ERROR_MODEL || error->code == DBA_ERROR_AUTH
             || error->code == DBA_ERROR_PROMPT_TOO_LONG);
}

static GtkWidget *
new_problem (DbaChatItem *item)
{
  gboolean needs_model = g_error_matches (item->error, DBA_ERROR, DBA_ERROR_NO_MODEL);
  const char *hint = needs_model ? _ ("Set one up, on this computer or with a provider. Your "
                                      "question is kept.")
                                 : dba_error_get_hint (item->error);
  GtkWidget *row = NULL, *icon = NULL, *column = NULL, *buttons = NULL;

  if (dba_error_is_cancelled (item->error))
    return new_stopped (item);

  row = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 12, needs_model ? "problem mild" : "problem");
  icon = dba_chat_box_add (row,
                           gtk_image_new_from_icon_name (needs_model ? "dialog-question-symbolic"
                                                                     : "dialog-warning-symbolic"));
  gtk_widget_set_valign (icon, GTK_ALIGN_START);
  column = dba_chat_box_add (row, dba_chat_box_new (GTK_ORIENTATION_VERTICAL, 4, ""));
  gtk_widget_set_hexpand (column, TRUE);
  dba_chat_box_add (column, dba_chat_text_new (item->error->message, _ ("Error"), ""));
  if (hint != NULL)
    dba_chat_box_add (column, dba_chat_text_new (hint, _ ("Hint"), "dim-label"));

  buttons = dba_chat_box_add (column, dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 6, "buttons"));
  if (needs_model)
    gtk_widget_add_css_class (add_button (buttons, _ ("Set Up a Model…"), "win.choose-model"),
                              "suggested-action");
  if (item->live)
    add_button (buttons, _ ("Retry"), "chat.retry");
  if (is_model_problem (item->error))
    add_button (buttons, _ ("Change Model…"), "win.choose-model");
  gtk_widget_set_visible (buttons, gtk_widget_get_first_child (buttons) != NULL);

  return row;
}

static const struct
{
  GtkWidget *(*build) (DbaChatItem *item);
  int usual_height;
} kinds[] = {
  [DBA_ITEM_QUESTION] = { new_question, 66 },
  [DBA_ITEM_BLOCK] = { new_block, 0 },
  [DBA_ITEM_REASONING] = { dba_reasoning_row_new, 38 },
  [DBA_ITEM_TOOL] = { dba_tool_row_new, 38 },
  [DBA_ITEM_RESULT] = { dba_result_row_new, 230 },
  [DBA_ITEM_FOOTER] = { new_footer, 34 },
  [DBA_ITEM_COMMAND] = { new_question, 66 },
  [DBA_ITEM_NOTE] = { new_note, 30 },
  [DBA_ITEM_WAITING] = { new_waiting, 38 },
  [DBA_ITEM_APPROVAL] = { get_approval, 240 },
  [DBA_ITEM_PROBLEM] = { new_problem, 100 },
  [DBA_ITEM_ROUTE] = { dba_route_button_new, 22 },
  [DBA_ITEM_BRIEFING] = { dba_briefing_row_new, 28 },
  [DBA_ITEM_WARNING] = { new_warning, 56 },
  [DBA_ITEM_PART] = { dba_part_row_new, 38 },
};

static GtkWidget *
build_row (gpointer data)
{
  DbaChatItem *item = data;

  return kinds[item->kind].build (item);
}

static int
guess_height (gpointer data)
{
  DbaChatItem *item = data;

  return item->block != NULL ? dba_block_guess_height (item->block)
                             : kinds[item->kind].usual_height;
}

const DbaRowFactory dba_chat_row_factory = { build_row, guess_height };
