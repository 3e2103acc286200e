#include "ui/grid/dba-filter-editor.h"

#include "table/dba-moment.h"
#include "ui/common/dba-widgets.h"

struct _DbaFilterEditor
{
  AdwBin parent_instance;

  GtkDropDown *column;
  GtkDropDown *test;
  GtkWidget *value;
  GtkLabel *problem;

  GArray *kinds;          /* of DbaKind, by column */
  gconstpointer replaced; /* only ever handed back */
};

G_DEFINE_FINAL_TYPE (DbaFilterEditor, dba_filter_editor, ADW_TYPE_BIN)

static void
show_problem (DbaFilterEditor *self, const GError *error)
{
  dba_label_show_text (self->problem, error != NULL ? error->message : NULL);

  dba_widget_set_class (self->value, "error", error != NULL);
}

static void
changed_cb (DbaFilterEditor *self)
{
  gtk_widget_set_sensitive (self->value,
                            dba_test_takes_value (gtk_drop_down_get_selected (self->test)));
  show_problem (self, NULL);
}

static void
apply_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaFilterEditor *self = DBA_FILTER_EDITOR (widget);
  guint column = gtk_drop_down_get_selected (self->column);
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaFilter) filter = NULL;

  if (column >= self->kinds->len)
    return;

  filter = dba_filter_new (column, gtk_drop_down_get_selected (self->test),
                           gtk_editable_get_text (GTK_EDITABLE (self->value)));
  if (dba_filter_check (filter, g_array_index (self->kinds, DbaKind, column), &error))
    g_signal_emit_by_name (self, "done", filter, self->replaced);
  else
    show_problem (self, error);
}

static void
value_activated_cb (GtkWidget *widget)
{
  gtk_widget_activate_action (widget, "filter.apply", NULL);
}

static void
cancel_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_signal_emit_by_name (widget, "done", NULL, NULL);
}

static gboolean
dba_filter_editor_grab_focus (GtkWidget *widget)
{
  DbaFilterEditor *self = DBA_FILTER_EDITOR (widget);

  return gtk_widget_grab_focus (self->value) || gtk_widget_grab_focus (GTK_WIDGET (self->test));
}

static void
dba_filter_editor_finalize (GObject *object)
{
  g_array_unref (DBA_FILTER_EDITOR (object)->kinds);

  G_OBJECT_CLASS (dba_filter_editor_parent_class)->finalize (object);
}

static void
dba_filter_editor_class_init (DbaFilterEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_filter_editor_finalize;
  widget_class->grab_focus = dba_filter_editor_grab_focus;
  g_signal_new ("done", DBA_TYPE_FILTER_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                2, G_TYPE_POINTER, G_TYPE_POINTER);

  gtk_widget_class_install_action (widget_class, "filter.apply", NULL, apply_cb);
  gtk_widget_class_install_action (widget_class, "filter.cancel", NULL, cancel_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "filter.cancel", NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/grid/dba-filter-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaFilterEditor, column);
  gtk_widget_class_bind_template_child (widget_class, DbaFilterEditor, test);
  gtk_widget_class_bind_template_child (widget_class, DbaFilterEditor, value);
  gtk_widget_class_bind_template_child (widget_class, DbaFilterEditor, problem);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, value_activated_cb);
}

static void
dba_filter_editor_init (DbaFilterEditor *self)
{
  g_autoptr (GtkStringList) tests = gtk_string_list_new (NULL);

  self->kinds = g_array_new (FALSE, FALSE, sizeof (DbaKind));
  gtk_widget_init_template (GTK_WIDGET (self));
  dba_drop_down_ellipsize (self->column, -1, 30);
  dba_drop_down_ellipsize (self->test, -1, 30);

  for (DbaTest test = 0; test < DBA_N_TESTS; test++)
    gtk_string_list_append (tests, dba_test_get_label (test));
  gtk_drop_down_set_model (self->test, G_LIST_MODEL (tests));
}

/* A column is of the kind that the engine gives it only if the row at the cursor agrees: SQLite
 * keeps anything anywhere. */
static void
list_columns (DbaFilterEditor *self, DbaGrid *grid)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  g_autoptr (GString) name = g_string_new (NULL);
  DbaResult *result = dba_grid_get_result (grid);
  const DbaCell *row = dba_grid_get_cells (grid);

  for (guint i = 0; i < dba_result_get_n_columns (result); i++)
    {
      const DbaColumn *column = &dba_result_get_columns (result)[i];
      DbaKind kind = row != NULL && row[i].kind != DBA_KIND_NULL ? row[i].kind : column->kind;
      DbaMoment moment;

      /* Such as an interval. */
      if (kind == DBA_KIND_TIME && row != NULL && row[i].kind == kind
          && !dba_moment_parse (&moment, row[i].text, row[i].length))
        kind = DBA_KIND_TEXT;

      dba_grid_word_name (column->name, name);
      gtk_string_list_append (names, name->str);
      g_array_append_val (self->kinds, kind);
    }

  gtk_drop_down_set_model (self->column, G_LIST_MODEL (names));
}

DbaFilterEditor *
dba_filter_editor_new (DbaGrid *grid, const DbaFilter *filter)
{
  DbaFilterEditor *self = g_object_new (DBA_TYPE_FILTER_EDITOR, NULL);
  guint column = filter != NULL ? dba_filter_get_column (filter) : dba_grid_get_column (grid);
  g_autofree char *value =
      g_utf8_make_valid (filter != NULL ? dba_filter_get_value (filter) : "", -1);
  DbaKind kind = DBA_KIND_NULL;

  list_columns (self, grid);
  kind = g_array_index (self->kinds, DbaKind, column);

  self->replaced = filter;
  gtk_drop_down_set_selected (self->column, column);
  gtk_drop_down_set_selected (self->test, filter != NULL ? dba_filter_get_test (filter)
                                          : kind == DBA_KIND_NUMBER || kind == DBA_KIND_BOOLEAN
                                              ? DBA_TEST_EQUAL
                                              : DBA_TEST_CONTAINS);
  gtk_editable_set_text (GTK_EDITABLE (self->value), value);

  return self;
}
