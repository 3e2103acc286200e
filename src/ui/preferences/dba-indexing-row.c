#include "ui/preferences/dba-indexing-row.h"

#include "app/dba-core-search.h"
#include "base/dba-error.h"
#include "base/dba-task.h"
#include "knowledge/dba-table-search.h"
#include "ui/common/dba-widgets.h"
#include "ui/preferences/dba-setting-queue.h"

#include <glib/gi18n.h>

#define TICK_MS 100

#define DBA_TYPE_INDEXING_ROW (dba_indexing_row_get_type ())
G_DECLARE_FINAL_TYPE (DbaIndexingRow, dba_indexing_row, DBA, INDEXING_ROW, AdwActionRow)

struct _DbaIndexingRow
{
  AdwActionRow parent_instance;

  DbaCore *core;
  GCancellable *cancellable; /* set while it is at work */
  gboolean started;
  DbaProgress progress;
  guint ticker;

  GtkWidget *warning;
  GtkProgressBar *bar;
  GtkButton *button;
};

G_DEFINE_FINAL_TYPE (DbaIndexingRow, dba_indexing_row, ADW_TYPE_ACTION_ROW)

/* A cache that cannot be used is an error here, where the person can put it right. */
static gboolean
index_database (DbaIndexingRow *self, DbaGuard *guard, GString *lines, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (DbaFound) found =
      dba_table_search_prepare (guard, &self->progress, cancellable, error);
  guint n_tables = found != NULL ? found->catalog->tables->len : 0;

  if (found == NULL)
    return FALSE;
  if (found->problems->len > 0)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED, found->problems->pdata[0]);
      return FALSE;
    }

  g_string_append (lines, lines->len > 0 ? "\n" : "");
  g_string_append_printf (
      lines,
      found->blended ? ngettext ("%s: %'u table, by words and meaning",
                                 "%s: %'u tables, by words and meaning", n_tables)
                     : ngettext ("%s: %'u table, by words", "%s: %'u tables, by words", n_tables),
      dba_guard_get_name (guard), n_tables);
  return TRUE;
}

static void
index_worker (GTask *task, gpointer source, gpointer unused, GCancellable *cancellable)
{
  DbaIndexingRow *self = source;
  g_autoptr (GPtrArray) guards = dba_core_list_open_databases (self->core);
  GString *lines = g_string_new (guards->len == 0 ? _ ("Open a database first") : "");
  GError *error = NULL;

  for (guint i = 0; i < guards->len && error == NULL; i++)
    index_database (self, guards->pdata[i], lines, cancellable, &error);

  dba_task_return (task, g_string_free (lines, FALSE), g_free, error);
}

static void
show_state (DbaIndexingRow *self, const char *text, gboolean failed)
{
  dba_action_row_set_text (self, NULL, text);
  gtk_widget_set_visible (self->warning, failed);
  gtk_widget_set_visible (GTK_WIDGET (self->bar), self->cancellable != NULL);
  gtk_button_set_label (self->button, self->cancellable != NULL ? _ ("Stop") : _ ("Index Now"));
}

static void
indexed_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaIndexingRow *self = DBA_INDEXING_ROW (source);
  g_autoptr (GError) error = NULL;
  g_autofree char *lines = g_task_propagate_pointer (G_TASK (result), &error);
  g_autofree char *failure =
      error != NULL && !dba_error_is_cancelled (error) ? dba_error_describe (error) : NULL;

  g_clear_handle_id (&self->ticker, g_source_remove);
  g_clear_object (&self->cancellable);
  if (gtk_widget_get_root (GTK_WIDGET (self)) != NULL)
    show_state (self, lines ?: failure ?: _ ("Stopped; what was done is kept"), failure != NULL);
}

/* The click that began this may have ended an edit, which is saved first. */
static gboolean
tick_cb (gpointer data)
{
  DbaIndexingRow *self = data;
  double fraction = dba_progress_get_fraction (&self->progress);

  if (!self->started && !dba_setting_queue_is_busy ())
    {
      self->started = TRUE;
      dba_task_run (self, index_worker, NULL, NULL, self->cancellable, indexed_cb, NULL);
    }

  if (fraction > 0)
    gtk_progress_bar_set_fraction (self->bar, fraction);
  else
    gtk_progress_bar_pulse (self->bar);

  return G_SOURCE_CONTINUE;
}

static void
toggle_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaIndexingRow *self = DBA_INDEXING_ROW (widget);

  if (self->cancellable != NULL)
    {
      g_cancellable_cancel (self->cancellable);
      return;
    }

  self->cancellable = g_cancellable_new ();
  self->started = FALSE;
  self->progress = (DbaProgress){ 0 };
  self->ticker = g_timeout_add (TICK_MS, tick_cb, self);
  show_state (self, _ ("Indexing…"), FALSE);
}

/* The task holds the row, so dispose would come too late to stop it. */
static void
dba_indexing_row_unroot (GtkWidget *widget)
{
  DbaIndexingRow *self = DBA_INDEXING_ROW (widget);

  g_cancellable_cancel (self->cancellable);
  g_clear_handle_id (&self->ticker, g_source_remove);

  GTK_WIDGET_CLASS (dba_indexing_row_parent_class)->unroot (widget);
}

static void
dba_indexing_row_finalize (GObject *object)
{
  g_clear_object (&DBA_INDEXING_ROW (object)->cancellable);
  g_clear_object (&DBA_INDEXING_ROW (object)->core);

  G_OBJECT_CLASS (dba_indexing_row_parent_class)->finalize (object);
}

static void
dba_indexing_row_class_init (DbaIndexingRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_indexing_row_finalize;
  widget_class->unroot = dba_indexing_row_unroot;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/dbagent/App/ui/preferences/dba-indexing-row.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaIndexingRow, warning);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexingRow, bar);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexingRow, button);
  gtk_widget_class_install_action (widget_class, "indexing.toggle", NULL, toggle_cb);
}

static void
dba_indexing_row_init (DbaIndexingRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
dba_indexing_row_new (DbaCore *core)
{
  DbaIndexingRow *self = g_object_new (DBA_TYPE_INDEXING_ROW, NULL);

  self->core = g_object_ref (core);
  return GTK_WIDGET (self);
}
