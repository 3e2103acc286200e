#include "ui/workspace/dba-query-page-private.h"

#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

#define FILE_EDITOR_HEIGHT 400

G_DEFINE_FINAL_TYPE (DbaQueryPage, dba_query_page, ADW_TYPE_BIN)

enum
{
  PROP_TITLE = 1,
  PROP_BUSY,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];
static guint changed_signal;

static void
emit_changed (DbaQueryPage *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static char *
dup_name (DbaQueryPage *self)
{
  if (self->label != NULL && dba_sql_document_get_file (self->document) == NULL)
    return g_strdup (self->label);

  return dba_sql_document_dup_title (self->document);
}

static char *
dup_title (DbaQueryPage *self)
{
  g_autofree char *name = dup_name (self);
  gboolean unsaved = dba_sql_document_get_file (self->document) != NULL
                     && !dba_sql_document_is_loading (self->document)
                     && gtk_text_buffer_get_modified (GTK_TEXT_BUFFER (self->document));

  return g_strconcat (unsaved ? "• " : "", name, NULL);
}

static void
document_changed_cb (DbaQueryPage *self)
{
  self->is_agents = FALSE;
  gtk_text_view_set_editable (GTK_TEXT_VIEW (self->view),
                              !dba_sql_document_is_loading (self->document));
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_TITLE]);
}

static void
parsed_cb (DbaQueryPage *self, DbaScript *script)
{
  g_auto (GStrv) names = dba_script_list_parameters (script, 0, script->n_statements);

  dba_parameter_bar_set_names (self->parameters, (const char *const *) names);
}

static void
overwrite_cb (GtkWidget *widget, gpointer unused)
{
  dba_sql_document_save (DBA_QUERY_PAGE (widget)->document, TRUE);
}

static void
document_failed_cb (DbaQueryPage *self, const GError *error)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
    dba_ui_confirm (GTK_WIDGET (self), _ ("Overwrite the Changed File?"),
                    _ ("Another program has changed this file since it was opened here. To keep "
                       "both versions, use Save As."),
                    _ ("_Overwrite"), overwrite_cb, NULL, NULL);
  else
    dba_ui_report (GTK_WIDGET (self), error);
}

static void
target_chosen_cb (GtkWidget *widget, GFile *file)
{
  dba_sql_document_save_as (DBA_QUERY_PAGE (widget)->document, file);
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaQueryPage *self = DBA_QUERY_PAGE (widget);
  gboolean has_file = dba_sql_document_get_file (self->document) != NULL;
  g_autofree char *name =
      has_file ? dup_name (self) : g_strconcat (self->label ?: _ ("query"), ".sql", NULL);

  if (has_file && g_str_equal (action, "query.save"))
    dba_sql_document_save (self->document, FALSE);
  else
    dba_ui_choose_save_file (widget, _ ("Save SQL File"), name, target_chosen_cb);
}

static void
find_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaQueryPage *self = DBA_QUERY_PAGE (widget);

  if (self->find_bar == NULL)
    {
      self->find_bar = DBA_FIND_BAR (dba_find_bar_new (GTK_SOURCE_VIEW (self->view)));
      gtk_box_prepend (self->editor_box, GTK_WIDGET (self->find_bar));
    }
  dba_find_bar_present (self->find_bar);
}

static void
format_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_activate_action (GTK_WIDGET (DBA_QUERY_PAGE (widget)->view), "sql.format", NULL);
}

static gboolean
dba_query_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (DBA_QUERY_PAGE (widget)->view));
}

static void
dba_query_page_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  DbaQueryPage *self = DBA_QUERY_PAGE (object);

  if (id == PROP_TITLE)
    g_value_take_string (value, dup_title (self));
  else
    g_value_set_boolean (value, dba_query_page_is_busy (self));
}

static void
dba_query_page_finalize (GObject *object)
{
  DbaQueryPage *self = DBA_QUERY_PAGE (object);

  g_clear_object (&self->core);
  g_clear_object (&self->guard);
  g_free (self->label);

  G_OBJECT_CLASS (dba_query_page_parent_class)->finalize (object);
}

static void
dba_query_page_class_init (DbaQueryPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = dba_query_page_get_property;
  object_class->finalize = dba_query_page_finalize;
  widget_class->grab_focus = dba_query_page_grab_focus;

  properties[PROP_TITLE] = g_param_spec_string ("title", NULL, NULL, "", G_PARAM_READABLE);
  properties[PROP_BUSY] = g_param_spec_boolean ("busy", NULL, NULL, FALSE, G_PARAM_READABLE);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  changed_signal = g_signal_new ("changed", DBA_TYPE_QUERY_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);

  gtk_widget_class_install_action (widget_class, "query.save", NULL, save_cb);
  gtk_widget_class_install_action (widget_class, "query.save-as", NULL, save_cb);
  gtk_widget_class_install_action (widget_class, "query.find", NULL, find_cb);
  gtk_widget_class_install_action (widget_class, "query.format", NULL, format_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "query.find",
                                       NULL);

  gtk_source_init ();
  g_type_ensure (DBA_TYPE_OUTPUT_VIEW);
  g_type_ensure (DBA_TYPE_PARAMETER_BAR);
  g_type_ensure (DBA_TYPE_SQL_DOCUMENT);
  g_type_ensure (DBA_TYPE_SQL_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/workspace/dba-query-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaQueryPage, paned);
  gtk_widget_class_bind_template_child (widget_class, DbaQueryPage, editor_box);
  gtk_widget_class_bind_template_child (widget_class, DbaQueryPage, view);
  gtk_widget_class_bind_template_child (widget_class, DbaQueryPage, document);
  gtk_widget_class_bind_template_child (widget_class, DbaQueryPage, parameters);
  gtk_widget_class_bind_template_child (widget_class, DbaQueryPage, run_stack);
  gtk_widget_class_bind_template_child (widget_class, DbaQueryPage, run_button);
  gtk_widget_class_bind_template_child (widget_class, DbaQueryPage, stop_button);
  gtk_widget_class_bind_template_child (widget_class, DbaQueryPage, transaction_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaQueryPage, output);
  gtk_widget_class_bind_template_callback (widget_class, emit_changed);
  gtk_widget_class_bind_template_callback (widget_class, parsed_cb);
  dba_query_page_class_init_run (widget_class);
}

static void
dba_query_page_init (DbaQueryPage *self)
{
  const char *changes[] = { "changed", "modified-changed", "file-changed" };

  gtk_widget_init_template (GTK_WIDGET (self));
  dba_query_page_init_run (self);

  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      g_signal_connect_object (self->document, changes[i], G_CALLBACK (document_changed_cb), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (self->document, changes[i], G_CALLBACK (emit_changed), self,
                               G_CONNECT_SWAPPED);
    }
  g_signal_connect_object (self->document, "failed", G_CALLBACK (document_failed_cb), self,
                           G_CONNECT_SWAPPED);
}

GtkWidget *
dba_query_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state)
{
  DbaQueryPage *self = g_object_new (DBA_TYPE_QUERY_PAGE, NULL);
  int height = dba_json_get_string (state, "file") ? FILE_EDITOR_HEIGHT : DEFAULT_EDITOR_HEIGHT;
  gboolean has_plans =
      guard != NULL
      && dba_connection_get_engine (dba_guard_get_connection (guard))->planner != NULL;

  self->core = g_object_ref (core);
  self->label = g_strdup (dba_json_get_string (state, "label"));
  g_set_object (&self->guard, guard);

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "query.plan", has_plans);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "query.analyze", has_plans);
  dba_sql_view_set_database (self->view, guard);
  dba_parameter_bar_restore (self->parameters, state);
  dba_sql_document_restore (self->document, state);
  document_changed_cb (self);
  self->is_agents = dba_json_get_boolean (state, "agent", FALSE);
  gtk_paned_set_position (self->paned, dba_json_get_int (state, "editor_height", height));

  return GTK_WIDGET (self);
}

void
dba_query_page_save_state (DbaQueryPage *self, JsonObject *state)
{
  dba_sql_document_save_state (self->document, state);
  dba_parameter_bar_save_state (self->parameters, state);
  dba_json_set_string (state, "label", self->label);
  json_object_set_boolean_member (state, "agent", self->is_agents);
  json_object_set_int_member (state, "editor_height", gtk_paned_get_position (self->paned));
}
