#include "ui/workspace/dba-query-structure.h"

#include "base/dba-task.h"
#include "db/dba-named-tables.h"
#include "ui/common/dba-status-page.h"
#include "ui/common/dba-ui.h"
#include "ui/schema/dba-structure-view.h"

#include <glib/gi18n.h>

#define DBA_TYPE_QUERY_STRUCTURE (dba_query_structure_get_type ())
G_DECLARE_FINAL_TYPE (DbaQueryStructure, dba_query_structure, DBA, QUERY_STRUCTURE, GtkBox)

struct _DbaQueryStructure
{
  GtkBox parent_instance;

  AdwBin *content;
  DbaGuard *guard;

  /* The worker's until it returns. */
  DbaCatalog *catalog;
  GPtrArray *tables; /* of the catalog's */
};

G_DEFINE_FINAL_TYPE (DbaQueryStructure, dba_query_structure, GTK_TYPE_BOX)

static void
find_worker (GTask *task, gpointer source, gpointer sql, GCancellable *cancellable)
{
  DbaQueryStructure *self = source;
  DbaConnection *connection = dba_guard_get_connection (self->guard);
  GError *error = NULL;

  self->catalog = dba_connection_load_catalog (connection, FALSE, cancellable, &error);
  if (self->catalog != NULL)
    dba_named_tables_add_from (self->tables, self->catalog, sql);

  dba_task_return (task, NULL, NULL, error);
}

static void
show_table (DbaQueryStructure *self, guint index)
{
  const DbaTable *table = self->tables->pdata[index];

  adw_bin_set_child (self->content,
                     dba_structure_view_new (self->guard, table->schema, table->name));
}

static void
selected_cb (DbaQueryStructure *self, GParamSpec *pspec, GtkDropDown *chooser)
{
  if (gtk_drop_down_get_selected (chooser) < self->tables->len)
    show_table (self, gtk_drop_down_get_selected (chooser));
}

static void
add_chooser (DbaQueryStructure *self)
{
  GtkStringList *names = gtk_string_list_new (NULL);
  GtkWidget *chooser = NULL;

  for (guint i = 0; i < self->tables->len; i++)
    gtk_string_list_take (names,
                          dba_catalog_dup_table_name (self->catalog, self->tables->pdata[i]));

  chooser = gtk_drop_down_new (G_LIST_MODEL (names), NULL);
  g_object_set (chooser, "halign", GTK_ALIGN_CENTER, "margin-top", 6, "margin-bottom", 6, NULL);
  dba_ui_set_label (chooser, _ ("Table to Describe"));
  g_signal_connect_object (chooser, "notify::selected", G_CALLBACK (selected_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_box_prepend (GTK_BOX (self), chooser);
}

static void
found_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaQueryStructure *self = DBA_QUERY_STRUCTURE (source);
  g_autoptr (GError) error = NULL;
  GtkWidget *status = NULL;

  g_task_propagate_pointer (G_TASK (result), &error);
  if (self->tables->len > 1)
    add_chooser (self);
  if (self->tables->len > 0)
    {
      show_table (self, 0);
      return;
    }

  status = adw_status_page_new ();
  gtk_widget_add_css_class (status, "compact");
  dba_status_page_set (
      ADW_STATUS_PAGE (status), "dba-structure-symbolic", _ ("No Table to Describe"),
      error ? error->message : _ ("The statement names none of this database’s tables"));
  adw_bin_set_child (self->content, status);
}

static void
dba_query_structure_finalize (GObject *object)
{
  DbaQueryStructure *self = DBA_QUERY_STRUCTURE (object);

  g_clear_object (&self->guard);
  g_clear_pointer (&self->catalog, dba_catalog_unref);
  g_ptr_array_unref (self->tables);

  G_OBJECT_CLASS (dba_query_structure_parent_class)->finalize (object);
}

static void
dba_query_structure_class_init (DbaQueryStructureClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_query_structure_finalize;
}

static void
dba_query_structure_init (DbaQueryStructure *self)
{
  self->tables = g_ptr_array_new ();
  self->content = g_object_new (ADW_TYPE_BIN, "vexpand", TRUE, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->content));
}

GtkWidget *
dba_query_structure_new (DbaGuard *guard, const char *sql)
{
  DbaQueryStructure *self =
      g_object_new (DBA_TYPE_QUERY_STRUCTURE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->guard = g_object_ref (guard);
  dba_task_run (self, find_worker, g_strdup (sql), g_free, NULL, found_cb, NULL);

  return GTK_WIDGET (self);
}
