#include "ui/chat/dba-chat-welcome.h"

#include "ui/chat/dba-chat-widgets.h"
#include "ui/common/dba-wrap-layout.h"

#include <glib/gi18n.h>

struct _DbaChatWelcome
{
  AdwBin parent_instance;

  GtkWidget *page;
  GtkWidget *icon;
  GtkLabel *title;
  GtkLabel *description;
  GtkWidget *starters;
  GtkWidget *model_button;
  GtkWidget *sheet_box;
  GtkLabel *sheet_notes;
};

G_DEFINE_FINAL_TYPE (DbaChatWelcome, dba_chat_welcome, ADW_TYPE_BIN)

static void
dba_chat_welcome_class_init (DbaChatWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/chat/dba-chat-welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaChatWelcome, page);
  gtk_widget_class_bind_template_child (widget_class, DbaChatWelcome, icon);
  gtk_widget_class_bind_template_child (widget_class, DbaChatWelcome, title);
  gtk_widget_class_bind_template_child (widget_class, DbaChatWelcome, description);
  gtk_widget_class_bind_template_child (widget_class, DbaChatWelcome, starters);
  gtk_widget_class_bind_template_child (widget_class, DbaChatWelcome, model_button);
  gtk_widget_class_bind_template_child (widget_class, DbaChatWelcome, sheet_box);
  gtk_widget_class_bind_template_child (widget_class, DbaChatWelcome, sheet_notes);
}

static void
dba_chat_welcome_init (DbaChatWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  /* A viewport asks how wide its child is for a height, and every label that wraps finds that out
   * by trial. This layout does not pass the question on, as an AdwStatusPage would. */
  gtk_widget_set_layout_manager (self->page, dba_wrap_layout_new ());
}

static GtkWidget *
new_starter (const char *question)
{
  GtkWidget *content = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 12, "");
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", content, NULL);

  dba_chat_box_add (content,
                    g_object_new (GTK_TYPE_LABEL, "label", question, "wrap", TRUE, "wrap-mode",
                                  PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "hexpand", TRUE, NULL));
  dba_chat_box_add (content, gtk_image_new_from_icon_name ("go-next-symbolic"));
  gtk_widget_add_css_class (button, "card");
  gtk_widget_add_css_class (button, "starter");
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, question,
                                  -1);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", question);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "chat.ask");

  return button;
}

static void
set_words (DbaChatWelcome *self, const char *title, const char *description)
{
  gtk_label_set_text (self->title, title);
  gtk_label_set_text (self->description, description);
}

void
dba_chat_welcome_update (DbaChatWelcome *self, const char *database, const char *const *questions,
                         gboolean needs_model)
{
  g_autofree char *title = g_strdup_printf (_ ("Ask About %s"), database ?: "");
  GtkWidget *child = NULL;

  while ((child = gtk_widget_get_first_child (self->starters)) != NULL)
    gtk_box_remove (GTK_BOX (self->starters), child);
  for (guint i = 0; !needs_model && questions != NULL && questions[i] != NULL; i++)
    dba_chat_box_add (self->starters, new_starter (questions[i]));
  if (needs_model && questions != NULL && questions[0] != NULL)
    dba_chat_box_add (self->starters, new_starter (_ ("List the tables")));

  gtk_widget_set_visible (self->model_button, needs_model);
  if (needs_model)
    set_words (
        self, _ ("No Model Set Up"),
        _ ("Questions about data need a language model, which can run on this computer with no "
           "account. Without one you can list and describe tables, and check and run SQL."));
  else if (database == NULL)
    set_words (self, _ ("No Database Open"), _ ("Open a database to ask questions about it"));
  else if (questions != NULL && questions[0] == NULL)
    set_words (self, title, _ ("It has no tables that the model may read"));
  else
    set_words (self, title, _ ("Every answer shows the query that it came from"));
}

void
dba_chat_welcome_show_sheet (DbaChatWelcome *self, DbaCsv *sheet)
{
  gulong n_rows = sheet != NULL ? sheet->n_rows : 0;
  g_auto (GStrv) notes = sheet != NULL ? dba_csv_dup_notes (sheet) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, ngettext ("It has %'lu row.", "It has %'lu rows.", n_rows), n_rows);
  for (guint i = 0; notes != NULL && notes[i] != NULL; i++)
    g_string_append_printf (text, "\n%s", notes[i]);

  gtk_label_set_text (self->sheet_notes, sheet != NULL ? text->str : "");
  gtk_widget_set_visible (self->sheet_box, sheet != NULL);

  /* The notes need its room. */
  gtk_widget_set_visible (self->icon, sheet == NULL);
}
