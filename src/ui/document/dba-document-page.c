#include "ui/document/dba-document-page.h"

#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-json.h"
#include "base/dba-task.h"
#include "knowledge/dba-lessons.h"
#include "ui/common/dba-job-bar.h"
#include "ui/common/dba-status-page.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/document/dba-document-export.h"
#include "ui/document/dba-document-row.h"
#include "ui/document/dba-document-source.h"

#include <glib/gi18n.h>

#define MAX_FILE_NAME_CHARS 60

#define DBA_TYPE_DOCUMENT_PAGE (dba_document_page_get_type ())
G_DECLARE_FINAL_TYPE (DbaDocumentPage, dba_document_page, DBA, DOCUMENT_PAGE, AdwBin)

struct _DbaDocumentPage
{
  AdwBin parent_instance;

  GtkWidget *views;
  GtkToggleButton *insights_button;
  GtkWidget *all_button;
  GtkWidget *run_button;
  GtkEditable *search_entry;
  GtkStack *stack;
  GtkWidget *spinner;
  AdwStatusPage *status;
  GtkWidget *retry_button;
  GtkScrolledWindow *scroller;
  DbaLazyList *list;
  DbaJobBar *load_bar;
  DbaJobBar *export_bar;

  DbaCore *core;
  DbaGuard *guard;
  JsonObject *state;
  char *description; /* the person's, as the document has it */
  gboolean stale;

  GtkFilterListModel *rows; /* filters nothing: it lets the list's model be replaced */
  DbaDocument *whole;
  DbaDocument *shown; /* the whole, or what a search found */
  DbaJob *loading, *searching, *exporting;
};

G_DEFINE_FINAL_TYPE (DbaDocumentPage, dba_document_page, ADW_TYPE_BIN)

static gboolean
is_report (DbaDocumentPage *self)
{
  return dba_json_get_array (self->state, "sections") != NULL;
}

static void
release_worker (GTask *task, gpointer source, gpointer document, GCancellable *cancellable)
{
  dba_document_unref (document);
  g_task_return_boolean (task, TRUE);
}

/* Thousands of tables take longer to free than a frame lasts. @document may be NULL. */
static void
replace (DbaDocument **slot, DbaDocument *document)
{
  if (*slot != NULL && (*slot)->report == NULL)
    dba_task_run (NULL, release_worker, *slot, NULL, NULL, NULL, NULL);
  else if (*slot != NULL)
    dba_document_unref (*slot);

  *slot = document != NULL ? dba_document_ref (document) : NULL;
}

/* @document is NULL while there is nothing to show. */
static void
show (DbaDocumentPage *self, DbaDocument *document, gpointer child)
{
  gtk_filter_list_model_set_model (self->rows, document != NULL ? document->rows : NULL);
  replace (&self->shown, document);
  gtk_stack_set_visible_child (self->stack, child);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "document.copy", document != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "document.export", document != NULL);
}

static void
show_status (DbaDocumentPage *self, const char *icon, const char *title, const char *text)
{
  dba_status_page_set (self->status, icon, title, text);
  gtk_widget_set_visible (self->retry_button, self->whole == NULL);
  show (self, NULL, self->status);
}

/* Searching */

typedef struct
{
  DbaDocument *whole, *found;
  char *query;
} Search;

static gboolean
search (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Search *self = data;

  self->found = dba_document_search (self->whole, self->query);
  return TRUE;
}

static void
searched_cb (gpointer page, gpointer data)
{
  DbaDocumentPage *self = page;
  DbaDocument *found = ((Search *) data)->found;

  if (found->topics->len > 0)
    show (self, found, self->scroller);
  else
    show_status (self, "edit-find-symbolic", _ ("No Results Found"), _ ("Try other words"));
}

static void
search_free (gpointer data)
{
  Search *self = data;

  replace (&self->whole, NULL);
  replace (&self->found, NULL);
  g_free (self->query);
  g_free (self);
}

static void
apply_search (DbaDocumentPage *self)
{
  static const DbaJobType job = { search, searched_cb, .free_data = search_free };
  g_autofree char *query = g_strstrip (g_strdup (gtk_editable_get_text (self->search_entry)));

  dba_job_abandon (&self->searching);
  if (self->whole == NULL)
    return;

  if (*query == '\0')
    show (self, self->whole, self->scroller);
  else
    dba_job_start (&self->searching, &job, self,
                   g_memdup2 (&(Search){ dba_document_ref (self->whole), NULL, g_strdup (query) },
                              sizeof (Search)));
}

static void
search_changed_cb (DbaDocumentPage *self)
{
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
  apply_search (self);
}

/* Loading */

typedef struct
{
  DbaDocumentSource *source;
  DbaDocument *document;
  GError *error; /* for the page itself, and not a toast */
} Loading;

static void start_loading (DbaDocumentPage *self, DbaRerun rerun);

static gboolean
load (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Loading *self = data;

  self->document = dba_document_source_load (self->source, progress, cancellable, &self->error);
  return TRUE;
}

static void
update_run_button (DbaDocumentPage *self)
{
  gboolean waits = self->whole != NULL && self->whole->report && self->whole->report->time == 0;

  gtk_button_set_label (GTK_BUTTON (self->run_button), waits ? _ ("_Run") : _ ("_Run Again"));
  dba_widget_set_class (self->run_button, "suggested-action", waits);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "document.refresh", self->loading == NULL);
}

static void
loaded_cb (gpointer page, gpointer data)
{
  DbaDocumentPage *self = page;
  Loading *loading = data;
  g_autofree char *cause = loading->error != NULL ? dba_error_describe (loading->error) : NULL;

  if (loading->document != NULL || !is_report (self))
    replace (&self->whole, loading->document);
  apply_search (self);
  update_run_button (self);
  if (self->whole != NULL)
    return;

  if (is_report (self))
    start_loading (self, DBA_RERUN_NEVER);
  else if (dba_error_is_cancelled (loading->error))
    show_status (self, "process-stop-symbolic", _ ("Stopped"), NULL);
  else
    show_status (self, "dialog-warning-symbolic", _ ("Nothing to Describe"), cause);
}

static void
loading_free (gpointer data)
{
  Loading *self = data;

  dba_document_source_free (self->source);
  replace (&self->document, NULL);
  g_clear_error (&self->error);
  g_free (self);
}

static void
start_loading (DbaDocumentPage *self, DbaRerun rerun)
{
  static const DbaJobType job = { load, loaded_cb, .free_data = loading_free };
  Loading loading = { dba_document_source_new (self->core, self->guard, self->state, rerun) };

  self->stale = FALSE;
  if (self->whole == NULL)
    show (self, NULL, self->spinner);
  dba_job_start (&self->loading, &job, self, g_memdup2 (&loading, sizeof loading));
  dba_job_bar_watch (self->load_bar, &self->loading,
                     is_report (self) ? _ ("Running the queries") : _ ("Describing the tables"));
  update_run_button (self);
}

static void
map_cb (DbaDocumentPage *self)
{
  if (self->stale)
    start_loading (self, DBA_RERUN_IF_HARMLESS);
}

static void
invalidate (DbaDocumentPage *self)
{
  self->stale = TRUE;
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    map_cb (self);
}

/* The guard also changes whenever it finds a column to mask. */
static void
guard_changed_cb (DbaDocumentPage *self)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self->guard);

  if (g_strcmp0 (policy->description, self->description) == 0)
    return;

  g_free (self->description);
  self->description = g_strdup (policy->description);
  invalidate (self);
}

static void
view_toggled_cb (DbaDocumentPage *self)
{
  dba_json_set_string (self->state, "view",
                       gtk_toggle_button_get_active (self->insights_button) ? "insights"
                                                                            : "tables");
  replace (&self->whole, NULL);
  search_changed_cb (self);
  invalidate (self);
}

/* Actions */

static void
refresh_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  start_loading (DBA_DOCUMENT_PAGE (widget), DBA_RERUN_AS_ASKED);
}

static void
find_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_grab_focus (GTK_WIDGET (DBA_DOCUMENT_PAGE (widget)->search_entry));
}

static void
copy_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaDocumentPage *self = DBA_DOCUMENT_PAGE (widget);

  dba_document_copy (self->shown, widget, &self->exporting);
}

static const char *
get_title (DbaDocumentPage *self)
{
  if (gtk_toggle_button_get_active (self->insights_button))
    return _ ("Insights");

  return dba_json_get_string (self->state, "title") ?: _ ("Data Dictionary");
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file)
{
  DbaDocumentPage *self = DBA_DOCUMENT_PAGE (widget);

  if (self->shown == NULL)
    return;

  dba_document_export (self->shown, widget, &self->exporting, get_title (self), file);
  dba_job_bar_watch (self->export_bar, &self->exporting, _ ("Exporting"));
}

static void
export_cb (GtkWidget *widget, const char *action, GVariant *extension)
{
  g_autofree char *stem =
      dba_text_shorten (get_title (DBA_DOCUMENT_PAGE (widget)), MAX_FILE_NAME_CHARS);
  g_autofree char *name = g_strconcat (stem, ".", g_variant_get_string (extension, NULL), NULL);

  dba_ui_choose_save_file (widget, _ ("Export Document"), name, file_chosen_cb);
}

/* The widget */

static void
dba_document_page_dispose (GObject *object)
{
  DbaDocumentPage *self = DBA_DOCUMENT_PAGE (object);

  dba_job_abandon (&self->loading);
  dba_job_abandon (&self->searching);
  dba_job_abandon (&self->exporting);

  G_OBJECT_CLASS (dba_document_page_parent_class)->dispose (object);
}

static void
dba_document_page_finalize (GObject *object)
{
  DbaDocumentPage *self = DBA_DOCUMENT_PAGE (object);

  g_object_unref (self->rows);
  replace (&self->shown, NULL);
  replace (&self->whole, NULL);
  g_object_unref (self->core);
  g_object_unref (self->guard);
  json_object_unref (self->state);
  g_free (self->description);

  G_OBJECT_CLASS (dba_document_page_parent_class)->finalize (object);
}

static void
dba_document_page_class_init (DbaDocumentPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_document_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = dba_document_page_finalize;

  gtk_widget_class_install_action (widget_class, "document.refresh", NULL, refresh_cb);
  gtk_widget_class_install_action (widget_class, "document.find", NULL, find_cb);
  gtk_widget_class_install_action (widget_class, "document.copy", NULL, copy_cb);
  gtk_widget_class_install_action (widget_class, "document.export", "s", export_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "document.find",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F5, 0, "document.refresh", NULL);

  g_type_ensure (DBA_TYPE_JOB_BAR);
  g_type_ensure (DBA_TYPE_LAZY_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/document/dba-document-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, views);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, insights_button);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, all_button);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, run_button);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, search_entry);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, spinner);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, status);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, retry_button);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, scroller);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, list);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, load_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaDocumentPage, export_bar);
  gtk_widget_class_bind_template_callback (widget_class, map_cb);
  gtk_widget_class_bind_template_callback (widget_class, view_toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, search_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, dba_entry_clear);
}

static void
dba_document_page_init (DbaDocumentPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->stale = TRUE;
  self->rows = gtk_filter_list_model_new (NULL, NULL);
  dba_lazy_list_bind (self->list, G_LIST_MODEL (self->rows), &dba_document_row_factory);
}

GtkWidget *
dba_document_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state)
{
  DbaDocumentPage *self = g_object_new (DBA_TYPE_DOCUMENT_PAGE, NULL);
  gboolean has_some_tables = dba_json_get_array (state, "tables") != NULL;
  gboolean is_whole = FALSE;

  self->core = g_object_ref (core);
  self->guard = g_object_ref (guard);
  self->state = json_object_ref (state);

  is_whole = !has_some_tables && !is_report (self);
  gtk_widget_set_visible (self->views, is_whole);
  gtk_widget_set_visible (GTK_WIDGET (self->search_entry), is_whole);
  gtk_widget_set_visible (self->all_button, has_some_tables);
  gtk_widget_set_visible (self->run_button, is_report (self));
  if (is_report (self))
    return GTK_WIDGET (self);

  if (g_strcmp0 (dba_json_get_string (state, "view"), "insights") == 0)
    gtk_toggle_button_set_active (self->insights_button, TRUE);
  guard_changed_cb (self);
  g_signal_connect_object (guard, "changed", G_CALLBACK (guard_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (dba_guard_get_connection (guard), "catalog-changed",
                           G_CALLBACK (invalidate), self, G_CONNECT_SWAPPED);
  dba_lessons_watch (guard, G_CALLBACK (invalidate), self);

  return GTK_WIDGET (self);
}
