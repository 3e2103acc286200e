#include "ui/knowledge/dba-documents-group.h"

#include "base/dba-task.h"
#include "knowledge/dba-documents.h"
#include "knowledge/dba-lessons.h"
#include "ui/common/dba-job.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

#define MAX_SKIPPED_NAMES 5

struct _DbaDocumentsGroup
{
  AdwPreferencesGroup parent_instance;

  AdwActionRow *row;
  GtkWidget *spinner;
  GtkWidget *forget_button;
  GtkLabel *problems;

  DbaGuard *guard;
  DbaJob *looking;
};

G_DEFINE_FINAL_TYPE (DbaDocumentsGroup, dba_documents_group, ADW_TYPE_PREFERENCES_GROUP)

typedef struct
{
  DbaGuard *guard;
  char *folder; /* or NULL */
  DbaSurvey *survey;
  GError *error;
} Look;

static Look *
look_new (DbaGuard *guard, const char *folder)
{
  Look look = { g_object_ref (guard), g_strdup (folder) };

  return g_memdup2 (&look, sizeof look);
}

static void
look_free (gpointer data)
{
  Look *self = data;

  g_object_unref (self->guard);
  g_free (self->folder);
  g_clear_pointer (&self->survey, dba_survey_free);
  g_clear_error (&self->error);
  g_free (self);
}

/* A failure is shown in place, where it stays. */
static gboolean
look_through (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Look *self = data;

  self->survey = dba_documents_survey (self->guard, self->folder, cancellable, &self->error);
  return TRUE;
}

static char *
list_skipped (GPtrArray *skipped)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MIN (skipped->len, MAX_SKIPPED_NAMES); i++)
    g_string_append_printf (g_string_append (text, i > 0 ? "\n" : ""), _ ("Skipped %s"),
                            (char *) skipped->pdata[i]);
  if (skipped->len > MAX_SKIPPED_NAMES)
    g_string_append_printf (
        g_string_append_c (text, '\n'),
        ngettext ("Skipped %'u more", "Skipped %'u more", skipped->len - MAX_SKIPPED_NAMES),
        skipped->len - MAX_SKIPPED_NAMES);

  return g_string_free (text, FALSE);
}

static void
show_state (DbaDocumentsGroup *self, const char *subtitle, const char *problems)
{
  adw_action_row_set_subtitle (self->row, subtitle);
  g_object_set (self->problems, "label", problems, "visible", *problems != '\0', NULL);
  g_object_set (self->spinner, "visible", self->looking != NULL, NULL);
}

static void
looked (gpointer widget, gpointer data)
{
  const Look *look = data;
  g_autofree char *summary = look->survey != NULL ? dba_survey_describe (look->survey) : NULL;
  g_autofree char *skipped = look->survey != NULL ? list_skipped (look->survey->skipped) : NULL;

  show_state (widget, summary ?: _ ("Cannot be searched"), skipped ?: look->error->message);
}

void
dba_documents_group_show (DbaDocumentsGroup *self, const char *folder)
{
  static const DbaJobType type = { look_through, looked, NULL, look_free };
  g_autofree char *name = folder != NULL ? g_filename_display_basename (folder) : NULL;
  g_autofree char *path = folder != NULL ? g_filename_display_name (folder) : NULL;
  g_autofree char *title = g_markup_escape_text (name ?: _ ("No Folder"), -1);
  gboolean is_new = g_strcmp0 (path, gtk_widget_get_tooltip_text (GTK_WIDGET (self->row))) != 0;

  g_object_set (self->row, "title", title, "tooltip-text", path, NULL);
  gtk_widget_set_visible (self->forget_button, folder != NULL);
  dba_job_abandon (&self->looking);
  if (folder != NULL)
    dba_job_start (&self->looking, &type, self, look_new (self->guard, folder));

  if (folder == NULL)
    show_state (self, _ ("Markdown and text files"), "");
  else if (is_new)
    show_state (self, _ ("Reading…"), "");
}

static void
save_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;

  dba_lessons_set_documents (((Look *) data)->guard, ((Look *) data)->folder, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
save (GtkWidget *widget, const char *folder)
{
  dba_task_run (widget, save_worker, look_new (DBA_DOCUMENTS_GROUP (widget)->guard, folder),
                look_free, NULL, dba_ui_report_cb, NULL);
}

static void
chosen_cb (GtkWidget *widget, GFile *folder)
{
  if (g_file_peek_path (folder) != NULL)
    save (widget, g_file_peek_path (folder));
  else
    dba_ui_toast (widget, _ ("Choose a folder on this computer"));
}

static void
choose_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  dba_ui_choose_folder (widget, _ ("Folder of Documents"), _ ("_Select"), chosen_cb);
}

static void
forget_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  save (widget, NULL);
}

static void
dba_documents_group_dispose (GObject *object)
{
  dba_job_abandon (&DBA_DOCUMENTS_GROUP (object)->looking);
  g_clear_object (&DBA_DOCUMENTS_GROUP (object)->guard);

  G_OBJECT_CLASS (dba_documents_group_parent_class)->dispose (object);
}

static void
dba_documents_group_class_init (DbaDocumentsGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_documents_group_dispose;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/dbagent/App/ui/knowledge/dba-documents-group.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentsGroup, row);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentsGroup, spinner);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentsGroup, forget_button);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentsGroup, problems);
  gtk_widget_class_install_action (widget_class, "documents.choose", NULL, choose_action);
  gtk_widget_class_install_action (widget_class, "documents.forget", NULL, forget_action);
}

static void
dba_documents_group_init (DbaDocumentsGroup *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

DbaDocumentsGroup *
dba_documents_group_new (DbaGuard *guard)
{
  DbaDocumentsGroup *self = g_object_new (DBA_TYPE_DOCUMENTS_GROUP, NULL);

  self->guard = g_object_ref (guard);
  return self;
}
