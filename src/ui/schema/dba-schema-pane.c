#include "ui/schema/dba-schema-pane.h"

#include "base/dba-error.h"
#include "base/dba-task.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-catalog-loader.h"
#include "ui/common/dba-status-page.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/knowledge/dba-lesson-dialog.h"
#include "ui/schema/dba-schema-masks.h"
#include "ui/schema/dba-schema-outline.h"
#include "ui/schema/dba-schema-tree.h"

#include <glib/gi18n.h>

struct _DbaSchemaPane
{
  AdwBin parent_instance;

  GtkWidget *search_bar;
  GtkWidget *search_entry;
  GtkStack *stack;
  AdwStatusPage *status;
  GtkWidget *spinner;
  DbaSchemaTree *tree;

  DbaCore *core;
  DbaGuard *guard;
  DbaCatalogLoader *loader;
  GCancellable *searching;      /* NULL once the search has ended */
  gboolean activate_when_found; /* Enter came before the matches did */
};

G_DEFINE_FINAL_TYPE (DbaSchemaPane, dba_schema_pane, ADW_TYPE_BIN)

static void
show_status (DbaSchemaPane *self, const char *icon_name, const char *title, const char *text)
{
  dba_status_page_set (self->status, icon_name, title, text);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->status));
}

typedef struct
{
  DbaCatalog *catalog;
  GStrv words;
} Search;

static void
search_free (gpointer data)
{
  Search *search = data;

  dba_catalog_unref (search->catalog);
  g_strfreev (search->words);
  g_free (search);
}

static void
search_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Search *search = data;

  g_task_return_pointer (
      task, dba_schema_search (search->catalog, (const char **) search->words, cancellable),
      (GDestroyNotify) g_ptr_array_unref);
}

static void
found_cb (GObject *source, GAsyncResult *result, gpointer pane)
{
  g_autoptr (GPtrArray) lines = g_task_propagate_pointer (G_TASK (result), NULL);
  Search *search = g_task_get_task_data (G_TASK (result));
  DbaSchemaPane *self = pane;

  if (lines == NULL)
    return;

  g_clear_object (&self->searching);
  dba_schema_tree_show_matches (self->tree, lines, (const char **) search->words);
  if (lines->len == 0)
    show_status (self, "edit-find-symbolic", _ ("No Matches"),
                 _ ("No table, column, routine or comment has these words"));
  else
    gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->tree));

  if (self->activate_when_found)
    dba_schema_tree_activate_first (self->tree);
}

static void
stop_searching (DbaSchemaPane *self)
{
  dba_cancel_and_clear (&self->searching);
  self->activate_when_found = FALSE;
}

static void
update_lines (DbaSchemaPane *self)
{
  DbaCatalog *catalog = self->loader != NULL ? dba_catalog_loader_get_catalog (self->loader) : NULL;
  g_auto (GStrv) words =
      dba_schema_search_split (gtk_editable_get_text (GTK_EDITABLE (self->search_entry)));

  stop_searching (self);
  if (catalog == NULL)
    return;

  if (catalog->tables->len == 0 && catalog->routines->len == 0)
    show_status (self, "dba-table-symbolic", _ ("No Tables"), _ ("This database is empty"));
  else if (words[0] == NULL)
    {
      dba_schema_tree_show_catalog (self->tree, catalog);
      gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->tree));
    }
  else
    {
      Search search = { dba_catalog_ref (catalog), g_steal_pointer (&words) };

      self->searching = g_cancellable_new ();
      dba_task_run (NULL, search_worker, g_memdup2 (&search, sizeof search), search_free,
                    self->searching, found_cb, self);
    }
}

static void
search_activate_cb (DbaSchemaPane *self)
{
  self->activate_when_found = self->searching != NULL;
  if (!self->activate_when_found)
    dba_schema_tree_activate_first (self->tree);
}

/* Typing in the tree starts a search, which takes away the line that had the keyboard. */
static void
search_started_cb (GtkWidget *entry)
{
  gtk_widget_grab_focus (entry);
  gtk_editable_set_position (GTK_EDITABLE (entry), -1);
}

static gboolean
search_key_cb (DbaSchemaPane *self, guint key)
{
  if (key == GDK_KEY_Down)
    dba_schema_tree_focus_first (self->tree);

  return key == GDK_KEY_Down;
}

static void
marks_changed_cb (DbaSchemaPane *self)
{
  dba_schema_tree_set_scope (self->tree, dba_catalog_loader_get_scope (self->loader));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "schema.refresh", TRUE);
}

static void
failed_cb (DbaSchemaPane *self, const GError *error)
{
  g_autofree char *text = dba_error_describe (error);

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "schema.refresh", TRUE);
  if (dba_catalog_loader_get_catalog (self->loader) != NULL)
    dba_ui_report (GTK_WIDGET (self), error);
  else
    show_status (self, "dialog-warning-symbolic", _ ("Cannot Read the Schema"), text);
}

static void
refresh_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  DbaSchemaPane *self = DBA_SCHEMA_PANE (widget);

  gtk_widget_action_set_enabled (widget, name, FALSE);
  if (dba_catalog_loader_get_catalog (self->loader) == NULL)
    gtk_stack_set_visible_child (self->stack, self->spinner);
  dba_catalog_loader_refresh (self->loader);
}

static void
copy_action (GtkWidget *widget, const char *name, GVariant *text)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), g_variant_get_string (text, NULL));
  dba_ui_toast (widget, _ ("Copied %s"), g_variant_get_string (text, NULL));
}

typedef struct
{
  DbaCore *core;
  DbaGuard *guard;
  DbaCatalog *catalog;
  GVariant *column;
} Correction;

static void
correction_free (gpointer data)
{
  Correction *correction = data;

  g_object_unref (correction->core);
  g_object_unref (correction->guard);
  dba_catalog_unref (correction->catalog);
  g_variant_unref (correction->column);
  g_free (correction);
}

/* One at a time, so that a second correction starts from the policy that the first one left. */
static void
correct_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  static GMutex mutex;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  Correction *correction = data;
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (correction->guard);
  const char *schema = NULL, *table = NULL, *column = NULL;
  gboolean masked = FALSE;
  GError *error = NULL;

  g_variant_get (correction->column, "(&s&s&sb)", &schema, &table, &column, &masked);
  dba_schema_correct_mask (policy, correction->catalog, schema, table, column, masked);
  dba_core_save_policy (correction->core, correction->guard, policy, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
mask_action (GtkWidget *widget, const char *name, GVariant *column)
{
  DbaSchemaPane *self = DBA_SCHEMA_PANE (widget);
  Correction correction = { g_object_ref (self->core), g_object_ref (self->guard),
                            dba_catalog_ref (dba_catalog_loader_get_catalog (self->loader)),
                            g_variant_ref (column) };

  dba_task_run (self, correct_worker, g_memdup2 (&correction, sizeof correction), correction_free,
                NULL, dba_ui_report_cb, NULL);
}

static void
note_action (GtkWidget *widget, const char *name, GVariant *subject)
{
  DbaSchemaPane *self = DBA_SCHEMA_PANE (widget);
  DbaCatalog *catalog = dba_catalog_loader_get_catalog (self->loader);
  const char *schema = NULL, *table_name = NULL, *column = NULL;
  const DbaTable *table = NULL;

  g_variant_get (subject, "(&s&s&s)", &schema, &table_name, &column);
  if ((table = dba_catalog_get_table (catalog, schema, table_name)) != NULL)
    dba_lesson_dialog_annotate (widget, self->guard, catalog, table, column);
}

static void
dba_schema_pane_dispose (GObject *object)
{
  DbaSchemaPane *self = DBA_SCHEMA_PANE (object);

  stop_searching (self);
  g_clear_object (&self->loader);
  g_clear_object (&self->guard);
  g_clear_object (&self->core);

  G_OBJECT_CLASS (dba_schema_pane_parent_class)->dispose (object);
}

static void
dba_schema_pane_class_init (DbaSchemaPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_schema_pane_dispose;

  g_type_ensure (DBA_TYPE_SCHEMA_TREE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/schema/dba-schema-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaSchemaPane, search_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaSchemaPane, search_entry);
  gtk_widget_class_bind_template_child (widget_class, DbaSchemaPane, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaSchemaPane, status);
  gtk_widget_class_bind_template_child (widget_class, DbaSchemaPane, spinner);
  gtk_widget_class_bind_template_child (widget_class, DbaSchemaPane, tree);
  gtk_widget_class_bind_template_callback (widget_class, update_lines);
  gtk_widget_class_bind_template_callback (widget_class, search_activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, search_started_cb);
  gtk_widget_class_bind_template_callback (widget_class, dba_entry_clear);
  gtk_widget_class_bind_template_callback (widget_class, search_key_cb);

  gtk_widget_class_install_action (widget_class, "schema.refresh", NULL, refresh_action);
  gtk_widget_class_install_action (widget_class, "schema.copy", "s", copy_action);
  gtk_widget_class_install_action (widget_class, "schema.mask", "(sssb)", mask_action);
  gtk_widget_class_install_action (widget_class, "schema.note", "(sss)", note_action);
}

static void
dba_schema_pane_init (DbaSchemaPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_entry_set_key_capture_widget (GTK_SEARCH_ENTRY (self->search_entry),
                                           GTK_WIDGET (self->tree));
  dba_schema_pane_set_database (self, NULL);
}

GtkWidget *
dba_schema_pane_new (DbaCore *core)
{
  DbaSchemaPane *self = g_object_new (DBA_TYPE_SCHEMA_PANE, NULL);

  self->core = g_object_ref (core);

  return GTK_WIDGET (self);
}

void
dba_schema_pane_set_database (DbaSchemaPane *self, DbaGuard *guard)
{
  if (!g_set_object (&self->guard, guard) && guard != NULL)
    return;

  stop_searching (self);
  g_clear_object (&self->loader);
  dba_schema_tree_set_database (self->tree, guard);
  gtk_editable_set_text (GTK_EDITABLE (self->search_entry), "");
  gtk_widget_set_visible (self->search_bar, guard != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "schema.refresh", FALSE);
  if (guard == NULL)
    {
      show_status (self, "dba-database-symbolic", _ ("No Database"),
                   _ ("Open one to see its tables"));
      return;
    }

  gtk_stack_set_visible_child (self->stack, self->spinner);
  self->loader = dba_catalog_loader_new (guard);
  g_signal_connect_swapped (self->loader, "catalog-changed", G_CALLBACK (update_lines), self);
  g_signal_connect_swapped (self->loader, "marks-changed", G_CALLBACK (marks_changed_cb), self);
  g_signal_connect_swapped (self->loader, "failed", G_CALLBACK (failed_cb), self);
}

void
dba_schema_pane_focus_search (DbaSchemaPane *self)
{
  gtk_widget_grab_focus (self->search_entry);
}
