#include "ui/shell/dba-panes.h"

#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

#define SIDEBAR_WIDTH 264
#define PANE_WIDTH 390 /* the least at which the chat or the workspace shares the window */

struct _DbaPanes
{
  GtkWidget parent_instance;

  AdwFlap *flap;
  GtkPaned *paned;
  DbaPane sidebar, chat, workspace;
  GtkWidget *to_workspace;   /* in the chat's header */
  GtkWidget *to_chat;        /* in the workspace's */
  GtkWidget *sidebar_button; /* in the workspace's, for when it is leftmost */
  GtkWidget *back_button;    /* in the workspace's, for when it is alone */
  GSettings *state;

  int width;
  guint update_id;
  gboolean workspace_filled;
  gboolean chat_closed;        /* by the person, where both would fit */
  gboolean workspace_in_front; /* where only one fits */
  gboolean sidebar_closed;
  gboolean workspace_alone;
};

G_DEFINE_FINAL_TYPE (DbaPanes, dba_panes, GTK_TYPE_WIDGET)

static gboolean
both_fit (DbaPanes *self)
{
  return self->width >= 2 * PANE_WIDTH;
}

static void
update_title_buttons (DbaPanes *self)
{
  gboolean folded = adw_flap_get_folded (self->flap);
  gboolean leftmost = folded || !adw_flap_get_reveal_flap (self->flap);
  gboolean chat = gtk_widget_get_visible (self->chat.widget);

  adw_header_bar_set_show_start_title_buttons (self->sidebar.header, !folded);
  adw_header_bar_set_show_end_title_buttons (self->sidebar.header, FALSE);
  adw_header_bar_set_show_start_title_buttons (self->chat.header, leftmost);
  adw_header_bar_set_show_end_title_buttons (self->chat.header,
                                             !gtk_widget_get_visible (self->workspace.widget));
  adw_header_bar_set_show_start_title_buttons (self->workspace.header, leftmost && !chat);
  adw_header_bar_set_show_end_title_buttons (self->workspace.header, TRUE);
}

static void
update (DbaPanes *self)
{
  gboolean alone = self->workspace_alone;
  gboolean workspace =
      alone || (self->workspace_filled && (both_fit (self) || self->workspace_in_front));
  gboolean chat = !alone && (!workspace || (both_fit (self) && !self->chat_closed));
  gboolean folded =
      alone || self->width < SIDEBAR_WIDTH + (chat && workspace ? 2 * PANE_WIDTH + 60 : 480);

  gtk_widget_set_visible (self->chat.widget, chat);
  gtk_widget_set_visible (self->workspace.widget, workspace);
  gtk_widget_set_visible (self->to_workspace, self->workspace_filled && !workspace);
  gtk_widget_set_visible (self->sidebar_button, !chat && !alone);
  gtk_widget_set_visible (self->to_chat, !alone);
  gtk_widget_set_visible (self->back_button, alone);
  gtk_button_set_icon_name (GTK_BUTTON (self->to_chat),
                            chat ? "view-fullscreen-symbolic" : "user-available-symbolic");
  dba_ui_set_label (self->to_chat, chat ? _ ("Hide Conversation") : _ ("Show Conversation"));

  if (folded != adw_flap_get_folded (self->flap))
    {
      adw_flap_set_fold_policy (self->flap,
                                folded ? ADW_FLAP_FOLD_POLICY_ALWAYS : ADW_FLAP_FOLD_POLICY_NEVER);
      adw_flap_set_reveal_flap (self->flap, !folded && !self->sidebar_closed);
    }
  update_title_buttons (self);
}

/* The panes may shrink to nothing, so that the window can jump to any size, and then follow. */
static void
keep_divider_in_range (DbaPanes *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self->paned));
  int position = gtk_paned_get_position (self->paned);
  int wanted = MAX (MIN (position, width - PANE_WIDTH), PANE_WIDTH - 1);

  if (width > 0 && wanted != position)
    gtk_paned_set_position (self->paned, wanted);
}

static gboolean
resized_cb (gpointer data)
{
  DbaPanes *self = data;

  self->update_id = 0;
  update (self);
  keep_divider_in_range (self);
  if (gtk_widget_get_width (GTK_WIDGET (self->flap)) > self->width)
    gtk_widget_queue_allocate (GTK_WIDGET (self));

  return G_SOURCE_REMOVE;
}

static void
queue_update (DbaPanes *self)
{
  if (self->update_id == 0)
    self->update_id = g_idle_add_full (G_PRIORITY_HIGH_IDLE, resized_cb, self, NULL);
}

static int
measure_arrangement (DbaPanes *self)
{
  gboolean shows_both =
      gtk_widget_get_visible (self->chat.widget) && gtk_widget_get_visible (self->workspace.widget);

  return (adw_flap_get_folded (self->flap) ? 0 : SIDEBAR_WIDTH)
         + (shows_both ? gtk_paned_get_position (self->paned) : 0) + PANE_WIDTH * 3 / 4;
}

/* The arrangement follows the width a frame late. Till then it is cut off, and not crushed. */
static void
dba_panes_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  DbaPanes *self = DBA_PANES (widget);
  gboolean is_crushed = width < self->width && width < measure_arrangement (self);

  gtk_widget_allocate (GTK_WIDGET (self->flap), is_crushed ? self->width : width, height, baseline,
                       NULL);
  if (width != self->width)
    queue_update (self);
  self->width = width;
}

static void
dba_panes_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                   int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure (GTK_WIDGET (DBA_PANES (widget)->flap), orientation, -1, minimum, natural,
                      NULL, NULL);
}

static void
dba_panes_unmap (GtkWidget *widget)
{
  DbaPanes *self = DBA_PANES (widget);

  if (gtk_widget_get_visible (self->chat.widget) && gtk_widget_get_visible (self->workspace.widget))
    g_settings_set_int (self->state, "chat-width", gtk_paned_get_position (self->paned));

  GTK_WIDGET_CLASS (dba_panes_parent_class)->unmap (widget);
}

static void
dba_panes_dispose (GObject *object)
{
  DbaPanes *self = DBA_PANES (object);

  if (self->flap != NULL)
    gtk_widget_unparent (GTK_WIDGET (g_steal_pointer (&self->flap)));
  g_clear_handle_id (&self->update_id, g_source_remove);
  g_clear_object (&self->state);

  G_OBJECT_CLASS (dba_panes_parent_class)->dispose (object);
}

static void
dba_panes_class_init (DbaPanesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_panes_dispose;
  widget_class->measure = dba_panes_measure;
  widget_class->size_allocate = dba_panes_size_allocate;
  widget_class->unmap = dba_panes_unmap;
}

static void
dba_panes_init (DbaPanes *self)
{
  self->paned = g_object_new (GTK_TYPE_PANED, "resize-start-child", FALSE, NULL);
  self->flap =
      g_object_new (ADW_TYPE_FLAP, "content", self->paned, "separator",
                    gtk_separator_new (GTK_ORIENTATION_VERTICAL), "fold-policy",
                    ADW_FLAP_FOLD_POLICY_NEVER, "locked", TRUE, "swipe-to-open", FALSE, NULL);
  gtk_widget_set_parent (GTK_WIDGET (self->flap), GTK_WIDGET (self));

  g_signal_connect_object (self->flap, "notify::reveal-flap", G_CALLBACK (update_title_buttons),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->paned, "notify::position", G_CALLBACK (queue_update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->paned, "notify::max-position", G_CALLBACK (queue_update), self,
                           G_CONNECT_SWAPPED);
}

static GtkWidget *
new_button (const char *icon, const char *label, const char *action)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon);

  dba_ui_set_label (button, label);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);

  return button;
}

static GtkWidget *
new_sidebar_button (void)
{
  return new_button ("sidebar-show-symbolic", _ ("Toggle Sidebar"), "win.toggle-sidebar");
}

GtkWidget *
dba_panes_new (DbaPane sidebar, DbaPane chat, DbaPane workspace, GSettings *state)
{
  DbaPanes *self = g_object_new (DBA_TYPE_PANES, NULL);

  self->sidebar = sidebar;
  self->chat = chat;
  self->workspace = workspace;
  self->state = g_object_ref (state);
  self->width = g_settings_get_int (state, "window-width");

  self->to_workspace = new_button ("dba-table-symbolic", _ ("Show Workspace"), "win.toggle-chat");
  self->to_chat =
      new_button ("user-available-symbolic", _ ("Show Conversation"), "win.toggle-chat");
  self->sidebar_button = new_sidebar_button ();
  self->back_button = new_button ("go-previous-symbolic", _ ("Back"), "win.show-welcome");
  adw_header_bar_pack_start (workspace.header, self->back_button);
  adw_header_bar_pack_start (chat.header, new_sidebar_button ());
  adw_header_bar_pack_end (chat.header, self->to_workspace);
  adw_header_bar_pack_start (workspace.header, self->sidebar_button);
  adw_header_bar_pack_start (workspace.header, self->to_chat);

  gtk_widget_set_size_request (sidebar.widget, SIDEBAR_WIDTH, -1);
  gtk_widget_set_hexpand (sidebar.widget, FALSE);
  gtk_widget_set_hexpand (GTK_WIDGET (self->paned), TRUE);
  adw_flap_set_flap (self->flap, sidebar.widget);
  gtk_paned_set_start_child (self->paned, chat.widget);
  gtk_paned_set_end_child (self->paned, workspace.widget);
  gtk_paned_set_position (self->paned, g_settings_get_int (state, "chat-width"));
  update (self);

  return GTK_WIDGET (self);
}

void
dba_panes_set_workspace_filled (DbaPanes *self, gboolean filled)
{
  self->workspace_filled = filled;
  self->workspace_in_front &= filled;
  update (self);
}

void
dba_panes_set_workspace_alone (DbaPanes *self, gboolean alone)
{
  self->workspace_alone = alone;
  update (self);
}

gboolean
dba_panes_get_workspace_alone (DbaPanes *self)
{
  return self->workspace_alone;
}

void
dba_panes_show_sidebar (DbaPanes *self)
{
  if (!adw_flap_get_reveal_flap (self->flap))
    dba_panes_toggle_sidebar (self);
}

static void
bring_forward (DbaPanes *self, gboolean workspace)
{
  self->workspace_in_front = workspace;
  update (self);
  if (adw_flap_get_folded (self->flap))
    adw_flap_set_reveal_flap (self->flap, FALSE);
}

void
dba_panes_show_chat (DbaPanes *self)
{
  self->chat_closed = FALSE;
  bring_forward (self, FALSE);
}

void
dba_panes_show_workspace (DbaPanes *self)
{
  bring_forward (self, TRUE);
}

void
dba_panes_toggle_sidebar (DbaPanes *self)
{
  gboolean reveal = !adw_flap_get_reveal_flap (self->flap);

  if (!adw_flap_get_folded (self->flap))
    self->sidebar_closed = !reveal;
  adw_flap_set_reveal_flap (self->flap, reveal);
}

void
dba_panes_toggle_chat (DbaPanes *self)
{
  if (!gtk_widget_get_visible (self->chat.widget))
    dba_panes_show_chat (self);
  else if (self->workspace_filled)
    {
      self->chat_closed = both_fit (self);
      dba_panes_show_workspace (self);
    }
}
