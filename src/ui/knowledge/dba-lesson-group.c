#include "ui/knowledge/dba-lesson-group.h"

#include "app/dba-text.h"
#include "base/dba-task.h"
#include "knowledge/dba-recall.h"
#include "ui/common/dba-job.h"
#include "ui/common/dba-ui.h"
#include "ui/knowledge/dba-knowledge-widgets.h"
#include "ui/knowledge/dba-lesson-dialog.h"

#include <glib/gi18n.h>

#define FIRST_ROWS 6
#define MORE_ROWS 25
#define MAX_TITLE_CHARS 40

static const struct
{
  const char *title, *description, *add, *empty;
} words[] = {
  [DBA_LESSON_TERM] = { N_ ("Glossary"), N_ ("What your team’s words mean"), N_ ("Add Term"),
                        N_ ("No terms yet. What counts as an active customer, or as revenue?") },
  [DBA_LESSON_NOTE] = { N_ ("Notes"), N_ ("What the names of tables and columns leave unsaid"),
                        N_ ("Add Note"),
                        N_ ("No notes yet. Add them here, or from a table’s or column’s menu in "
                            "the sidebar.") },
  [DBA_LESSON_EXAMPLE] = { N_ ("Examples"), N_ ("Questions with the SQL that answers them"),
                           N_ ("Add Example"),
                           N_ ("No examples yet. Mark an answer as right in the chat, or add one "
                               "here.") },
};

struct _DbaLessonGroup
{
  AdwPreferencesGroup parent_instance;

  GtkListBox *list;
  GtkWidget *add_button;
  GtkWidget *more_button;

  DbaGuard *guard;
  DbaLessonKind kind;
  GPtrArray *lessons; /* the rows are the first of these */
  guint n_wanted;
  guint n_rows;
  DbaJob *vetting;
};

G_DEFINE_FINAL_TYPE (DbaLessonGroup, dba_lesson_group, ADW_TYPE_PREFERENCES_GROUP)

/* Finds out which of the rows the model is not shown. */
typedef struct
{
  DbaGuard *guard;
  GPtrArray *lessons;
  guint n_rows;
  GPtrArray *reasons; /* for each row, a text or NULL */
} Vetting;

static char *
dup_reason (DbaGuard *guard, DbaLessons *visible, const DbaLesson *lesson,
            GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;

  if (lesson->kind == DBA_LESSON_EXAMPLE)
    return dba_recall_check_example (guard, lesson, cancellable, &error)
               ? NULL
               : g_strdup (error->message);

  return dba_lessons_find (visible, lesson) != NULL
             ? NULL
             : g_strdup (_ ("It concerns something that is out of scope, or not in the database"));
}

/* Without the schema nothing can be said, and the sidebar already reports that. */
static gboolean
vet (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Vetting *self = data;
  g_autoptr (DbaLessons) visible = dba_lessons_load_visible (self->guard, cancellable, NULL);

  for (guint i = 0; visible && i < self->n_rows && !g_cancellable_is_cancelled (cancellable); i++)
    g_ptr_array_add (self->reasons,
                     dup_reason (self->guard, visible, self->lessons->pdata[i], cancellable));

  return TRUE;
}

static void
vetted (gpointer widget, gpointer data)
{
  DbaLessonGroup *self = widget;
  const Vetting *vetting = data;

  for (guint i = 0; i < vetting->reasons->len; i++)
    {
      const char *reason = vetting->reasons->pdata[i];
      GObject *row = G_OBJECT (gtk_list_box_get_row_at_index (self->list, (int) i));
      g_autofree char *text = g_strdup_printf (_ ("Not shown to the model. %s"), reason ?: "");

      g_object_set (g_object_get_data (row, "warning"), "label", text, "visible", reason != NULL,
                    NULL);
    }
}

static void
vetting_free (gpointer data)
{
  Vetting *self = data;

  g_object_unref (self->guard);
  g_ptr_array_unref (self->lessons);
  g_ptr_array_unref (self->reasons);
  g_free (self);
}

static void
start_vetting (DbaLessonGroup *self)
{
  static const DbaJobType type = { vet, vetted, NULL, vetting_free };
  Vetting *vetting = NULL;

  dba_job_abandon (&self->vetting);
  if (self->n_rows == 0)
    return;

  vetting = g_new (Vetting, 1);
  *vetting = (Vetting){ g_object_ref (self->guard), g_ptr_array_ref (self->lessons), self->n_rows,
                        g_ptr_array_new_with_free_func (g_free) };
  dba_job_start (&self->vetting, &type, self, vetting);
}

static GtkWidget *
new_row (const DbaLesson *lesson, guint index)
{
  gboolean is_example = lesson->kind == DBA_LESSON_EXAMPLE;
  g_autofree char *title = dba_lesson_dup_title (lesson);
  GtkWidget *warning = dba_knowledge_label_new ("", 2, "caption warning");
  GtkBox *labels = NULL;
  GtkWidget *row = dba_knowledge_row_new (title, &labels);

  gtk_box_append (labels, dba_knowledge_label_new (title, 2, "title"));
  gtk_box_append (labels, dba_knowledge_label_new (lesson->text, 2,
                                                   is_example ? "subtitle monospace" : "subtitle"));
  gtk_box_append (labels, warning);
  gtk_widget_set_visible (warning, FALSE);
  g_object_set_data (G_OBJECT (row), "warning", warning);

  if (is_example)
    dba_knowledge_row_add_button (row, "media-playback-start-symbolic", _ ("Run Example"),
                                  "lessons.run", g_variant_new_uint32 (index));
  dba_knowledge_row_add_button (row, "document-edit-symbolic", _ ("Edit"), "lessons.edit",
                                g_variant_new_uint32 (index));
  dba_knowledge_row_add_button (row, "user-trash-symbolic", _ ("Delete"), "lessons.delete",
                                g_variant_new_uint32 (index));
  return row;
}

static void
add_rows (DbaLessonGroup *self)
{
  guint n_rest = 0;
  g_autofree char *more = NULL;

  for (; self->n_rows < MIN (self->n_wanted, self->lessons->len); self->n_rows++)
    gtk_list_box_append (self->list, new_row (self->lessons->pdata[self->n_rows], self->n_rows));

  n_rest = self->lessons->len - self->n_rows;
  more = n_rest > MORE_ROWS
             ? g_strdup_printf (_ ("Show %d More of %'u"), MORE_ROWS, n_rest)
             : g_strdup_printf (ngettext ("Show %u More", "Show %u More", n_rest), n_rest);
  g_object_set (self->more_button, "label", more, "visible", n_rest > 0, NULL);
  start_vetting (self);
}

static gboolean
shows_the_same (DbaLessonGroup *self, GPtrArray *lessons)
{
  for (guint i = 0; i < MIN (self->n_rows, lessons->len); i++)
    {
      const DbaLesson *old = self->lessons->pdata[i];
      const DbaLesson *new = lessons->pdata[i];

      if (!dba_lesson_equal (old, new) || !g_str_equal (old->subject, new->subject)
          || !g_str_equal (old->text, new->text))
        return FALSE;
    }

  return lessons->len >= self->n_rows;
}

void
dba_lesson_group_show (DbaLessonGroup *self, GPtrArray *lessons, gboolean searching)
{
  if (!shows_the_same (self, lessons))
    {
      /* Left to itself, the keyboard would go to the top of the page, and scroll there. */
      if (gtk_widget_get_focus_child (GTK_WIDGET (self->list)) != NULL)
        gtk_widget_grab_focus (self->add_button);
      for (; self->n_rows > 0; self->n_rows--)
        gtk_list_box_remove (self->list,
                             GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, 0)));
    }

  g_clear_pointer (&self->lessons, g_ptr_array_unref);
  self->lessons = lessons;
  gtk_widget_set_visible (GTK_WIDGET (self), lessons->len > 0 || !searching);
  add_rows (self);
}

static DbaLesson *
get_lesson (GtkWidget *widget, GVariant *index)
{
  return DBA_LESSON_GROUP (widget)->lessons->pdata[g_variant_get_uint32 (index)];
}

static void
add_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  dba_lesson_dialog_add (widget, DBA_LESSON_GROUP (widget)->guard, DBA_LESSON_GROUP (widget)->kind);
}

static void
edit_action (GtkWidget *widget, const char *action, GVariant *index)
{
  dba_lesson_dialog_edit (widget, DBA_LESSON_GROUP (widget)->guard, get_lesson (widget, index));
}

static void
row_activated_cb (GtkWidget *widget, GtkListBoxRow *row)
{
  gtk_widget_activate_action (widget, "lessons.edit", "u", gtk_list_box_row_get_index (row));
}

static void
more_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DBA_LESSON_GROUP (widget)->n_wanted += MORE_ROWS;
  add_rows (DBA_LESSON_GROUP (widget));
}

/* An imported example is someone else's SQL, and the editor may write. */
static void
run_action (GtkWidget *widget, const char *action, GVariant *index)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (DBA_LESSON_GROUP (widget)->guard);

  gtk_widget_activate_action (widget, policy->allow_writes ? "win.open-sql" : "win.run-sql", "s",
                              get_lesson (widget, index)->text);
}

typedef struct
{
  DbaGuard *guard;
  DbaLesson *lesson;
} Deletion;

static Deletion *
deletion_new (DbaGuard *guard, DbaLesson *lesson)
{
  Deletion deletion = { g_object_ref (guard), dba_lesson_ref (lesson) };

  return g_memdup2 (&deletion, sizeof deletion);
}

static void
deletion_free (gpointer data)
{
  g_object_unref (((Deletion *) data)->guard);
  dba_lesson_unref (((Deletion *) data)->lesson);
  g_free (data);
}

static gboolean
undo_deletion (gpointer data, GError **error)
{
  return dba_lessons_save (((Deletion *) data)->guard, ((Deletion *) data)->lesson, error);
}

static void
delete_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;

  dba_lessons_remove (((Deletion *) data)->guard, ((Deletion *) data)->lesson, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
deleted_cb (GObject *widget, GAsyncResult *result, gpointer unused)
{
  const Deletion *deletion = g_task_get_task_data (G_TASK (result));
  g_autofree char *title = dba_lesson_dup_title (deletion->lesson);
  g_autofree char *start = dba_text_shorten (title, MAX_TITLE_CHARS);
  g_autofree char *text = g_strdup_printf (_ ("“%s” deleted"), start);

  if (!g_task_had_error (G_TASK (result)))
    dba_knowledge_offer_undo (GTK_WIDGET (widget), text, undo_deletion,
                              deletion_new (deletion->guard, deletion->lesson), deletion_free);
  dba_ui_report_cb (widget, result, NULL);
}

static void
delete_action (GtkWidget *widget, const char *action, GVariant *index)
{
  dba_task_run (widget, delete_worker,
                deletion_new (DBA_LESSON_GROUP (widget)->guard, get_lesson (widget, index)),
                deletion_free, NULL, deleted_cb, NULL);
}

static void
dba_lesson_group_dispose (GObject *object)
{
  DbaLessonGroup *self = DBA_LESSON_GROUP (object);

  dba_job_abandon (&self->vetting);
  g_clear_object (&self->guard);
  g_clear_pointer (&self->lessons, g_ptr_array_unref);

  G_OBJECT_CLASS (dba_lesson_group_parent_class)->dispose (object);
}

static void
dba_lesson_group_class_init (DbaLessonGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_lesson_group_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/knowledge/dba-lesson-group.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaLessonGroup, list);
  gtk_widget_class_bind_template_child (widget_class, DbaLessonGroup, add_button);
  gtk_widget_class_bind_template_child (widget_class, DbaLessonGroup, more_button);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
  gtk_widget_class_install_action (widget_class, "lessons.add", NULL, add_action);
  gtk_widget_class_install_action (widget_class, "lessons.more", NULL, more_action);
  gtk_widget_class_install_action (widget_class, "lessons.edit", "u", edit_action);
  gtk_widget_class_install_action (widget_class, "lessons.run", "u", run_action);
  gtk_widget_class_install_action (widget_class, "lessons.delete", "u", delete_action);
}

static void
dba_lesson_group_init (DbaLessonGroup *self)
{
  self->n_wanted = FIRST_ROWS;
  gtk_widget_init_template (GTK_WIDGET (self));
}

DbaLessonGroup *
dba_lesson_group_new (DbaGuard *guard, DbaLessonKind kind)
{
  DbaLessonGroup *self = g_object_new (DBA_TYPE_LESSON_GROUP, "title", _ (words[kind].title),
                                       "description", _ (words[kind].description), NULL);

  self->guard = g_object_ref (guard);
  self->kind = kind;
  dba_ui_set_label (self->add_button, _ (words[kind].add));
  gtk_list_box_set_placeholder (
      self->list, dba_knowledge_label_new (_ (words[kind].empty), 3, "dim-label lesson-absent"));
  g_signal_connect_object (guard, "changed", G_CALLBACK (start_vetting), self, G_CONNECT_SWAPPED);

  return self;
}
