#include "ui/knowledge/dba-lesson-dialog.h"

#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-task.h"
#include "ui/common/dba-catalog-loader.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/editor/dba-sql-document.h"
#include "ui/editor/dba-sql-view.h"

#include <glib/gi18n.h>

#define MAX_OFFERED_CHARS 50

static const struct
{
  const char *new_title, *edit_title, *subject, *text, *hint;
} words[] = {
  [DBA_LESSON_TERM] = { N_ ("New Term"), N_ ("Edit Term"), N_ ("Term"), N_ ("Meaning"),
                        N_ ("Sent with questions that use the term. Put commas between its "
                            "names, as in “Revenue, turnover”.") },
  [DBA_LESSON_NOTE] = { N_ ("New Note"), N_ ("Edit Note"), NULL, N_ ("Note"),
                        N_ ("Say what the name does not: units, what codes stand for, which rows "
                            "to leave out.") },
  [DBA_LESSON_EXAMPLE] = { N_ ("New Example"), N_ ("Edit Example"), N_ ("Question"), N_ ("SQL"),
                           N_ ("Sent with similar questions, and used to score a model.") },
};

struct _DbaLessonDialog
{
  AdwWindow parent_instance;

  AdwWindowTitle *window_title;
  GtkWidget *fields;
  GtkWidget *subject_row;
  GtkWidget *table_row, *column_row;
  GtkDropDown *table_choice, *column_choice;
  GtkLabel *text_title, *hint, *problem;
  GtkScrolledWindow *scroller;
  GtkTextView *view;

  DbaGuard *guard;
  DbaLessonKind kind;
  DbaLesson *original;      /* NULL for a new one; a note's may have no text yet */
  DbaCatalogLoader *loader; /* only while a note's table is to be chosen */
  DbaCatalog *catalog;      /* whose tables are offered */
  gboolean replaces;        /* an entry with the same subject */
  gboolean saving;
};

G_DEFINE_FINAL_TYPE (DbaLessonDialog, dba_lesson_dialog, ADW_TYPE_WINDOW)

static const DbaTable *
get_chosen_table (DbaLessonDialog *self)
{
  guint index = gtk_drop_down_get_selected (self->table_choice);

  return self->catalog && index < self->catalog->tables->len ? self->catalog->tables->pdata[index]
                                                             : NULL;
}

static DbaLesson *
new_note (DbaLessonDialog *self, const char *text)
{
  const DbaTable *table = get_chosen_table (self);
  guint index = gtk_drop_down_get_selected (self->column_choice) - 1;
  const DbaLesson *on = self->original;

  if (on != NULL)
    return dba_lesson_new (DBA_LESSON_NOTE, on->schema, on->subject, on->column, text);
  if (table == NULL)
    return dba_lesson_new (DBA_LESSON_NOTE, NULL, NULL, NULL, text);

  return dba_lesson_new_note (
      self->catalog, table,
      index < table->columns->len ? ((DbaTableColumn *) table->columns->pdata[index])->name : NULL,
      text);
}

static DbaLesson *
new_lesson (DbaLessonDialog *self)
{
  g_autofree char *text = NULL;

  g_object_get (gtk_text_view_get_buffer (self->view), "text", &text, NULL);
  if (self->kind == DBA_LESSON_NOTE)
    return new_note (self, text);

  return dba_lesson_new (self->kind, NULL, gtk_editable_get_text (GTK_EDITABLE (self->subject_row)),
                         NULL, text);
}

static void
show_problem (DbaLessonDialog *self, const char *text)
{
  dba_label_show_text (self->problem, text);
  gtk_widget_set_visible (GTK_WIDGET (self->hint), text == NULL);
}

static void
changed_cb (DbaLessonDialog *self)
{
  g_autoptr (DbaLesson) lesson = new_lesson (self);
  g_autoptr (GError) error = NULL;
  gboolean fit = dba_lesson_check (lesson, &error);

  /* What has not been typed yet is no mistake. */
  show_problem (self, !fit && *lesson->subject && *lesson->text ? error->message : NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "lesson.save", fit && !self->saving);
}

static void
table_changed_cb (DbaLessonDialog *self)
{
  const DbaTable *table = get_chosen_table (self);
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  gtk_string_list_append (names, _ ("Whole Table"));
  for (guint i = 0; table != NULL && i < table->columns->len; i++)
    gtk_string_list_append (names, ((DbaTableColumn *) table->columns->pdata[i])->name);
  gtk_drop_down_set_model (self->column_choice, G_LIST_MODEL (names));
  changed_cb (self);
}

static void
catalog_cb (DbaLessonDialog *self)
{
  g_autoptr (GtkStringList) names = NULL;

  if (self->catalog != NULL)
    return;

  names = gtk_string_list_new (NULL);
  self->catalog = dba_catalog_ref (dba_catalog_loader_get_catalog (self->loader));
  for (guint i = 0; i < self->catalog->tables->len; i++)
    gtk_string_list_take (
        names, dba_catalog_dup_table_name (self->catalog, self->catalog->tables->pdata[i]));
  gtk_drop_down_set_model (self->table_choice, G_LIST_MODEL (names));
}

static void
catalog_failed_cb (DbaLessonDialog *self, const GError *error)
{
  show_problem (self, error->message);
}

static void
subject_activated_cb (DbaLessonDialog *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

typedef struct
{
  DbaGuard *guard;
  DbaLesson *lesson;
  DbaLesson *original; /* or NULL */
  gboolean replaces;
} Edit;

static void
edit_free (gpointer data)
{
  Edit *self = data;

  g_object_unref (self->guard);
  dba_lesson_unref (self->lesson);
  g_clear_pointer (&self->original, dba_lesson_unref);
  g_free (self);
}

/* Takes @lesson. */
static Edit *
edit_new (DbaGuard *guard, DbaLesson *lesson, DbaLesson *original)
{
  Edit edit = { g_object_ref (guard), lesson, original ? dba_lesson_ref (original) : NULL };

  return g_memdup2 (&edit, sizeof edit);
}

static gboolean
save_edit (Edit *self, GError **error)
{
  g_autoptr (DbaLessons) lessons = dba_lessons_load (self->guard, error);
  g_autoptr (GPtrArray) removed = g_ptr_array_new ();
  g_autoptr (GPtrArray) saved = g_ptr_array_new ();
  g_autofree char *title = dba_lesson_dup_title (self->lesson);

  if (lessons == NULL)
    return FALSE;
  if (!self->replaces && dba_lessons_find (lessons, self->lesson) != NULL
      && (self->original == NULL || !dba_lesson_equal (self->original, self->lesson)))
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                   _ ("There is already an entry for “%s”. Edit that one instead."), title);
      return FALSE;
    }

  if (self->original != NULL)
    g_ptr_array_add (removed, self->original);
  g_ptr_array_add (saved, self->lesson);
  return dba_lessons_change (self->guard, removed, saved, error);
}

static void
save_worker (GTask *task, gpointer source, gpointer edit, GCancellable *cancellable)
{
  GError *error = NULL;

  save_edit (edit, &error);
  dba_task_return (task, NULL, NULL, error);
}

/* The dialog may have been closed meanwhile. */
static void
saved_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaLessonDialog *self = DBA_LESSON_DIALOG (source);
  g_autoptr (GError) error = NULL;

  g_task_propagate_pointer (G_TASK (result), &error);
  if (!gtk_widget_get_realized (GTK_WIDGET (self)))
    return;

  self->saving = FALSE;
  changed_cb (self);
  if (error == NULL && self->replaces)
    dba_ui_toast (GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self))),
                  _ ("Saved as an example for similar questions"));
  if (error != NULL)
    show_problem (self, error->message);
  else
    gtk_window_close (GTK_WINDOW (self));
}

static void
save_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaLessonDialog *self = DBA_LESSON_DIALOG (widget);
  Edit *edit = edit_new (self->guard, new_lesson (self), self->original);

  edit->replaces = self->replaces;
  self->saving = TRUE;
  changed_cb (self);
  dba_task_run (self, save_worker, edit, edit_free, NULL, saved_cb, NULL);
}

static void
take_question_action (GtkWidget *widget, const char *action, GVariant *question)
{
  gtk_editable_set_text (GTK_EDITABLE (DBA_LESSON_DIALOG (widget)->subject_row),
                         g_variant_get_string (question, NULL));
}

static void
dba_lesson_dialog_dispose (GObject *object)
{
  DbaLessonDialog *self = DBA_LESSON_DIALOG (object);

  g_clear_object (&self->loader);
  g_clear_object (&self->guard);
  g_clear_pointer (&self->original, dba_lesson_unref);
  g_clear_pointer (&self->catalog, dba_catalog_unref);

  G_OBJECT_CLASS (dba_lesson_dialog_parent_class)->dispose (object);
}

static void
dba_lesson_dialog_class_init (DbaLessonDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_lesson_dialog_dispose;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/dbagent/App/ui/knowledge/dba-lesson-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaLessonDialog, window_title);
  gtk_widget_class_bind_template_child (widget_class, DbaLessonDialog, fields);
  gtk_widget_class_bind_template_child (widget_class, DbaLessonDialog, subject_row);
  gtk_widget_class_bind_template_child (widget_class, DbaLessonDialog, table_row);
  gtk_widget_class_bind_template_child (widget_class, DbaLessonDialog, column_row);
  gtk_widget_class_bind_template_child (widget_class, DbaLessonDialog, table_choice);
  gtk_widget_class_bind_template_child (widget_class, DbaLessonDialog, column_choice);
  gtk_widget_class_bind_template_child (widget_class, DbaLessonDialog, text_title);
  gtk_widget_class_bind_template_child (widget_class, DbaLessonDialog, hint);
  gtk_widget_class_bind_template_child (widget_class, DbaLessonDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, DbaLessonDialog, scroller);
  gtk_widget_class_bind_template_callback (widget_class, subject_activated_cb);
  gtk_widget_class_install_action (widget_class, "lesson.save", NULL, save_action);
  gtk_widget_class_install_action (widget_class, "lesson.take-question", "s", take_question_action);
}

static void
dba_lesson_dialog_init (DbaLessonDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static GtkTextView *
new_view (DbaLessonKind kind)
{
  g_autoptr (GtkTextBuffer) document = NULL;
  GtkTextView *view = NULL;

  if (kind != DBA_LESSON_EXAMPLE)
    return GTK_TEXT_VIEW (gtk_text_view_new ());

  document = g_object_new (DBA_TYPE_SQL_DOCUMENT, NULL);
  view = g_object_new (DBA_TYPE_SQL_VIEW, "buffer", document, "monospace", TRUE, "auto-indent",
                       TRUE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (view), "sql-editor");
  return view;
}

static void
set_up_text (DbaLessonDialog *self)
{
  self->view = new_view (self->kind);
  g_object_set (self->view, "wrap-mode", GTK_WRAP_WORD_CHAR, "accepts-tab", FALSE, "top-margin", 12,
                "bottom-margin", 12, "left-margin", 12, "right-margin", 12, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ (words[self->kind].text), -1);
  gtk_scrolled_window_set_child (self->scroller, GTK_WIDGET (self->view));
  if (DBA_IS_SQL_VIEW (self->view))
    dba_sql_view_set_database (DBA_SQL_VIEW (self->view), self->guard);
  gtk_label_set_text (self->text_title, _ (words[self->kind].text));
  gtk_label_set_text (self->hint, _ (words[self->kind].hint));
  if (self->original != NULL)
    gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->view), self->original->text, -1);
}

static void
set_up_subject (DbaLessonDialog *self)
{
  gboolean is_note = self->kind == DBA_LESSON_NOTE;
  g_autofree char *title = self->original != NULL ? dba_lesson_dup_title (self->original) : NULL;

  gtk_widget_set_visible (self->fields, !is_note || title == NULL);
  gtk_widget_set_visible (self->subject_row, !is_note);
  gtk_widget_set_visible (self->table_row, is_note);
  gtk_widget_set_visible (self->column_row, is_note);
  if (!is_note)
    g_object_set (self->subject_row, "title", _ (words[self->kind].subject), "text", title ?: "",
                  NULL);
  else if (title != NULL)
    adw_window_title_set_subtitle (self->window_title, title);
  else
    {
      self->loader = dba_catalog_loader_new (self->guard);
      g_signal_connect_swapped (self->loader, "catalog-changed", G_CALLBACK (catalog_cb), self);
      g_signal_connect_swapped (self->loader, "failed", G_CALLBACK (catalog_failed_cb), self);
    }
}

static DbaLessonDialog *
present (GtkWidget *parent, DbaGuard *guard, DbaLessonKind kind, DbaLesson *original)
{
  gboolean is_new = original == NULL || *original->text == '\0';
  DbaLessonDialog *self =
      g_object_new (DBA_TYPE_LESSON_DIALOG, "title",
                    _ (is_new ? words[kind].new_title : words[kind].edit_title), NULL);

  self->guard = g_object_ref (guard);
  self->kind = kind;
  self->original = original != NULL ? dba_lesson_ref (original) : NULL;
  set_up_text (self);
  set_up_subject (self);

  g_signal_connect_object (gtk_text_view_get_buffer (self->view), "changed",
                           G_CALLBACK (changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->subject_row, "changed", G_CALLBACK (changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->table_choice, "notify::selected", G_CALLBACK (table_changed_cb),
                           self, G_CONNECT_SWAPPED);
  changed_cb (self);

  dba_ui_present (parent, GTK_WINDOW (self));
  gtk_widget_grab_focus (original != NULL          ? GTK_WIDGET (self->view)
                         : kind == DBA_LESSON_NOTE ? GTK_WIDGET (self->table_choice)
                                                   : self->subject_row);
  return self;
}

void
dba_lesson_dialog_add (GtkWidget *parent, DbaGuard *guard, DbaLessonKind kind)
{
  present (parent, guard, kind, NULL);
}

void
dba_lesson_dialog_edit (GtkWidget *parent, DbaGuard *guard, DbaLesson *lesson)
{
  present (parent, guard, lesson->kind, lesson);
}

static void
offer_questions (DbaLessonDialog *self, const char *const *questions)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  for (; *questions != NULL; questions++)
    {
      g_autofree char *brief = dba_text_shorten (*questions, MAX_OFFERED_CHARS);
      g_autoptr (GString) label = g_string_new (brief);
      g_autoptr (GMenuItem) item = NULL;

      g_string_replace (label, "_", "__", 0);
      item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, "lesson.take-question", "s", *questions);
      g_menu_append_item (menu, item);
    }

  gtk_menu_button_set_menu_model (GTK_MENU_BUTTON (button), G_MENU_MODEL (menu));
  dba_ui_set_label (button, _ ("Questions of This Conversation"));
  adw_entry_row_add_suffix (ADW_ENTRY_ROW (self->subject_row), button);
}

void
dba_lesson_dialog_propose (GtkWidget *parent, DbaGuard *guard, const char *question,
                           const char *sql, const char *const *others)
{
  DbaLessonDialog *self = present (parent, guard, DBA_LESSON_EXAMPLE, NULL);

  self->replaces = TRUE;
  gtk_editable_set_text (GTK_EDITABLE (self->subject_row), question);
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->view), sql, -1);
  gtk_label_set_text (self->hint, _ ("Word the question as you would ask it in a new conversation. "
                                     "The example is sent with similar ones."));
  if (g_strv_length ((GStrv) others) > 1)
    offer_questions (self, others);
}

static void
load_worker (GTask *task, gpointer source, gpointer edit, GCancellable *cancellable)
{
  GError *error = NULL;
  DbaLessons *lessons = dba_lessons_load (((Edit *) edit)->guard, &error);

  dba_task_return (task, lessons, (GDestroyNotify) dba_lessons_unref, error);
}

static void
loaded_cb (GObject *parent, GAsyncResult *result, gpointer unused)
{
  const Edit *edit = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaLessons) lessons = g_task_propagate_pointer (G_TASK (result), &error);

  if (lessons == NULL)
    dba_ui_report (GTK_WIDGET (parent), error);
  else if (gtk_widget_get_root (GTK_WIDGET (parent)) != NULL)
    dba_lesson_dialog_edit (GTK_WIDGET (parent), edit->guard,
                            dba_lessons_find (lessons, edit->lesson) ?: edit->lesson);
}

void
dba_lesson_dialog_annotate (GtkWidget *parent, DbaGuard *guard, DbaCatalog *catalog,
                            const DbaTable *table, const char *column)
{
  dba_task_run (parent, load_worker,
                edit_new (guard, dba_lesson_new_note (catalog, table, column, NULL), NULL),
                edit_free, NULL, loaded_cb, NULL);
}
