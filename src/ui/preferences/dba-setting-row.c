#include "ui/preferences/dba-setting-row.h"

#include "app/dba-setting-keys.h"
#include "app/dba-text.h"
#include "ui/common/dba-ui.h"
#include "ui/preferences/dba-setting-queue.h"

#include <glib/gi18n.h>

struct _DbaSettingRow
{
  AdwActionRow parent_instance;

  const DbaSettingKey *key;
  char *summary;
  char *placeholder;
  DbaSettings *settings;
  GtkWidget *control;
  GtkWidget *reset_button;
  char *shown; /* what the control was last given or last saved; anything else is an edit */
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (DbaSettingRow, dba_setting_row, ADW_TYPE_ACTION_ROW)

enum
{
  PROP_KEY = 1,
  PROP_SUMMARY,
  PROP_PLACEHOLDER,
};

char *
dba_setting_row_describe_source (DbaSettings *settings, const char *key)
{
  DbaSource source = dba_settings_get_source (settings, key);
  g_autofree char *origin = dba_settings_dup_origin (settings, key);
  g_autofree char *name = NULL;

  if (source == DBA_SOURCE_FLAG)
    return g_strdup (_ ("Set on the command line"));
  if (source <= DBA_SOURCE_USER_FILE || origin == NULL)
    return NULL;

  name = g_filename_display_basename (origin);
  /* Translators: a variable, or a file and its line. */
  return g_strdup_printf (_ ("Set by %s"), name);
}

/* NULL for an empty entry. */
static char *
dup_control_value (DbaSettingRow *self)
{
  g_autofree char *text = NULL;

  if (GTK_IS_SWITCH (self->control))
    return g_strdup (gtk_switch_get_active (GTK_SWITCH (self->control)) ? "true" : "false");
  if (GTK_IS_SPIN_BUTTON (self->control))
    return g_strdup_printf ("%d",
                            gtk_spin_button_get_value_as_int (GTK_SPIN_BUTTON (self->control)));

  text = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->control))));
  return *text != '\0' ? g_steal_pointer (&text) : NULL;
}

/* A URL from the environment may hold a password. */
static char *
dup_shown_value (DbaSettingRow *self)
{
  g_autofree char *value = dba_settings_dup_string (self->settings, self->key->name);

  return value != NULL ? dba_text_hide_secrets (value) : NULL;
}

static void
show_value (DbaSettingRow *self, const char *value)
{
  if (GTK_IS_SWITCH (self->control))
    gtk_switch_set_active (GTK_SWITCH (self->control), g_str_equal (value, "true"));
  else if (GTK_IS_SPIN_BUTTON (self->control))
    gtk_spin_button_set_value (GTK_SPIN_BUTTON (self->control), g_ascii_strtod (value, NULL));
  else
    gtk_editable_set_text (GTK_EDITABLE (self->control), value ?: "");
}

static void
update_subtitle (DbaSettingRow *self)
{
  g_autofree char *source = dba_setting_row_describe_source (self->settings, self->key->name);
  g_autofree char *markup = source != NULL
                                ? g_markup_printf_escaped ("%s\n<b>%s</b>", self->summary, source)
                                : g_markup_escape_text (self->summary, -1);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self), markup);
}

static void
update (DbaSettingRow *self)
{
  g_autofree char *value = dup_shown_value (self);
  DbaSource source = dba_settings_get_source (self->settings, self->key->name);

  if (dba_setting_queue_is_busy ())
    return;

  update_subtitle (self);
  gtk_widget_set_visible (self->reset_button,
                          source == DBA_SOURCE_USER_FILE || source == DBA_SOURCE_SAVED);

  /* Text that is being typed stays while some other setting changes. */
  if (g_strcmp0 (value, self->shown) == 0)
    return;

  self->updating = TRUE;
  show_value (self, value);
  self->updating = FALSE;
  g_free (self->shown);
  self->shown = g_steal_pointer (&value);
}

static void
edited_cb (DbaSettingRow *self)
{
  g_autofree char *value = dup_control_value (self);

  if (self->updating || g_strcmp0 (value, self->shown) == 0)
    return;

  dba_setting_queue_save (GTK_WIDGET (self), self->settings, self->key->name, value);
  g_free (self->shown);
  self->shown = g_steal_pointer (&value);
}

/* Closing the window keeps what was typed, as leaving the field does. */
static void
commit_cb (DbaSettingRow *self)
{
  if (GTK_IS_SPIN_BUTTON (self->control))
    gtk_spin_button_update (GTK_SPIN_BUTTON (self->control));
  edited_cb (self);
}

static void
reset_cb (DbaSettingRow *self)
{
  dba_setting_queue_save (GTK_WIDGET (self), self->settings, self->key->name, NULL);
}

static void
connect_to (DbaSettingRow *self, gpointer instance, const char *signal,
            void (*callback) (DbaSettingRow *self))
{
  g_signal_connect_object (instance, signal, G_CALLBACK (callback), self, G_CONNECT_SWAPPED);
}

/* A step is a tenth of the default's order of magnitude: 100 rows go by 10, 16 calls by 1. */
static GtkWidget *
new_spin_button (DbaSettingRow *self)
{
  GtkWidget *spin = NULL;
  double step = 1;

  for (gsize digits = strlen (self->key->fallback); digits > 2; digits--)
    step *= 10;

  spin = gtk_spin_button_new_with_range (1, (double) self->key->maximum, step);
  gtk_editable_set_width_chars (GTK_EDITABLE (spin), 6);
  gtk_editable_set_max_width_chars (GTK_EDITABLE (spin), 6);
  connect_to (self, spin, "value-changed", edited_cb);
  return spin;
}

static GtkWidget *
new_entry (DbaSettingRow *self)
{
  GtkWidget *entry = gtk_entry_new ();
  GtkEventController *focus = gtk_event_controller_focus_new ();

  gtk_entry_set_placeholder_text (GTK_ENTRY (entry), self->placeholder);
  gtk_editable_set_width_chars (GTK_EDITABLE (entry), 10);
  gtk_editable_set_max_width_chars (GTK_EDITABLE (entry), 22);
  gtk_widget_add_controller (entry, focus);
  connect_to (self, entry, "activate", edited_cb);
  connect_to (self, focus, "leave", edited_cb);
  return entry;
}

static GtkWidget *
new_control (DbaSettingRow *self)
{
  GtkWidget *toggle = NULL;

  if (self->key->type == DBA_SETTING_INTEGER)
    return new_spin_button (self);
  if (self->key->type != DBA_SETTING_BOOLEAN)
    return new_entry (self);

  toggle = gtk_switch_new ();
  connect_to (self, toggle, "notify::active", edited_cb);
  return toggle;
}

static GtkWidget *
new_reset_button (DbaSettingRow *self)
{
  GtkWidget *button = gtk_button_new_from_icon_name ("edit-undo-symbolic");
  g_autofree char *label = g_strdup_printf (
      _ ("Reset “%s”"), adw_preferences_row_get_title (ADW_PREFERENCES_ROW (self)));

  dba_ui_set_label (button, label);
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_widget_add_css_class (button, "flat");
  connect_to (self, button, "clicked", reset_cb);
  return button;
}

void
dba_setting_row_bind (DbaSettingRow *self, DbaSettings *settings)
{
  g_return_if_fail (self->key != NULL && self->settings == NULL);

  self->settings = g_object_ref (settings);
  self->reset_button = new_reset_button (self);
  self->control = new_control (self);
  gtk_widget_set_valign (self->control, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (ADW_ACTION_ROW (self), self->reset_button);
  adw_action_row_add_suffix (ADW_ACTION_ROW (self), self->control);
  adw_action_row_set_activatable_widget (ADW_ACTION_ROW (self), self->control);

  self->shown = dup_shown_value (self);
  self->updating = TRUE;
  show_value (self, self->shown);
  self->updating = FALSE;
  update (self);

  connect_to (self, self->control, "unmap", commit_cb);
  connect_to (self, settings, "changed", update);
}

static void
dba_setting_row_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DbaSettingRow *self = DBA_SETTING_ROW (object);

  if (id == PROP_KEY)
    self->key = dba_setting_keys_find (g_value_get_string (value), NULL);
  else if (id == PROP_SUMMARY)
    self->summary = g_value_dup_string (value);
  else
    self->placeholder = g_value_dup_string (value);
}

static void
dba_setting_row_finalize (GObject *object)
{
  DbaSettingRow *self = DBA_SETTING_ROW (object);

  g_clear_object (&self->settings);
  g_free (self->summary);
  g_free (self->placeholder);
  g_free (self->shown);

  G_OBJECT_CLASS (dba_setting_row_parent_class)->finalize (object);
}

static void
dba_setting_row_class_init (DbaSettingRowClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS;

  object_class->set_property = dba_setting_row_set_property;
  object_class->finalize = dba_setting_row_finalize;

  g_object_class_install_property (object_class, PROP_KEY,
                                   g_param_spec_string ("key", NULL, NULL, "", flags));
  g_object_class_install_property (object_class, PROP_SUMMARY,
                                   g_param_spec_string ("summary", NULL, NULL, "", flags));
  g_object_class_install_property (object_class, PROP_PLACEHOLDER,
                                   g_param_spec_string ("placeholder", NULL, NULL, "", flags));
}

static void
dba_setting_row_init (DbaSettingRow *self)
{
}
