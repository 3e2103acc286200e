#include "ui/preferences/dba-mcp-row.h"

#include "app/dba-core-mcp.h"
#include "app/dba-text.h"
#include "base/dba-task.h"
#include "ui/common/dba-cancel.h"
#include "ui/preferences/dba-setting-queue.h"

#include <glib/gi18n.h>

#define MAX_STATUS_CHARS 300

struct _DbaMcpRow
{
  AdwActionRow parent_instance;

  GtkImage *icon;
  GtkWidget *spinner;
  GtkButton *test_button;
  GtkSwitch *toggle;

  DbaCore *core;
  DbaMcpEntry *entry;
  GCancellable *testing; /* or NULL */
  char *status;          /* from the last test, or NULL */
  gboolean passed;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (DbaMcpRow, dba_mcp_row, ADW_TYPE_ACTION_ROW)

static void
show (DbaMcpRow *self)
{
  g_autofree char *failure = dba_core_dup_mcp_failure (self->core, self->entry->name);
  const char *cause = self->entry->problem ?: self->status ?: failure;
  g_autofree char *status = dba_text_shorten (cause ?: "", MAX_STATUS_CHARS);
  g_autofree char *markup = g_markup_printf_escaped (
      "<tt>%s</tt>%s%s", self->entry->shown, *status && *self->entry->shown ? "\n" : "", status);
  const char *look = cause == NULL ? "dim-label" : self->passed ? "success" : "warning";

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self), markup);
  gtk_image_set_from_icon_name (self->icon, cause == NULL  ? "application-x-addon-symbolic"
                                            : self->passed ? "emblem-ok-symbolic"
                                                           : "dialog-warning-symbolic");
  gtk_widget_set_css_classes (GTK_WIDGET (self->icon), (const char *[]){ look, NULL });
  gtk_widget_set_visible (self->spinner, self->testing != NULL);
  gtk_button_set_label (self->test_button, self->testing != NULL ? _ ("Stop") : _ ("Test"));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "server.test", self->entry->problem == NULL);
}

static char *
describe_tools (const DbaMcpHub *hub)
{
  guint n = hub->tools->len;
  GString *text = g_string_new (NULL);

  g_string_printf (text, ngettext ("It works, and has %u tool", "It works, and has %u tools", n),
                   n);
  for (guint i = 0; i < n; i++)
    {
      const DbaMcpTool *tool = hub->tools->pdata[i];

      g_string_append (text, i > 0 ? ", " : ": ");
      dba_json_span_append_text (dba_json_span_get (tool->listed, "name"), text);
    }

  return g_string_free (text, FALSE);
}

/* The hub stays on this thread, as freeing it waits for the server to stop. */
static void
test_worker (GTask *task, gpointer core, gpointer name, GCancellable *cancellable)
{
  GError *error = NULL;
  g_autoptr (DbaMcpHub) hub = dba_core_test_mcp_server (core, name, NULL, cancellable, &error);

  dba_task_return (task, hub != NULL ? describe_tools (hub) : NULL, g_free, error);
}

static void
tested_cb (GObject *core, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *tools = g_task_propagate_pointer (G_TASK (result), &error);
  DbaMcpRow *self = data;

  if (dba_was_cancelled (result))
    return;

  g_clear_object (&self->testing);
  self->passed = error == NULL;
  self->status = g_strdup (error != NULL ? error->message : tools);
  show (self);
}

static void
stop_test (DbaMcpRow *self)
{
  dba_cancel_and_clear (&self->testing);
  g_clear_pointer (&self->status, g_free);
  self->passed = FALSE;
}

static void
test_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  DbaMcpRow *self = DBA_MCP_ROW (widget);
  gboolean was_testing = self->testing != NULL;

  stop_test (self);
  if (!was_testing)
    {
      self->testing = g_cancellable_new ();
      dba_task_run (self->core, test_worker, g_strdup (self->entry->name), g_free, self->testing,
                    tested_cb, self);
    }
  show (self);
}

/* The list comes from the switches, which are ahead of the settings while a save is under way. */
static void
toggled_cb (DbaMcpRow *self)
{
  g_autoptr (GString) names = g_string_new (NULL);

  if (self->updating)
    return;

  for (GtkWidget *child = gtk_widget_get_first_child (gtk_widget_get_parent (GTK_WIDGET (self)));
       child != NULL; child = gtk_widget_get_next_sibling (child))
    {
      DbaMcpRow *row = DBA_IS_MCP_ROW (child) ? DBA_MCP_ROW (child) : NULL;

      if (row != NULL && !gtk_switch_get_active (row->toggle) && !row->entry->disabled_in_file)
        g_string_append_printf (names, "%s%s", names->len > 0 ? "," : "", row->entry->name);
    }

  dba_setting_queue_save (GTK_WIDGET (self), dba_core_get_settings (self->core), "mcp.disabled",
                          names->len > 0 ? names->str : NULL);
}

static void
take_entry (DbaMcpRow *self, DbaMcpEntry *entry)
{
  g_autoptr (DbaMcpEntry) before = self->entry;

  self->entry = dba_mcp_entry_ref (entry);
  self->updating = TRUE;
  if (before == NULL || !dba_setting_queue_is_busy ())
    gtk_switch_set_active (self->toggle, !entry->disabled);
  self->updating = FALSE;

  gtk_widget_set_sensitive (GTK_WIDGET (self->toggle), !entry->disabled_in_file);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->toggle),
                               entry->disabled_in_file ? _ ("Disabled in the file") : NULL);
  show (self);
}

gboolean
dba_mcp_row_update (DbaMcpRow *self, DbaMcpEntry *entry)
{
  if (!dba_mcp_entry_equal (self->entry, entry))
    return FALSE;

  take_entry (self, entry);
  return TRUE;
}

static void
dba_mcp_row_dispose (GObject *object)
{
  DbaMcpRow *self = DBA_MCP_ROW (object);

  stop_test (self);
  g_clear_object (&self->core);
  g_clear_pointer (&self->entry, dba_mcp_entry_unref);

  G_OBJECT_CLASS (dba_mcp_row_parent_class)->dispose (object);
}

static void
dba_mcp_row_class_init (DbaMcpRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_mcp_row_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/preferences/dba-mcp-row.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaMcpRow, icon);
  gtk_widget_class_bind_template_child (widget_class, DbaMcpRow, spinner);
  gtk_widget_class_bind_template_child (widget_class, DbaMcpRow, test_button);
  gtk_widget_class_bind_template_child (widget_class, DbaMcpRow, toggle);
  gtk_widget_class_bind_template_callback (widget_class, toggled_cb);
  gtk_widget_class_install_action (widget_class, "server.test", NULL, test_cb);
}

static void
dba_mcp_row_init (DbaMcpRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
dba_mcp_row_new (DbaCore *core, DbaMcpEntry *entry)
{
  g_autofree char *title = g_markup_escape_text (entry->name, -1);
  DbaMcpRow *self = g_object_new (DBA_TYPE_MCP_ROW, "title", title, NULL);

  self->core = g_object_ref (core);
  take_entry (self, entry);
  return GTK_WIDGET (self);
}
