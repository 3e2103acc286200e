#include "ui/knowledge/dba-knowledge-page.h"

#include "base/dba-error.h"
#include "ui/common/dba-job.h"
#include "ui/common/dba-status-page.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/knowledge/dba-description-group.h"
#include "ui/knowledge/dba-documents-group.h"
#include "ui/knowledge/dba-lesson-group.h"
#include "ui/knowledge/dba-lesson-sharing.h"
#include "ui/knowledge/dba-score-group.h"

#include <glib/gi18n.h>

/* With fewer lessons than this there is no search box. */
#define MANY_LESSONS 10

G_DECLARE_FINAL_TYPE (DbaKnowledgePage, dba_knowledge_page, DBA, KNOWLEDGE_PAGE, AdwBin)

struct _DbaKnowledgePage
{
  AdwBin parent_instance;

  GtkStack *stack;
  AdwStatusPage *status;
  GtkWidget *content;
  GtkLabel *subtitle;
  GtkEditable *search;
  GtkWidget *no_matches;
  GtkBox *groups;
  GtkWidget *description;
  DbaLessonGroup *lists[DBA_N_LESSON_KINDS];
  DbaScoreGroup *score;
  DbaDocumentsGroup *documents;

  DbaCore *core;
  DbaGuard *guard;
  DbaJob *loading;
};

G_DEFINE_FINAL_TYPE (DbaKnowledgePage, dba_knowledge_page, ADW_TYPE_BIN)

/* Reads the lessons, and picks those that the search box asks for. */
typedef struct
{
  DbaGuard *guard;
  char *words;
  DbaLessons *lessons;
  GPtrArray *matches[DBA_N_LESSON_KINDS];
  GError *error;
} Load;

static gboolean
matches (const DbaLesson *lesson, GStrv words)
{
  g_autofree char *title = dba_lesson_dup_title (lesson);
  g_autofree char *text = g_strconcat (title, " ", lesson->text, NULL);
  g_autofree char *folded = g_utf8_casefold (text, -1);

  for (; *words != NULL; words++)
    if (strstr (folded, *words) == NULL)
      return FALSE;

  return TRUE;
}

static gboolean
load (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Load *self = data;
  g_auto (GStrv) words = g_strsplit (self->words, " ", -1);

  self->lessons = dba_lessons_load (self->guard, &self->error);
  for (int kind = 0; self->lessons != NULL && kind < DBA_N_LESSON_KINDS; kind++)
    {
      GPtrArray *all = self->lessons->of_kind[kind];

      self->matches[kind] = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_lesson_unref);
      for (guint i = 0; i < all->len; i++)
        if (*words == NULL || matches (all->pdata[i], words))
          g_ptr_array_add (self->matches[kind], dba_lesson_ref (all->pdata[i]));
    }

  return TRUE;
}

static void
show_lessons (DbaKnowledgePage *self, Load *found)
{
  gboolean searching = *found->words != '\0';
  guint n_lessons = 0;
  guint n_matches = 0;

  for (int kind = 0; kind < DBA_N_LESSON_KINDS; kind++)
    {
      n_lessons += found->lessons->of_kind[kind]->len;
      n_matches += found->matches[kind]->len;
      dba_lesson_group_show (self->lists[kind], g_steal_pointer (&found->matches[kind]), searching);
    }

  dba_score_group_set_examples (self->score, found->lessons->of_kind[DBA_LESSON_EXAMPLE]);
  if (!searching)
    dba_documents_group_show (self->documents, found->lessons->documents);

  gtk_widget_set_visible (GTK_WIDGET (self->search), searching || n_lessons >= MANY_LESSONS);
  gtk_widget_set_visible (self->no_matches, searching && n_matches == 0);
  gtk_widget_set_visible (self->description, !searching);
  gtk_widget_set_visible (GTK_WIDGET (self->score), !searching);
  gtk_widget_set_visible (GTK_WIDGET (self->documents), !searching);
  gtk_stack_set_visible_child (self->stack, self->content);
}

static void
loaded (gpointer widget, gpointer data)
{
  DbaKnowledgePage *self = widget;
  Load *found = data;
  g_autofree char *problem = found->error != NULL ? dba_error_describe (found->error) : NULL;

  if (problem == NULL)
    {
      show_lessons (self, found);
      return;
    }

  dba_status_page_set (self->status, "dialog-warning-symbolic", _ ("Cannot Read What Was Taught"),
                       problem);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->status));
}

static void
load_free (gpointer data)
{
  Load *self = data;

  g_object_unref (self->guard);
  g_free (self->words);
  g_clear_pointer (&self->lessons, dba_lessons_unref);
  for (int kind = 0; kind < DBA_N_LESSON_KINDS; kind++)
    g_clear_pointer (&self->matches[kind], g_ptr_array_unref);
  g_clear_error (&self->error);
  g_free (self);
}

static void
reload_cb (DbaKnowledgePage *self)
{
  static const DbaJobType type = { load, loaded, NULL, load_free };
  Load *data = g_new0 (Load, 1);

  data->guard = g_object_ref (self->guard);
  data->words = g_strstrip (g_utf8_casefold (gtk_editable_get_text (self->search), -1));
  dba_job_start (&self->loading, &type, self, data);
}

static void
export_to_cb (GtkWidget *widget, GFile *folder)
{
  DbaKnowledgePage *self = DBA_KNOWLEDGE_PAGE (widget);

  dba_lesson_sharing_export (widget, self->core, self->guard, folder);
}

static void
import_from_cb (GtkWidget *widget, GFile *folder)
{
  DbaKnowledgePage *self = DBA_KNOWLEDGE_PAGE (widget);

  dba_lesson_sharing_import (widget, self->core, self->guard, folder);
}

static void
export_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  dba_ui_choose_folder (widget, _ ("Export to a Folder"), _ ("_Export"), export_to_cb);
}

static void
import_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  dba_ui_choose_folder (widget, _ ("Import From a Folder"), _ ("_Import"), import_from_cb);
}

static void
dba_knowledge_page_dispose (GObject *object)
{
  DbaKnowledgePage *self = DBA_KNOWLEDGE_PAGE (object);

  dba_job_abandon (&self->loading);
  g_clear_object (&self->guard);
  g_clear_object (&self->core);

  G_OBJECT_CLASS (dba_knowledge_page_parent_class)->dispose (object);
}

static void
dba_knowledge_page_class_init (DbaKnowledgePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_knowledge_page_dispose;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/dbagent/App/ui/knowledge/dba-knowledge-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaKnowledgePage, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaKnowledgePage, status);
  gtk_widget_class_bind_template_child (widget_class, DbaKnowledgePage, content);
  gtk_widget_class_bind_template_child (widget_class, DbaKnowledgePage, subtitle);
  gtk_widget_class_bind_template_child (widget_class, DbaKnowledgePage, search);
  gtk_widget_class_bind_template_child (widget_class, DbaKnowledgePage, no_matches);
  gtk_widget_class_bind_template_child (widget_class, DbaKnowledgePage, groups);
  gtk_widget_class_bind_template_callback (widget_class, reload_cb);
  gtk_widget_class_bind_template_callback (widget_class, dba_entry_clear);
  gtk_widget_class_install_action (widget_class, "knowledge.export", NULL, export_action);
  gtk_widget_class_install_action (widget_class, "knowledge.import", NULL, import_action);
}

static void
dba_knowledge_page_init (DbaKnowledgePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static gpointer
add_group (DbaKnowledgePage *self, gpointer group)
{
  gtk_box_append (self->groups, group);
  return group;
}

GtkWidget *
dba_knowledge_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state)
{
  DbaKnowledgePage *self = g_object_new (dba_knowledge_page_get_type (), NULL);
  g_autofree char *subtitle =
      g_strdup_printf (_ ("What it should know about %s"), dba_guard_get_name (guard));

  self->core = g_object_ref (core);
  self->guard = g_object_ref (guard);
  gtk_label_set_text (self->subtitle, subtitle);

  self->description = add_group (self, dba_description_group_new (core, guard));
  for (int kind = 0; kind < DBA_N_LESSON_KINDS; kind++)
    self->lists[kind] = add_group (self, dba_lesson_group_new (guard, kind));
  self->score = add_group (self, dba_score_group_new (core, guard));
  self->documents = add_group (self, dba_documents_group_new (guard));

  /* Coming back into view shows what the command line, or an editor of the documents, has done. */
  g_signal_connect (self, "map", G_CALLBACK (reload_cb), NULL);
  dba_lessons_watch (guard, G_CALLBACK (reload_cb), self);

  return GTK_WIDGET (self);
}
