#include "ui/operations/dba-operations.h"

#include "app/dba-core-reach.h"
#include "engines/dba-discovery.h"
#include "ui/common/dba-job.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/connect/dba-connect-dialog.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (DbaDiscoveryDialog, dba_discovery_dialog, DBA, DISCOVERY_DIALOG, AdwWindow)

struct _DbaDiscoveryDialog
{
  AdwWindow parent_instance;

  GtkStack *stack;
  GtkWidget *empty;
  GtkWidget *page;
  AdwPreferencesGroup *servers;
  AdwPreferencesGroup *files;

  DbaCore *core;
  DbaJob *job;
};

G_DEFINE_FINAL_TYPE (DbaDiscoveryDialog, dba_discovery_dialog, ADW_TYPE_WINDOW)

typedef struct
{
  char *folder;
  DbaDiscovery *found;
} Search;

static void
search_free (gpointer data)
{
  Search *self = data;

  g_clear_pointer (&self->found, dba_discovery_free);
  g_free (self->folder);
  g_free (self);
}

static gboolean
search_run (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Search *self = data;

  return (self->found = dba_discovery_new (self->folder, cancellable, error)) != NULL;
}

/* A server still needs a user and a database, so it goes to the connection form. */
static void
open_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autoptr (DbaCore) core = g_object_ref (DBA_DISCOVERY_DIALOG (widget)->core);
  g_autoptr (DbaProfile) profile = dba_profile_new (NULL, g_variant_get_string (parameter, NULL));
  GtkWidget *parent = GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (widget)));

  if (g_str_equal (action, "discovery.open"))
    gtk_widget_activate_action (parent, "win.open-database", "s", profile->url);
  else
    dba_connect_dialog_present (parent, core, profile, FALSE);
  gtk_window_destroy (GTK_WINDOW (widget));
}

static void
add_row (AdwPreferencesGroup *group, const DbaAddress *address, const char *title,
         const char *subtitle)
{
  gboolean is_file = address->engine->is_file;
  g_autofree char *url = dba_address_to_url (address);
  GtkWidget *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "icon-name",
                    is_file ? "dba-database-symbolic" : "network-server-symbolic", "activatable",
                    TRUE, "action-target", g_variant_new_string (url), "action-name",
                    is_file ? "discovery.open" : "discovery.connect", NULL);

  dba_action_row_set_text (row, title, subtitle);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                             gtk_image_new_from_icon_name ("go-next-symbolic"));
  adw_preferences_group_add (group, row);
}

static void
add_server (DbaDiscoveryDialog *self, const DbaAddress *address)
{
  g_autofree char *host = g_filename_display_name (address->host);
  g_autofree char *place = dba_address_is_socket (address)
                               ? g_strdup_printf (_ ("Socket: %s"), host)
                               : g_strdup_printf (_ ("Port %u"), address->port);

  add_row (self->servers, address, address->engine->title, place);
}

static void
add_file (DbaDiscoveryDialog *self, const DbaAddress *address, const char *folder)
{
  g_autofree char *name = g_filename_display_name (address->database + strlen (folder));

  add_row (self->files, address, name + (*name == '/'), address->engine->title);
}

static void
search_done (gpointer widget, gpointer data)
{
  DbaDiscoveryDialog *self = widget;
  Search *search = data;
  DbaDiscovery *found = search->found;
  g_autofree char *folder = g_filename_display_name (search->folder);
  g_autofree char *where = g_markup_printf_escaped (
      found->is_cut ? _ ("In %s, which is too large to look all through") : _ ("In %s"), folder);
  g_autofree char *nowhere = g_markup_printf_escaped (
      _ ("No server is listening in a usual place, and no database file was seen in %s"), folder);

  for (guint i = 0; i < found->servers->len; i++)
    add_server (self, found->servers->pdata[i]);
  for (guint i = 0; i < found->files->len; i++)
    add_file (self, found->files->pdata[i], search->folder);

  adw_preferences_group_set_description (self->files, where);
  adw_status_page_set_description (ADW_STATUS_PAGE (self->empty), nowhere);
  gtk_widget_set_visible (GTK_WIDGET (self->servers), found->servers->len > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->files), found->files->len > 0);
  gtk_stack_set_visible_child (
      self->stack, found->servers->len + found->files->len > 0 ? self->page : self->empty);
}

static void
search_failed (gpointer widget)
{
  gtk_window_destroy (widget);
}

static void
dba_discovery_dialog_dispose (GObject *object)
{
  dba_job_abandon (&DBA_DISCOVERY_DIALOG (object)->job);
  g_clear_object (&DBA_DISCOVERY_DIALOG (object)->core);

  G_OBJECT_CLASS (dba_discovery_dialog_parent_class)->dispose (object);
}

static void
dba_discovery_dialog_class_init (DbaDiscoveryDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_discovery_dialog_dispose;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/dbagent/App/ui/operations/dba-discovery-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaDiscoveryDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaDiscoveryDialog, empty);
  gtk_widget_class_bind_template_child (widget_class, DbaDiscoveryDialog, page);
  gtk_widget_class_bind_template_child (widget_class, DbaDiscoveryDialog, servers);
  gtk_widget_class_bind_template_child (widget_class, DbaDiscoveryDialog, files);
  gtk_widget_class_install_action (widget_class, "discovery.open", "s", open_cb);
  gtk_widget_class_install_action (widget_class, "discovery.connect", "s", open_cb);
}

static void
dba_discovery_dialog_init (DbaDiscoveryDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
dba_discovery_dialog_present (GtkWidget *parent, DbaCore *core)
{
  static const DbaJobType type = { search_run, search_done, search_failed, search_free };
  DbaDiscoveryDialog *self = g_object_new (dba_discovery_dialog_get_type (), NULL);
  Search *search = g_new0 (Search, 1);

  self->core = g_object_ref (core);
  search->folder = dba_core_dup_work_folder (core);
  dba_ui_present (parent, GTK_WINDOW (self));
  dba_job_start (&self->job, &type, self, search);
}
