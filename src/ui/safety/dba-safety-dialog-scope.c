/* The Scope page of the safety dialog. */

#include "ui/safety/dba-safety-dialog-private.h"

#include "guard/dba-scope-edit.h"
#include "ui/common/dba-widgets.h"

#include <glib/gi18n.h>

static void
description_changed_cb (DbaSafetyDialog *self)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (self->description_row)));

  g_free (self->policy->description);
  self->policy->description = *text != '\0' ? g_steal_pointer (&text) : NULL;
  dba_safety_dialog_save (self);
}

static void
schema_chosen_cb (DbaSafetyDialog *self)
{
  guint position = adw_combo_row_get_selected (self->schema_row);
  GtkStringList *schemas = GTK_STRING_LIST (adw_combo_row_get_model (self->schema_row));

  if (self->filling || schemas == NULL)
    return;

  g_free (self->policy->primary_schema);
  self->policy->primary_schema =
      position > 0 ? g_strdup (gtk_string_list_get_string (schemas, position)) : NULL;
  dba_safety_dialog_save (self);
}

static void
limit_toggled_cb (DbaSafetyDialog *self)
{
  DbaCatalog *catalog = dba_catalog_loader_get_catalog (self->loader);

  dba_scope_set_limited (self->policy, catalog, gtk_switch_get_active (self->limit_switch));
  dba_scope_list_update (self->scope_list, NULL);
  dba_safety_dialog_save (self);
}

static void
fill_schemas (DbaSafetyDialog *self, DbaCatalog *catalog)
{
  g_autoptr (GtkStringList) schemas =
      gtk_string_list_new ((const char *[]){ _ ("Database Default"), NULL });
  guint chosen = 0;

  for (guint i = 0; i < catalog->schemas->len; i++)
    {
      gtk_string_list_append (schemas, catalog->schemas->pdata[i]);
      if (g_strcmp0 (catalog->schemas->pdata[i], self->policy->primary_schema) == 0)
        chosen = i + 1;
    }

  self->filling = TRUE;
  adw_combo_row_set_model (self->schema_row, G_LIST_MODEL (schemas));
  adw_combo_row_set_selected (self->schema_row, chosen);
  self->filling = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->schema_row), catalog->schemas->len > 1);
}

static void
show_reach (DbaSafetyDialog *self)
{
  DbaCatalog *catalog = dba_catalog_loader_get_catalog (self->loader);
  DbaCatalog *reachable = dba_catalog_loader_get_scope (self->loader);
  g_autofree char *text = NULL;

  if (reachable != NULL)
    text = g_strdup_printf (ngettext ("The agent can read %'u of %'u table",
                                      "The agent can read %'u of %'u tables", catalog->tables->len),
                            reachable->tables->len, catalog->tables->len);

  adw_action_row_set_subtitle (self->limit_row, text ?: _ ("The agent can read every table"));
  dba_scope_list_set_catalog (self->scope_list, self->policy, catalog);
  dba_scope_list_update (self->scope_list, reachable);
}

static void
catalog_changed_cb (DbaSafetyDialog *self)
{
  fill_schemas (self, dba_catalog_loader_get_catalog (self->loader));
  gtk_widget_set_sensitive (GTK_WIDGET (self->limit_row), TRUE);
}

static void
catalog_failed_cb (DbaSafetyDialog *self, const GError *error)
{
  dba_action_row_set_text (self->limit_row, NULL, error->message);
}

static void
connect_swapped (gpointer source, const char *signal, gpointer callback, DbaSafetyDialog *self)
{
  g_signal_connect_object (source, signal, callback, self, G_CONNECT_SWAPPED);
}

void
dba_safety_dialog_fill_scope (DbaSafetyDialog *self)
{
  gtk_editable_set_text (self->description_row, self->policy->description ?: "");
  gtk_switch_set_active (self->limit_switch, dba_scope_is_set (self->policy));
  self->loader = dba_catalog_loader_new (self->guard);

  connect_swapped (self->description_row, "changed", description_changed_cb, self);
  connect_swapped (self->schema_row, "notify::selected", schema_chosen_cb, self);
  connect_swapped (self->limit_switch, "notify::active", limit_toggled_cb, self);
  connect_swapped (self->scope_list, "changed", dba_safety_dialog_save, self);
  connect_swapped (self->loader, "marks-changed", show_reach, self);
  connect_swapped (self->loader, "catalog-changed", catalog_changed_cb, self);
  connect_swapped (self->loader, "failed", catalog_failed_cb, self);
}
