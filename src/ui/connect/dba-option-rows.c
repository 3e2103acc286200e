#include "ui/connect/dba-option-rows.h"

#include "db/dba-form-fields.h"
#include "ui/connect/dba-form-row.h"

#include <glib/gi18n.h>

typedef struct
{
  const DbaFormField *field;
  GtkWidget *row;
  GtkSwitch *toggle; /* NULL for a row of text */
} Option;

struct _DbaOptionRows
{
  AdwPreferencesGroup parent_instance;

  GArray *options;
};

G_DEFINE_FINAL_TYPE (DbaOptionRows, dba_option_rows, ADW_TYPE_PREFERENCES_GROUP)

static guint changed_signal;

/* The certificates' rows go with the TLS mode's, so an engine that hides it may list them anew. */
static gboolean
has_usual_row (const DbaEngine *engine, const char *name)
{
  static const char *const usual[] = { "host",    "port", "database", "user", "password",
                                       "sslmode", "ssh",  "ssh_key",  NULL };
  static const char *const certificates[] = { "sslrootcert", "sslcert", "sslkey", NULL };

  return g_strv_contains (usual, name)
         || (g_strv_contains (certificates, name) && dba_engine_shows_field (engine, "sslmode"));
}

static void
changed_cb (DbaOptionRows *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static gboolean
is_on (const DbaFormField *field, const char *value)
{
  return !g_regex_match_simple ("^(false|no|off|0|optional)$", value ?: field->fallback ?: "false",
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static Option
new_switch (DbaOptionRows *self, const DbaFormField *field)
{
  GtkSwitch *toggle = g_object_new (GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, "active",
                                    is_on (field, NULL), NULL);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ (field->title),
                                 "activatable-widget", toggle, NULL);

  adw_action_row_add_suffix (ADW_ACTION_ROW (row), GTK_WIDGET (toggle));
  g_signal_connect_object (toggle, "notify::active", G_CALLBACK (changed_cb), self,
                           G_CONNECT_SWAPPED);
  return (Option){ field, row, toggle };
}

static Option
new_entry (DbaOptionRows *self, const DbaFormField *field)
{
  g_autofree char *title = dba_form_row_dup_title (field, NULL);
  g_autofree char *label = g_strdup_printf (_ ("Choose a File for “%s”"), _ (field->title));
  GtkWidget *row =
      g_object_new (ADW_TYPE_ENTRY_ROW, "title", title, "activates-default", TRUE, NULL);

  if (field->kind == DBA_FIELD_FILE)
    dba_form_row_add_browse_button (GTK_EDITABLE (row), label);
  g_signal_connect_object (row, "changed", G_CALLBACK (changed_cb), self, G_CONNECT_SWAPPED);
  return (Option){ field, row };
}

void
dba_option_rows_set_engine (DbaOptionRows *self, const DbaEngine *engine)
{
  for (guint i = 0; i < self->options->len; i++)
    adw_preferences_group_remove (ADW_PREFERENCES_GROUP (self),
                                  g_array_index (self->options, Option, i).row);
  g_array_set_size (self->options, 0);

  for (const DbaFormField *field = engine->fields; field != NULL && field->name != NULL; field++)
    if (field->kind != DBA_FIELD_HIDDEN && !has_usual_row (engine, field->name))
      {
        Option option = (field->kind == DBA_FIELD_SWITCH ? new_switch : new_entry) (self, field);

        adw_preferences_group_add (ADW_PREFERENCES_GROUP (self), option.row);
        g_array_append_val (self->options, option);
      }

  gtk_widget_set_visible (GTK_WIDGET (self), self->options->len > 0);
}

void
dba_option_rows_fill (DbaOptionRows *self, const DbaAddress *address)
{
  for (guint i = 0; i < self->options->len; i++)
    {
      const Option *option = &g_array_index (self->options, Option, i);
      const char *value = dba_address_get_option (address, option->field->name);

      if (option->toggle != NULL)
        gtk_switch_set_active (option->toggle, is_on (option->field, value));
      else
        dba_form_row_set_text (GTK_EDITABLE (option->row), value);
    }
}

/* A pasted word such as "strict" says more than its switch can, and stays while that agrees. */
static void
read_switch (const Option *option, DbaAddress *address)
{
  const DbaFormField *field = option->field;
  gboolean is_active = gtk_switch_get_active (option->toggle);

  if (is_active != is_on (field, dba_address_get_option (address, field->name)))
    dba_address_set_option (address, field->name,
                            is_active == is_on (field, NULL) ? NULL
                            : is_active                      ? "true"
                                                             : "false");
}

void
dba_option_rows_read (DbaOptionRows *self, DbaAddress *address)
{
  for (guint i = 0; i < self->options->len; i++)
    {
      const Option *option = &g_array_index (self->options, Option, i);
      g_autofree char *text =
          option->toggle == NULL ? dba_form_row_dup_text (GTK_EDITABLE (option->row)) : NULL;

      if (option->toggle != NULL)
        read_switch (option, address);
      else
        dba_address_set_option (address, option->field->name, text);
    }
}

static void
dba_option_rows_finalize (GObject *object)
{
  g_array_unref (DBA_OPTION_ROWS (object)->options);

  G_OBJECT_CLASS (dba_option_rows_parent_class)->finalize (object);
}

static void
dba_option_rows_class_init (DbaOptionRowsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_option_rows_finalize;
  changed_signal = g_signal_new ("changed", DBA_TYPE_OPTION_ROWS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
dba_option_rows_init (DbaOptionRows *self)
{
  self->options = g_array_new (FALSE, FALSE, sizeof (Option));
}
