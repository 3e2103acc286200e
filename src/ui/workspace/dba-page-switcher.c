#include "ui/workspace/dba-page-switcher.h"

#include <glib/gi18n.h>

struct _DbaPageSwitcher
{
  AdwBin parent_instance;

  GtkStackSwitcher *tabs;
  GtkMenuButton *button;
  GtkLabel *label;
};

G_DEFINE_FINAL_TYPE (DbaPageSwitcher, dba_page_switcher, ADW_TYPE_BIN)

/* Pages come and go, so the menu is made each time that it opens. */
static void
create_menu (GtkMenuButton *button, gpointer data)
{
  GtkStack *stack = gtk_stack_switcher_get_stack (DBA_PAGE_SWITCHER (data)->tabs);
  g_autoptr (GListModel) pages = G_LIST_MODEL (gtk_stack_get_pages (stack));
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; i < g_list_model_get_n_items (pages); i++)
    {
      g_autoptr (GObject) item = g_list_model_get_item (pages, i);
      GtkStackPage *page = GTK_STACK_PAGE (item);
      g_autofree char *action = g_strconcat ("pages.show::", gtk_stack_page_get_name (page), NULL);

      if (gtk_stack_page_get_visible (page))
        g_menu_append (menu, gtk_stack_page_get_title (page), action);
    }

  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
page_changed_cb (DbaPageSwitcher *self, GParamSpec *unused, GtkStack *stack)
{
  GtkWidget *child = gtk_stack_get_visible_child (stack);

  if (child != NULL)
    gtk_label_set_text (self->label, gtk_stack_page_get_title (gtk_stack_get_page (stack, child)));
}

static void
dba_page_switcher_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DbaPageSwitcher *self = DBA_PAGE_SWITCHER (object);
  GtkStack *stack = g_value_get_object (value);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GPropertyAction) show = g_property_action_new ("show", stack, "visible-child-name");

  gtk_stack_switcher_set_stack (self->tabs, stack);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (show));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "pages", G_ACTION_GROUP (actions));
  g_signal_connect_object (stack, "notify::visible-child", G_CALLBACK (page_changed_cb), self,
                           G_CONNECT_SWAPPED);
  page_changed_cb (self, NULL, stack);
}

static void
dba_page_switcher_class_init (DbaPageSwitcherClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = dba_page_switcher_set_property;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), 1,
      g_param_spec_object ("stack", NULL, NULL, GTK_TYPE_STACK, G_PARAM_WRITABLE));
}

static void
dba_page_switcher_init (DbaPageSwitcher *self)
{
  AdwSqueezer *squeezer = g_object_new (ADW_TYPE_SQUEEZER, "homogeneous", TRUE, NULL);

  self->tabs = GTK_STACK_SWITCHER (gtk_stack_switcher_new ());
  self->label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", self->label, "always-show-arrow",
                               TRUE, "halign", GTK_ALIGN_CENTER, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("View of the Result"), -1);
  gtk_menu_button_set_create_popup_func (self->button, create_menu, self, NULL);

  adw_squeezer_add (squeezer, GTK_WIDGET (self->tabs));
  adw_squeezer_add (squeezer, GTK_WIDGET (self->button));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (squeezer));
}
