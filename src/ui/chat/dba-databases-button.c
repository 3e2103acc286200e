#include "ui/chat/dba-databases-button.h"

#include "app/dba-core-search.h"
#include "base/dba-task.h"
#include "engines/dba-engines.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

struct _DbaDatabasesButton
{
  AdwBin parent_instance;

  GtkImage *icon;
  GtkLabel *label;
  GtkPopover *popover;
  GtkScrolledWindow *scroller;
  GtkWidget *rows; /* made afresh whenever the popover shows */

  DbaCore *core;
  DbaGuard *guard;   /* or NULL */
  GPtrArray *others; /* of ids; ends in NULL */
};

G_DEFINE_FINAL_TYPE (DbaDatabasesButton, dba_databases_button, ADW_TYPE_BIN)

static guint changed_signal;

/* What its guard will be called. */
static char *
dup_name (const char *id)
{
  g_autoptr (DbaAddress) address =
      dba_engines_is_url (id) ? dba_engines_parse_url (id, NULL) : NULL;

  return address != NULL ? dba_address_dup_title (address) : g_utf8_make_valid (id, -1);
}

static gboolean
is_own (DbaDatabasesButton *self, const char *id)
{
  return self->guard != NULL && g_str_equal (dba_core_get_database_id (self->guard), id);
}

static void
update (DbaDatabasesButton *self)
{
  guint n = self->others->len + 1;
  g_autofree char *count = g_strdup_printf (ngettext ("%u database", "%u databases", n), n);

  gtk_label_set_text (self->label, n > 1 ? count : _ ("Add database"));
  gtk_image_set_from_icon_name (self->icon, n > 1 ? "dba-database-symbolic" : "list-add-symbolic");
  gtk_widget_set_visible (GTK_WIDGET (self), self->guard != NULL);
}

static void
include (DbaDatabasesButton *self, const char *id, gboolean included)
{
  guint index = 0;

  if (g_ptr_array_find_with_equal_func (self->others, id, g_str_equal, &index))
    g_ptr_array_remove_index (self->others, index);
  if (included && !is_own (self, id))
    g_ptr_array_add (self->others, g_strdup (id));

  update (self);
}

static void
toggled_cb (DbaDatabasesButton *self, GtkCheckButton *check)
{
  include (self, g_object_get_data (G_OBJECT (check), "id"), gtk_check_button_get_active (check));
  g_signal_emit (self, changed_signal, 0);
}

static void
add_row (DbaDatabasesButton *self, const char *id)
{
  g_autofree char *name = dup_name (id);
  GtkWidget *check = NULL;

  for (check = gtk_widget_get_first_child (self->rows); check;
       check = gtk_widget_get_next_sibling (check))
    if (g_str_equal (g_object_get_data (G_OBJECT (check), "id"), id))
      return;

  check = gtk_check_button_new_with_label (name);
  gtk_label_set_ellipsize (GTK_LABEL (gtk_widget_get_last_child (check)), PANGO_ELLIPSIZE_MIDDLE);
  gtk_widget_set_tooltip_text (check, dba_engines_is_url (id) ? id : NULL);
  gtk_widget_set_sensitive (check, !is_own (self, id));
  gtk_check_button_set_active (
      GTK_CHECK_BUTTON (check),
      is_own (self, id) || g_ptr_array_find_with_equal_func (self->others, id, g_str_equal, NULL));
  g_object_set_data_full (G_OBJECT (check), "id", g_strdup (id), g_free);
  g_signal_connect_object (check, "toggled", G_CALLBACK (toggled_cb), self, G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (self->rows), check);
}

static void
profiles_worker (GTask *task, gpointer source, gpointer core, GCancellable *cancellable)
{
  GError *error = NULL;
  GPtrArray *profiles = dba_core_list_profiles (core, &error);

  dba_task_return (task, profiles, (GDestroyNotify) g_ptr_array_unref, error);
}

/* A store that cannot be read is the sidebar's to report. */
static void
profiles_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  g_autoptr (GPtrArray) profiles = g_task_propagate_pointer (G_TASK (result), NULL);

  if (profiles == NULL || gtk_widget_get_root (GTK_WIDGET (source)) == NULL)
    return;

  for (guint i = 0; i < profiles->len; i++)
    add_row (DBA_DATABASES_BUTTON (source), ((DbaProfile *) profiles->pdata[i])->name);
}

/* Those in the conversation, then those that are open, then the saved ones. */
static void
load_candidates (DbaDatabasesButton *self)
{
  g_autoptr (GPtrArray) open = dba_core_list_open_databases (self->core);

  self->rows = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_scrolled_window_set_child (self->scroller, self->rows);
  if (self->guard != NULL)
    add_row (self, dba_core_get_database_id (self->guard));
  for (guint i = 0; i < self->others->len; i++)
    add_row (self, self->others->pdata[i]);
  for (guint i = 0; i < open->len; i++)
    add_row (self, dba_core_get_database_id (open->pdata[i]));

  dba_task_run (self, profiles_worker, g_object_ref (self->core), g_object_unref, NULL, profiles_cb,
                NULL);
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaAddress) address = dba_engines_parse_url (g_file_peek_path (file) ?: "", &error);
  g_autofree char *id = address != NULL ? dba_address_to_url (address) : NULL;

  if (id == NULL)
    {
      dba_ui_report (widget, error);
      return;
    }

  dba_databases_button_add (DBA_DATABASES_BUTTON (widget), id);
}

static void
add_file_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  gtk_popover_popdown (DBA_DATABASES_BUTTON (widget)->popover);
  dba_ui_choose_file (widget, _ ("Add a Database or Data File"), NULL, file_chosen_cb);
}

static void
dba_databases_button_finalize (GObject *object)
{
  DbaDatabasesButton *self = DBA_DATABASES_BUTTON (object);

  g_clear_object (&self->core);
  g_clear_object (&self->guard);
  g_ptr_array_unref (self->others);

  G_OBJECT_CLASS (dba_databases_button_parent_class)->finalize (object);
}

static void
dba_databases_button_class_init (DbaDatabasesButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_databases_button_finalize;
  changed_signal = g_signal_new ("changed", DBA_TYPE_DATABASES_BUTTON, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/chat/dba-databases-button.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaDatabasesButton, icon);
  gtk_widget_class_bind_template_child (widget_class, DbaDatabasesButton, label);
  gtk_widget_class_bind_template_child (widget_class, DbaDatabasesButton, popover);
  gtk_widget_class_bind_template_child (widget_class, DbaDatabasesButton, scroller);
  gtk_widget_class_bind_template_callback (widget_class, load_candidates);
  gtk_widget_class_install_action (widget_class, "databases.add-file", NULL, add_file_cb);
}

static void
dba_databases_button_init (DbaDatabasesButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->others = g_ptr_array_new_null_terminated (1, g_free, TRUE);
}

void
dba_databases_button_set_database (DbaDatabasesButton *self, DbaCore *core, DbaGuard *guard)
{
  g_set_object (&self->core, core);
  g_set_object (&self->guard, guard);
  update (self);
}

void
dba_databases_button_set_others (DbaDatabasesButton *self, const char *const *ids)
{
  g_ptr_array_set_size (self->others, 0);
  for (; ids != NULL && *ids != NULL; ids++)
    include (self, *ids, TRUE);

  update (self);
}

void
dba_databases_button_add (DbaDatabasesButton *self, const char *id)
{
  include (self, id, TRUE);
  g_signal_emit (self, changed_signal, 0);
}

const char *const *
dba_databases_button_get_others (DbaDatabasesButton *self)
{
  return (const char *const *) self->others->pdata;
}

char *
dba_databases_button_dup_names (DbaDatabasesButton *self)
{
  GString *names = g_string_new (self->guard != NULL ? dba_guard_get_name (self->guard) : "");

  for (guint i = 0; i < self->others->len; i++)
    {
      g_autofree char *name = dup_name (self->others->pdata[i]);

      g_string_append_printf (names, ", %s", name);
    }

  return g_string_free (names, FALSE);
}
