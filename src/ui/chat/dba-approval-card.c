#include "ui/chat/dba-approval-card.h"

#include "ui/chat/dba-chat-widgets.h"
#include "ui/editor/dba-language.h"
#include "ui/grid/dba-result-view.h"
#include "ui/markdown/dba-code-view.h"
#include "ui/theme/dba-theme.h"

#include <glib/gi18n.h>

#define SAMPLE_ROWS 5
#define MAX_LABEL_BYTES 3000
#define MAX_LABEL_LINES 20

/* The next card comes up under the pointer, where a double click must not approve it unread. */
#define ARMING_MS 600

struct _DbaApprovalCard
{
  AdwBin parent_instance;

  GtkImage *icon;
  GtkLabel *heading;
  GtkLabel *explanation;
  GtkWidget *body;
  GtkWidget *approve_button;

  GtkTextBuffer *buffer; /* if the statement can be edited */
  guint arming_id;
};

G_DEFINE_FINAL_TYPE (DbaApprovalCard, dba_approval_card, ADW_TYPE_BIN)

static guint answered_signal;

static void
answer_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  g_autoptr (DbaApprovalCard) self = g_object_ref (DBA_APPROVAL_CARD (widget));
  g_autofree char *sql = NULL;

  if (self->buffer != NULL && gtk_text_buffer_get_modified (self->buffer))
    g_object_get (self->buffer, "text", &sql, NULL);

  gtk_widget_set_sensitive (widget, FALSE);
  g_signal_emit (self, answered_signal, 0, g_str_equal (action, "approval.approve"), sql);
}

static gboolean
arm_cb (gpointer data)
{
  DbaApprovalCard *self = data;

  self->arming_id = 0;
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "approval.approve", TRUE);

  return G_SOURCE_REMOVE;
}

static void
dba_approval_card_map (GtkWidget *widget)
{
  DbaApprovalCard *self = DBA_APPROVAL_CARD (widget);

  GTK_WIDGET_CLASS (dba_approval_card_parent_class)->map (widget);
  self->arming_id = g_timeout_add (ARMING_MS, arm_cb, self);
}

static void
dba_approval_card_unmap (GtkWidget *widget)
{
  g_clear_handle_id (&DBA_APPROVAL_CARD (widget)->arming_id, g_source_remove);
  GTK_WIDGET_CLASS (dba_approval_card_parent_class)->unmap (widget);
}

static void
dba_approval_card_class_init (DbaApprovalCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->map = dba_approval_card_map;
  widget_class->unmap = dba_approval_card_unmap;
  answered_signal = g_signal_new ("answered", DBA_TYPE_APPROVAL_CARD, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 2, G_TYPE_BOOLEAN, G_TYPE_STRING);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/chat/dba-approval-card.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaApprovalCard, icon);
  gtk_widget_class_bind_template_child (widget_class, DbaApprovalCard, heading);
  gtk_widget_class_bind_template_child (widget_class, DbaApprovalCard, explanation);
  gtk_widget_class_bind_template_child (widget_class, DbaApprovalCard, body);
  gtk_widget_class_bind_template_child (widget_class, DbaApprovalCard, approve_button);
  gtk_widget_class_install_action (widget_class, "approval.approve", NULL, answer_cb);
  gtk_widget_class_install_action (widget_class, "approval.deny", NULL, answer_cb);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
}

static void
dba_approval_card_init (DbaApprovalCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "approval.approve", FALSE);
}

static void
set_words (DbaApprovalCard *self, const char *icon, const char *heading, const char *explanation)
{
  gtk_image_set_from_icon_name (self->icon, icon);
  gtk_label_set_text (self->heading, heading);
  gtk_label_set_text (self->explanation, explanation);
}

static void
describe_write (DbaApprovalCard *self, const DbaApproval *approval)
{
  gulong n = MAX (approval->n_rows, 0);
  g_autofree char *heading = NULL;
  const char *explanation = NULL;

  if (approval->n_rows < 0)
    {
      heading = g_strdup_printf (_ ("Change data in %s?"), approval->database);
      explanation = _ ("Nothing has run yet. The rows could not be counted beforehand.");
    }
  else if (approval->exact)
    {
      heading = g_strdup_printf (ngettext ("Change %'lu row in %s?", "Change %'lu rows in %s?", n),
                                 n, approval->database);
      explanation = _ ("Nothing has run yet. The rows were counted just now.");
    }
  else
    {
      heading = g_strdup_printf (
          ngettext ("Change about %'lu row in %s?", "Change about %'lu rows in %s?", n), n,
          approval->database);
      explanation = _ ("Nothing has run yet. The number is an estimate, and may be far off.");
    }

  set_words (self, "document-edit-symbolic", heading, explanation);
}

static void
describe_index (DbaApprovalCard *self, const DbaApproval *approval)
{
  g_autofree char *heading = g_strdup_printf (_ ("Create this index in %s?"), approval->database);

  set_words (self, "dba-index-symbolic", heading,
             _ ("Nothing has run yet. An index changes no rows."));
}

static void
describe_import (DbaApprovalCard *self, const DbaApproval *approval)
{
  gulong n = MAX (approval->n_rows, 0);
  g_autofree char *heading =
      approval->n_rows < 0
          ? g_strdup_printf (_ ("Import this file into %s?"), approval->database)
          : g_strdup_printf (ngettext ("Import %'lu row into %s?", "Import %'lu rows into %s?", n),
                             n, approval->database);

  set_words (self, "document-open-symbolic", heading, _ ("Nothing has been imported yet."));
}

static void
describe (DbaApprovalCard *self, const DbaApproval *approval)
{
  g_autofree char *heading = g_strdup_printf (_ ("Run this query on %s?"), approval->database);

  if (approval->kind == DBA_APPROVAL_WRITE)
    describe_write (self, approval);
  else if (approval->kind == DBA_APPROVAL_INDEX)
    describe_index (self, approval);
  else if (approval->kind == DBA_APPROVAL_IMPORT)
    describe_import (self, approval);
  else if (approval->kind == DBA_APPROVAL_FILE)
    set_words (self, "document-edit-symbolic", approval->question, _ ("Nothing has changed yet."));
  else if (approval->kind == DBA_APPROVAL_COMMAND)
    set_words (self, "utilities-terminal-symbolic", approval->question,
               _ ("It runs with your rights, and the model reads what it prints."));
  else if (approval->kind == DBA_APPROVAL_MCP)
    set_words (self, "application-x-addon-symbolic", approval->question,
               _ ("The server gets these arguments, and the model reads its reply."));
  else if (approval->kind == DBA_APPROVAL_UNMASK)
    set_words (self, "view-reveal-symbolic", _ ("Show personal data to the model?"),
               _ ("The rows of this query would be sent to it without masking."));
  else
    set_words (self, "dba-database-symbolic", heading,
               _ ("It only reads. You can correct it first."));

  if (approval->kind != DBA_APPROVAL_READ)
    gtk_widget_add_css_class (GTK_WIDGET (self), "risky");
  gtk_widget_add_css_class (self->approve_button, approval->kind == DBA_APPROVAL_READ
                                                          || approval->kind == DBA_APPROVAL_INDEX
                                                      ? "suggested-action"
                                                      : "destructive-action");
}

static gboolean
is_long (const char *text)
{
  guint n_lines = 1;

  for (const char *at = text; *at != '\0'; at++)
    n_lines += *at == '\n';

  return strlen (text) > MAX_LABEL_BYTES || n_lines > MAX_LABEL_LINES;
}

static const char *
get_language (const DbaApproval *approval)
{
  return approval->kind == DBA_APPROVAL_FILE      ? "diff"
         : approval->kind == DBA_APPROVAL_COMMAND ? "sh"
         : approval->kind == DBA_APPROVAL_MCP     ? "json"
                                                  : "sql";
}

/* The scrollbar always shows, so that no part of a statement can hide below the fold. */
static GtkWidget *
new_source_view (DbaApprovalCard *self, const char *sql, const char *language, gboolean editable)
{
  g_autoptr (GtkSourceBuffer) source = g_object_new (
      GTK_SOURCE_TYPE_BUFFER, "language", dba_language_get_for_fence (language, sql), NULL);
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (source);
  GtkWidget *view =
      g_object_new (GTK_SOURCE_TYPE_VIEW, "buffer", buffer, "editable", editable, "monospace", TRUE,
                    "accepts-tab", FALSE, "wrap-mode", GTK_WRAP_WORD_CHAR, "left-margin", 12,
                    "right-margin", 12, "top-margin", 10, "bottom-margin", 10, NULL);

  dba_theme_bind_buffer (source);
  gtk_text_buffer_begin_irreversible_action (buffer);
  gtk_text_buffer_set_text (buffer, sql, -1);
  gtk_text_buffer_end_irreversible_action (buffer);
  gtk_text_buffer_set_modified (buffer, FALSE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Statement to Approve"), -1);
  self->buffer = editable ? buffer : NULL;

  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, "hscrollbar-policy",
                       GTK_POLICY_EXTERNAL, "overlay-scrolling", FALSE, "propagate-natural-height",
                       TRUE, "min-content-height", 72, "max-content-height", 260, NULL);
}

static void
add_framed (DbaApprovalCard *self, GtkWidget *child)
{
  dba_chat_box_add (self->body, dba_chat_inset_new (child));
}

static void
add_warning (DbaApprovalCard *self, const char *text, gboolean is_cost)
{
  GtkWidget *row = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 8, is_cost ? "" : "warning");

  dba_chat_box_add (row, gtk_image_new_from_icon_name (is_cost ? "dialog-information-symbolic"
                                                               : "dialog-warning-symbolic"));
  dba_chat_box_add (row, dba_chat_text_new (text, _ ("Warning"), is_cost ? "" : "heading"));
  dba_chat_box_add (self->body, row);
}

GtkWidget *
dba_approval_card_new (DbaApproval *approval)
{
  DbaApprovalCard *self = g_object_new (DBA_TYPE_APPROVAL_CARD, NULL);
  g_autofree char *sql = g_strstrip (g_utf8_make_valid (approval->sql, -1));
  gboolean editable = approval->kind == DBA_APPROVAL_READ;

  describe (self, approval);
  add_framed (self, editable || is_long (sql)
                        ? new_source_view (self, sql, get_language (approval), editable)
                        : dba_code_label_new (sql, get_language (approval)));

  if (approval->sample != NULL && dba_result_get_n_rows (approval->sample) > 0)
    {
      gboolean whole = approval->exact
                       && approval->n_rows <= (gint64) MIN (
                              dba_result_get_n_rows (approval->sample), SAMPLE_ROWS);
      const char *caption = whole ? _ ("Rows affected") : _ ("Some of the rows affected");

      if (approval->kind == DBA_APPROVAL_IMPORT)
        caption = _ ("The first rows");
      dba_chat_box_add (self->body, dba_chat_line_new (caption, "caption-heading dim-label"));
      add_framed (self, dba_result_preview_new (approval->sample, SAMPLE_ROWS));
    }

  /* Beside the buttons, which are in view however long the rest is. */
  for (guint i = 0; approval->warnings[i] != NULL; i++)
    add_warning (self, approval->warnings[i], approval->kind == DBA_APPROVAL_INDEX);

  return GTK_WIDGET (self);
}
