#include "ui/operations/dba-import-columns.h"

#include "ui/common/dba-menus.h"

#include <glib/gi18n.h>

struct _DbaImportColumns
{
  AdwBin parent_instance;

  GtkStringList *names;
  GMenu *menu;
  GPtrArray *bound; /* of GtkListItem */
  DbaCsv *csv;      /* whose names those are */
  GArray *types;
  gboolean is_fixed; /* by a table that exists */
};

G_DEFINE_FINAL_TYPE (DbaImportColumns, dba_import_columns, ADW_TYPE_BIN)

static guint type_chosen_signal;

static void
chosen_cb (GSimpleAction *action, GVariant *type, GtkListItem *item)
{
  GtkWidget *self =
      gtk_widget_get_ancestor (gtk_list_item_get_child (item), DBA_TYPE_IMPORT_COLUMNS);

  g_signal_emit (self, type_chosen_signal, 0, gtk_list_item_get_position (item),
                 g_variant_get_uint32 (type));
}

static void
setup_cb (DbaImportColumns *self, GtkListItem *item)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GSimpleAction) action =
      g_simple_action_new_stateful ("type", G_VARIANT_TYPE_UINT32, g_variant_new_uint32 (0));
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *button = gtk_menu_button_new ();

  gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE,
                                               "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (GTK_BOX (row), button);
  gtk_menu_button_set_has_frame (GTK_MENU_BUTTON (button), FALSE);
  dba_menu_button_defer_model (GTK_MENU_BUTTON (button), G_MENU_MODEL (self->menu));

  g_signal_connect_object (action, "activate", G_CALLBACK (chosen_cb), item, 0);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (action));
  gtk_widget_insert_action_group (row, "column", G_ACTION_GROUP (actions));
  g_object_set_data (G_OBJECT (row), "action", action);
  gtk_list_item_set_activatable (item, FALSE);
  gtk_list_item_set_child (item, row);
}

static void
update_row (DbaImportColumns *self, GtkListItem *item)
{
  GtkWidget *row = gtk_list_item_get_child (item);
  GtkWidget *button = gtk_widget_get_last_child (row);
  const char *name = gtk_string_object_get_string (gtk_list_item_get_item (item));
  DbaValueType type = g_array_index (self->types, DbaValueType, gtk_list_item_get_position (item));
  g_autofree char *purpose = g_strdup_printf (_ ("Type of %s"), name);

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (row)), name);
  gtk_menu_button_set_label (GTK_MENU_BUTTON (button), type != DBA_CSV_SKIP
                                                           ? dba_value_type_get_title (type)
                                                           : _ ("Computed"));
  gtk_widget_set_sensitive (button, !self->is_fixed);
  gtk_widget_set_tooltip_text (button, purpose);
  g_simple_action_set_state (g_object_get_data (G_OBJECT (row), "action"),
                             g_variant_new_uint32 (type));
}

static void
bind_cb (DbaImportColumns *self, GtkListItem *item)
{
  g_ptr_array_add (self->bound, item);
  update_row (self, item);
}

static void
unbind_cb (DbaImportColumns *self, GtkListItem *item)
{
  g_ptr_array_remove_fast (self->bound, item);
}

static void
fill_menu (DbaImportColumns *self, const DbaImporter *importer)
{
  for (DbaValueType type = 0; type < DBA_N_VALUE_TYPES; type++)
    if (importer->type_names[type] != NULL)
      dba_menu_add_item (self->menu, dba_value_type_get_title (type), "column.type",
                         g_variant_new_uint32 (type));
}

void
dba_import_columns_show (DbaImportColumns *self, const DbaImport *import)
{
  g_autofree const char **names = NULL;

  if (import == NULL || import->csv != self->csv)
    {
      gtk_string_list_splice (self->names, 0, g_list_model_get_n_items (G_LIST_MODEL (self->names)),
                              NULL);
      g_clear_pointer (&self->csv, dba_csv_unref);
    }
  if (import == NULL)
    return;

  if (g_menu_model_get_n_items (G_MENU_MODEL (self->menu)) == 0)
    fill_menu (self, dba_connection_get_engine (import->connection)->importer);
  g_array_append_vals (g_array_set_size (self->types, 0), import->types->data, import->types->len);
  self->is_fixed = import->table != NULL;
  for (guint i = 0; i < self->bound->len; i++)
    update_row (self, self->bound->pdata[i]);
  if (self->csv != NULL)
    return;

  self->csv = dba_csv_ref (import->csv);
  names = g_new0 (const char *, self->csv->n_columns + 1);
  for (guint i = 0; i < self->csv->n_columns; i++)
    names[i] = self->csv->columns[i].name;
  gtk_string_list_splice (self->names, 0, 0, names);
}

static void
dba_import_columns_finalize (GObject *object)
{
  DbaImportColumns *self = DBA_IMPORT_COLUMNS (object);

  g_clear_pointer (&self->csv, dba_csv_unref);
  g_object_unref (self->menu);
  g_ptr_array_unref (self->bound);
  g_array_unref (self->types);

  G_OBJECT_CLASS (dba_import_columns_parent_class)->finalize (object);
}

static void
dba_import_columns_class_init (DbaImportColumnsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_import_columns_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "importcolumns");
  type_chosen_signal = g_signal_new ("type-chosen", DBA_TYPE_IMPORT_COLUMNS, G_SIGNAL_RUN_LAST, 0,
                                     NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_UINT);
}

static void
dba_import_columns_init (DbaImportColumns *self)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkWidget *list = NULL;

  self->names = gtk_string_list_new (NULL);
  self->menu = g_menu_new ();
  self->bound = g_ptr_array_new ();
  self->types = g_array_new (FALSE, FALSE, sizeof (DbaValueType));
  g_signal_connect_object (factory, "setup", G_CALLBACK (setup_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (factory, "bind", G_CALLBACK (bind_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (factory, "unbind", G_CALLBACK (unbind_cb), self, G_CONNECT_SWAPPED);

  list = gtk_list_view_new (GTK_SELECTION_MODEL (gtk_no_selection_new (G_LIST_MODEL (self->names))),
                            factory);
  gtk_list_view_set_show_separators (GTK_LIST_VIEW (list), TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Columns"), -1);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_valign (GTK_WIDGET (self), GTK_ALIGN_START);
  gtk_widget_add_css_class (GTK_WIDGET (self), "card");
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                   "propagate-natural-height", TRUE, "child", list, NULL));
}
