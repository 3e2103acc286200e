#include "ui/workspace/dba-tab-set.h"

#include "base/dba-json.h"
#include "ui/common/dba-kept-state.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

#define SAVE_DELAY_MS 700
#define MAX_CLOSED_TABS 10

/* Stored under "tabs/" and the database's id: {"tabs": [state], "selected", "closed": [state]}. */
struct _DbaTabSet
{
  AdwBin parent_instance;

  AdwTabView *view;
  DbaCore *core;
  DbaGuard *guard;
  char *key;
  GPtrArray *closed; /* of states, oldest first */
  gboolean restored; /* until then, a save would overwrite what has not been read */
  gboolean failing;  /* a full disk is reported once, and not for each key that is typed */
  guint save_id;
};

G_DEFINE_FINAL_TYPE (DbaTabSet, dba_tab_set, ADW_TYPE_BIN)

static guint changed_signal;

static DbaTab *
get_tab (DbaTabSet *self, int position)
{
  return DBA_TAB (adw_tab_page_get_child (adw_tab_view_get_nth_page (self->view, position)));
}

static gboolean
save_timeout_cb (gpointer data)
{
  DbaTabSet *self = data;

  self->save_id = 0;
  dba_tab_set_save (self);

  return G_SOURCE_REMOVE;
}

static void
changed_cb (DbaTabSet *self)
{
  if (self->save_id == 0)
    self->save_id = g_timeout_add (SAVE_DELAY_MS, save_timeout_cb, self);
  g_signal_emit (self, changed_signal, 0);
}

/* A screen reader would otherwise find the pages behind the selected one as well. */
static void
page_selected_cb (AdwTabPage *page)
{
  gtk_accessible_update_state (GTK_ACCESSIBLE (adw_tab_page_get_child (page)),
                               GTK_ACCESSIBLE_STATE_HIDDEN, !adw_tab_page_get_selected (page), -1);
  adw_tab_page_set_needs_attention (page, FALSE);
}

static DbaTab *
insert_tab (DbaTabSet *self, JsonObject *state, int position)
{
  DbaTab *tab = dba_tab_new (self->core, self->guard, state);
  AdwTabPage *page = NULL;

  if (tab == NULL)
    return NULL;

  page = adw_tab_view_insert (self->view, GTK_WIDGET (tab), position);
  g_object_bind_property (tab, "title", page, "title", G_BINDING_SYNC_CREATE);
  g_object_bind_property (tab, "busy", page, "loading", G_BINDING_SYNC_CREATE);
  g_signal_connect (page, "notify::selected", G_CALLBACK (page_selected_cb), NULL);
  page_selected_cb (page);
  g_signal_connect_object (tab, "changed", G_CALLBACK (changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "notify::title", G_CALLBACK (changed_cb), self, G_CONNECT_SWAPPED);
  changed_cb (self);

  return tab;
}

static DbaTab *
find_tab (DbaTabSet *self, JsonObject *state)
{
  for (int i = 0; i < adw_tab_view_get_n_pages (self->view); i++)
    if (dba_tab_matches (get_tab (self, i), state))
      return get_tab (self, i);

  return NULL;
}

static void
select_tab (DbaTabSet *self, DbaTab *tab)
{
  adw_tab_view_set_selected_page (self->view, adw_tab_view_get_page (self->view, GTK_WIDGET (tab)));
}

static gboolean
has_draft (JsonObject *state)
{
  return *(dba_json_get_string (state, "text") ?: "") != '\0'
         && !dba_json_get_boolean (state, "agent", FALSE);
}

/* What was opened meanwhile, as from the command line, stays selected and goes last. */
static void
restore (DbaTabSet *self, JsonObject *saved)
{
  JsonArray *tabs = dba_json_get_array (saved, "tabs");
  JsonArray *closed = dba_json_get_array (saved, "closed");
  gboolean was_empty = adw_tab_view_get_n_pages (self->view) == 0;
  int position = 0;

  /* Hidden, the first tab is not built merely for being selected for a moment. */
  gtk_widget_set_visible (GTK_WIDGET (self->view), !was_empty);
  for (guint i = 0; i < dba_json_array_get_length (tabs); i++)
    {
      JsonObject *state = dba_json_array_get_object (tabs, i);
      DbaTab *tab = NULL;

      if (state != NULL && (has_draft (state) || find_tab (self, state) == NULL))
        tab = insert_tab (self, state, position);
      position += tab != NULL;
      if (tab != NULL && was_empty && i == dba_json_get_int (saved, "selected", 0))
        select_tab (self, tab);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->view), TRUE);

  for (guint i = 0; i < dba_json_array_get_length (closed); i++)
    if (dba_json_array_get_object (closed, i) != NULL)
      g_ptr_array_add (self->closed, json_object_ref (dba_json_array_get_object (closed, i)));

  self->restored = TRUE;
  changed_cb (self);
}

static void
accessed_cb (GObject *unused, GAsyncResult *result, gpointer data)
{
  g_autoptr (DbaTabSet) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) saved = g_task_propagate_pointer (G_TASK (result), &error);

  g_prefix_error (&error, _ ("Tabs cannot be kept: "));
  if (error != NULL && !self->failing)
    dba_ui_report (GTK_WIDGET (self), error);
  self->failing = error != NULL;

  if (error == NULL && !self->restored && gtk_widget_get_parent (GTK_WIDGET (self)) != NULL)
    restore (self, saved);
}

static void
offer_undo (DbaTabSet *self)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (GTK_WIDGET (self), ADW_TYPE_TOAST_OVERLAY);
  AdwToast *toast = NULL;

  if (overlay == NULL)
    return;

  toast = adw_toast_new (_ ("Closed a tab with unsaved text"));
  adw_toast_set_button_label (toast, _ ("_Undo"));
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (dba_tab_set_reopen), self,
                           G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), toast);
}

/* Closing never asks, because it can be undone, even after a restart. */
static gboolean
close_page_cb (DbaTabSet *self, AdwTabPage *page)
{
  JsonObject *state = dba_tab_get_state (DBA_TAB (adw_tab_page_get_child (page)));

  if (self->closed->len >= MAX_CLOSED_TABS)
    g_ptr_array_remove_index (self->closed, 0);
  g_ptr_array_add (self->closed, json_object_ref (state));
  if (has_draft (state))
    offer_undo (self);

  return GDK_EVENT_PROPAGATE;
}

static void
dba_tab_set_dispose (GObject *object)
{
  DbaTabSet *self = DBA_TAB_SET (object);

  if (self->view != NULL)
    g_signal_handlers_disconnect_by_data (g_steal_pointer (&self->view), self);

  G_OBJECT_CLASS (dba_tab_set_parent_class)->dispose (object);

  g_clear_handle_id (&self->save_id, g_source_remove);
  g_clear_object (&self->core);
  g_clear_object (&self->guard);
  g_clear_pointer (&self->key, g_free);
  g_clear_pointer (&self->closed, g_ptr_array_unref);
}

static void
dba_tab_set_class_init (DbaTabSetClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = dba_tab_set_dispose;

  changed_signal = g_signal_new ("changed", DBA_TYPE_TAB_SET, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
dba_tab_set_init (DbaTabSet *self)
{
  const char *changes[] = { "notify::n-pages", "notify::selected-page", "page-reordered" };

  self->closed = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  self->view = adw_tab_view_new ();
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->view));

  /* The editor and the grid need these keys. */
  adw_tab_view_remove_shortcuts (self->view, ADW_TAB_VIEW_SHORTCUT_CONTROL_HOME
                                                 | ADW_TAB_VIEW_SHORTCUT_CONTROL_END
                                                 | ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_HOME
                                                 | ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_END);

  g_signal_connect_swapped (self->view, "close-page", G_CALLBACK (close_page_cb), self);
  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++)
    g_signal_connect_swapped (self->view, changes[i], G_CALLBACK (changed_cb), self);
}

DbaTabSet *
dba_tab_set_new (DbaCore *core, DbaGuard *guard)
{
  DbaTabSet *self = g_object_new (DBA_TYPE_TAB_SET, NULL);

  self->core = g_object_ref (core);
  g_set_object (&self->guard, guard);
  self->key = g_strconcat ("tabs/", guard != NULL ? dba_core_get_database_id (guard) : "", NULL);

  return self;
}

void
dba_tab_set_restore (DbaTabSet *self)
{
  dba_kept_state_load (self->core, self->key, accessed_cb, g_object_ref (self));
}

AdwTabView *
dba_tab_set_get_view (DbaTabSet *self)
{
  return self->view;
}

DbaTab *
dba_tab_set_open_behind (DbaTabSet *self, JsonObject *state)
{
  DbaTab *tab = has_draft (state) ? NULL : find_tab (self, state);

  if (tab == NULL)
    tab = insert_tab (self, state, adw_tab_view_get_n_pages (self->view));
  if (tab != NULL)
    {
      AdwTabPage *page = adw_tab_view_get_page (self->view, GTK_WIDGET (tab));

      adw_tab_page_set_needs_attention (page, !adw_tab_page_get_selected (page));
    }

  return tab;
}

DbaTab *
dba_tab_set_open (DbaTabSet *self, JsonObject *state)
{
  DbaTab *tab = dba_tab_set_open_behind (self, state);

  if (tab != NULL)
    select_tab (self, tab);

  return tab;
}

gboolean
dba_tab_set_can_reopen (DbaTabSet *self)
{
  return self->closed->len > 0;
}

void
dba_tab_set_reopen (DbaTabSet *self)
{
  g_autoptr (JsonObject) state = NULL;

  if (!dba_tab_set_can_reopen (self))
    return;

  state = g_ptr_array_steal_index (self->closed, self->closed->len - 1);
  dba_tab_set_open (self, state);
  changed_cb (self);
}

void
dba_tab_set_adopt (DbaTabSet *self, DbaTabSet *other)
{
  g_signal_handlers_block_by_func (other->view, close_page_cb, other);
  while (adw_tab_view_get_n_pages (other->view) > 0)
    {
      dba_tab_set_open (self, dba_tab_get_state (get_tab (other, 0)));
      adw_tab_view_close_page (other->view, adw_tab_view_get_nth_page (other->view, 0));
    }
  g_signal_handlers_unblock_by_func (other->view, close_page_cb, other);
}

void
dba_tab_set_save (DbaTabSet *self)
{
  g_autoptr (JsonObject) saved = json_object_new ();
  JsonArray *tabs = dba_json_add_array (saved, "tabs");
  JsonArray *closed = dba_json_add_array (saved, "closed");
  AdwTabPage *selected = adw_tab_view_get_selected_page (self->view);

  g_clear_handle_id (&self->save_id, g_source_remove);
  if (!self->restored)
    return;

  for (int i = 0; i < adw_tab_view_get_n_pages (self->view); i++)
    json_array_add_object_element (tabs, json_object_ref (dba_tab_get_state (get_tab (self, i))));
  for (guint i = 0; i < self->closed->len; i++)
    json_array_add_object_element (closed, json_object_ref (self->closed->pdata[i]));
  if (selected != NULL)
    json_object_set_int_member (saved, "selected",
                                adw_tab_view_get_page_position (self->view, selected));

  dba_kept_state_save (self->core, self->key, saved, accessed_cb, g_object_ref (self));
}
