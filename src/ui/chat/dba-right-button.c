#include "ui/chat/dba-right-button.h"

#include "base/dba-task.h"
#include "knowledge/dba-lessons.h"
#include "ui/chat/dba-chat-pane-private.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

typedef enum
{
  LOOK,
  SAVE,
  REMOVE,
} Verb;

typedef struct
{
  Verb verb;
  DbaGuard *guard;
  DbaLesson *example;
  gboolean follows_up;
} Errand;

static void toggled_cb (GtkToggleButton *button);

static void
errand_free (gpointer data)
{
  g_object_unref (((Errand *) data)->guard);
  dba_lesson_unref (((Errand *) data)->example);
  g_free (data);
}

static const DbaLesson *
find_saved (Errand *errand, DbaLessons *lessons)
{
  const DbaLesson *wanted = errand->example;
  GPtrArray *examples = lessons->of_kind[DBA_LESSON_EXAMPLE];

  if (dba_lessons_has_example (lessons, wanted->subject, wanted->text))
    return wanted;

  for (guint i = 0; errand->follows_up && i < examples->len; i++)
    if (g_str_equal (((DbaLesson *) examples->pdata[i])->text, wanted->text))
      return examples->pdata[i];

  return NULL;
}

/* The task's value is whether the example is saved now. */
static void
errand_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Errand *errand = data;
  g_autoptr (DbaLessons) lessons = NULL;
  const DbaLesson *found = NULL;
  gboolean saved = errand->verb == SAVE;
  GError *error = NULL;

  if (errand->verb == SAVE)
    dba_lessons_save (errand->guard, errand->example, &error);
  else if ((lessons = dba_lessons_load (errand->guard, errand->verb == LOOK ? NULL : &error)))
    found = find_saved (errand, lessons);

  if (errand->verb == LOOK)
    saved = found != NULL;
  else if (found != NULL)
    dba_lessons_remove (errand->guard, found, &error);

  dba_task_return (task, GINT_TO_POINTER (saved), NULL, error);
}

static void
show_state (GtkToggleButton *button, gboolean saved)
{
  g_signal_handlers_block_by_func (button, toggled_cb, NULL);
  gtk_toggle_button_set_active (button, saved);
  g_signal_handlers_unblock_by_func (button, toggled_cb, NULL);
  gtk_widget_set_tooltip_text (GTK_WIDGET (button),
                               saved ? _ ("Marked as right: an example for similar questions")
                                     : _ ("Mark as Right"));
}

static void
errand_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  Errand *errand = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  gboolean saved = g_task_propagate_pointer (G_TASK (result), &error) != NULL;
  GtkWidget *button = GTK_WIDGET (source);

  if (g_object_get_data (source, "errand") != errand || gtk_widget_get_root (button) == NULL)
    return;

  show_state (GTK_TOGGLE_BUTTON (button), error != NULL ? errand->verb == REMOVE : saved);
  if (error != NULL)
    dba_ui_report (button, error);
  else if (errand->verb == SAVE)
    dba_ui_toast (button, _ ("Saved as an example for similar questions"));
  g_object_set_data (source, "errand", NULL);
}

static DbaChatPane *
get_pane (GtkWidget *button)
{
  return DBA_CHAT_PANE (gtk_widget_get_ancestor (button, DBA_TYPE_CHAT_PANE));
}

static DbaGuard *
get_guard (GtkWidget *button)
{
  return get_pane (button) != NULL ? get_pane (button)->guard : NULL;
}

static guint
get_index (GtkWidget *button)
{
  return GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (button), "index"));
}

static gboolean
follows_up (GtkWidget *button)
{
  DbaTranscript *transcript = get_pane (button)->transcript;

  return get_index (button) < dba_transcript_get_steps (transcript)->len
         && dba_transcript_find_question (transcript, get_index (button)) > 0;
}

/* Only the newest errand is heard from, and a look never overtakes a change. */
static void
start_errand (GtkWidget *button, Verb verb)
{
  DbaGuard *guard = get_guard (button);
  Errand *errand = g_object_get_data (G_OBJECT (button), "errand");

  gtk_widget_set_sensitive (button, guard != NULL);
  if (guard == NULL || (verb == LOOK && errand != NULL && errand->verb != LOOK))
    return;

  errand = g_new (Errand, 1);
  *errand = (Errand){ verb, g_object_ref (guard),
                      dba_lesson_ref (g_object_get_data (G_OBJECT (button), "example")),
                      follows_up (button) };
  g_object_set_data (G_OBJECT (button), "errand", errand);
  dba_task_run (button, errand_worker, errand, errand_free, NULL, errand_cb, NULL);
}

static void
toggled_cb (GtkToggleButton *button)
{
  GtkWidget *widget = GTK_WIDGET (button);
  const DbaLesson *example = g_object_get_data (G_OBJECT (button), "example");
  gboolean is_active = gtk_toggle_button_get_active (button);

  if (!is_active || get_guard (widget) == NULL || !follows_up (widget))
    {
      start_errand (widget, is_active ? SAVE : REMOVE);
      return;
    }

  show_state (button, FALSE);
  dba_chat_pane_propose_example (get_pane (widget), example->text, get_index (widget));
}

static void
lessons_changed_cb (GtkWidget *button)
{
  start_errand (button, LOOK);
}

static void
realize_cb (GtkWidget *button)
{
  if (get_guard (button) != NULL)
    dba_lessons_watch (get_guard (button), G_CALLBACK (lessons_changed_cb), button);
  start_errand (button, LOOK);
}

GtkWidget *
dba_right_button_new (DbaLesson *example, guint index)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "icon-name", "emblem-ok-symbolic", "has-frame", FALSE,
                    "focus-on-click", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (button, "quiet");
  dba_ui_set_label (button, _ ("Mark as Right"));
  g_object_set_data_full (G_OBJECT (button), "example", dba_lesson_ref (example),
                          (GDestroyNotify) dba_lesson_unref);
  g_object_set_data (G_OBJECT (button), "index", GUINT_TO_POINTER (index));
  g_signal_connect (button, "toggled", G_CALLBACK (toggled_cb), NULL);
  g_signal_connect (button, "realize", G_CALLBACK (realize_cb), NULL);

  return button;
}
