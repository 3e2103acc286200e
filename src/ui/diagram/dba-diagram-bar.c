#include "ui/diagram/dba-diagram-bar.h"

#include "ui/common/dba-widgets.h"
#include "ui/schema/dba-schema-words.h"

#include <glib/gi18n.h>

struct _DbaDiagramBar
{
  AdwBin parent_instance;

  GtkDropDown *schemas;
  GtkLabel *label;

  gboolean is_filling;
};

G_DEFINE_FINAL_TYPE (DbaDiagramBar, dba_diagram_bar, ADW_TYPE_BIN)

static guint chosen_signal;

static void
selected_cb (DbaDiagramBar *self)
{
  if (!self->is_filling)
    g_signal_emit (self, chosen_signal, 0);
}

static void
dba_diagram_bar_class_init (DbaDiagramBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  chosen_signal = g_signal_new ("chosen", DBA_TYPE_DIAGRAM_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/diagram/dba-diagram-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaDiagramBar, schemas);
  gtk_widget_class_bind_template_child (widget_class, DbaDiagramBar, label);
  gtk_widget_class_bind_template_callback (widget_class, selected_cb);
}

static void
dba_diagram_bar_init (DbaDiagramBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  dba_drop_down_ellipsize (self->schemas, 10, 24);
}

void
dba_diagram_bar_set_catalog (DbaDiagramBar *self, DbaCatalog *catalog)
{
  g_autoptr (GtkStringList) names =
      gtk_string_list_new ((const char *[]){ _ ("All Schemas"), NULL });
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  guint selected = 0;

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];

      if (dba_table_is_view (table) || !g_hash_table_add (seen, (gpointer) table->schema))
        continue;

      gtk_string_list_append (names, table->schema);
      if (g_strcmp0 (table->schema, dba_diagram_bar_get_schema (self)) == 0)
        selected = g_hash_table_size (seen);
    }

  self->is_filling = TRUE;
  gtk_drop_down_set_model (self->schemas, G_LIST_MODEL (names));
  gtk_drop_down_set_selected (self->schemas, selected);
  self->is_filling = FALSE;
}

const char *
dba_diagram_bar_get_schema (DbaDiagramBar *self)
{
  GtkStringObject *item = gtk_drop_down_get_selected_item (self->schemas);

  return item != NULL && gtk_drop_down_get_selected (self->schemas) > 0
             ? gtk_string_object_get_string (item)
             : NULL;
}

static char *
describe (const DbaScene *scene)
{
  guint n_tables = scene->diagram->boxes->len, n_keys = scene->diagram->edges->len;
  const DbaBox *box = scene->selected >= 0 ? DBA_BOX (scene->diagram, scene->selected) : NULL;
  GString *text = g_string_new (NULL);

  if (box != NULL)
    g_string_printf (text, "%s%s%s", box->title, box->table->comment != NULL ? " · " : "",
                     box->table->comment ?: "");
  else
    {
      g_string_printf (text, ngettext ("%'u table", "%'u tables", n_tables), n_tables);
      g_string_append_printf (g_string_append (text, " · "),
                              ngettext ("%'u foreign key", "%'u foreign keys", n_keys), n_keys);
    }

  return g_strdelimit (g_string_free (text, FALSE), "\r\n", ' ');
}

void
dba_diagram_bar_describe (DbaDiagramBar *self, const DbaScene *scene)
{
  guint n_choices = g_list_model_get_n_items (gtk_drop_down_get_model (self->schemas));
  g_autofree char *text = describe (scene);

  gtk_label_set_text (self->label, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->label), text);
  gtk_widget_set_visible (GTK_WIDGET (self->schemas), n_choices > 2 && scene->diagram->focus < 0);
}
