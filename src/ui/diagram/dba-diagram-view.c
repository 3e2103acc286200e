#include "ui/diagram/dba-diagram-view.h"

#include "base/dba-error.h"
#include "base/dba-task.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-catalog-loader.h"
#include "ui/common/dba-kept-state.h"
#include "ui/common/dba-menus.h"
#include "ui/common/dba-status-page.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/diagram/dba-diagram-bar.h"
#include "ui/diagram/dba-diagram-canvas.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.3

struct _DbaDiagramView
{
  AdwBin parent_instance;

  GtkStack *stack;
  AdwStatusPage *status;
  GtkWidget *content;
  GtkWidget *search_entry;
  GtkWidget *all_button;
  DbaDiagramCanvas *canvas;
  DbaDiagramBar *bar;
  GtkPopover *popover;

  DbaCore *core;
  char *database; /* its id */
  char *key;      /* of the kept places of the diagram that is showing */
  DbaCatalogLoader *loader;
  GCancellable *cancellable;
  GSimpleActionGroup *actions;
  char *schema, *name; /* of the table in focus, or NULL */
};

G_DEFINE_FINAL_TYPE (DbaDiagramView, dba_diagram_view, ADW_TYPE_BIN)

typedef struct
{
  DbaDiagramView *view; /* which may be gone once the request is cancelled */
  GCancellable *cancellable;
  char *key;
  JsonObject *places;
  DbaCatalog *catalog;
  char *schema;
  const DbaTable *focus;
  DbaDetail detail;
  DbaInk ink;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  g_object_unref (request->cancellable);
  g_free (request->key);
  g_clear_pointer (&request->places, json_object_unref);
  dba_catalog_unref (request->catalog);
  g_free (request->schema);
  g_free (request);
}

static void
build_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  DbaDiagram *diagram = dba_diagram_new (request->catalog, request->schema, request->focus,
                                         request->detail, &request->ink, cancellable);

  g_task_return_pointer (task, diagram,
                         diagram != NULL ? (GDestroyNotify) dba_diagram_unref : NULL);
}

static void
show_status (DbaDiagramView *self, const char *icon_name, const char *title, const char *text)
{
  dba_status_page_set (self->status, icon_name, title, text);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->status));
}

static void
built_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (DbaDiagram) diagram = g_task_propagate_pointer (G_TASK (result), NULL);
  Request *request = data;
  DbaDiagramView *self = request->view;

  if (diagram == NULL)
    return;
  if (diagram->boxes->len == 0)
    {
      show_status (self, "dba-diagram-symbolic", _ ("No Tables"),
                   _ ("Tables and their foreign keys appear here"));
      return;
    }

  g_free (self->key);
  self->key = g_strdup (request->key);
  dba_diagram_canvas_set_diagram (self->canvas, diagram, request->places);
  gtk_widget_set_visible (self->all_button, diagram->focus >= 0);
  gtk_stack_set_visible_child (self->stack, self->content);
}

/* Places that cannot be read leave the boxes where the layout puts them. */
static void
places_loaded_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  Request *request = data;

  request->places = g_task_propagate_pointer (G_TASK (result), NULL);
  dba_task_run (NULL, build_worker, request, request_free, request->cancellable, built_cb, request);
}

/* Each choice of tables and detail is a drawing with places of its own. */
static void
rebuild (DbaDiagramView *self)
{
  g_autoptr (GVariant) detail =
      g_action_group_get_action_state (G_ACTION_GROUP (self->actions), "detail");
  DbaCatalog *catalog = dba_catalog_loader_get_catalog (self->loader);
  Request *request = NULL;

  if (catalog == NULL)
    return;

  dba_cancel_and_renew (&self->cancellable);
  request = g_new (Request, 1);
  *request =
      (Request){ self, g_object_ref (self->cancellable), .catalog = dba_catalog_ref (catalog),
                 .detail = g_variant_get_int32 (detail) };
  dba_ink_init (&request->ink, GTK_WIDGET (self));
  if (self->name != NULL)
    request->focus = dba_catalog_get_table (catalog, self->schema, self->name);
  request->schema = g_strdup (request->focus != NULL ? request->focus->schema
                                                     : dba_diagram_bar_get_schema (self->bar));
  request->key =
      g_strdup_printf ("diagram/%d/%s/%s/%s", request->detail, request->schema ?: "",
                       request->focus != NULL ? request->focus->name : "", self->database);
  dba_kept_state_load (self->core, request->key, places_loaded_cb, request);
}

static void
catalog_changed_cb (DbaDiagramView *self)
{
  dba_diagram_bar_set_catalog (self->bar, dba_catalog_loader_get_catalog (self->loader));
  rebuild (self);
}

static void
failed_cb (DbaDiagramView *self, const GError *error)
{
  g_autofree char *text = dba_error_describe (error);

  if (dba_catalog_loader_get_catalog (self->loader) == NULL)
    show_status (self, "dialog-warning-symbolic", _ ("Cannot Read the Schema"), text);
}

static void
search_changed_cb (DbaDiagramView *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->search_entry));
  int box = dba_diagram_find (dba_diagram_canvas_get_scene (self->canvas)->diagram, text);

  if (box >= 0)
    dba_diagram_canvas_go_to (self->canvas, box);
  dba_widget_set_class (self->search_entry, "error", box < 0 && text[0] != '\0');
}

static void
search_ended_cb (DbaDiagramView *self)
{
  search_changed_cb (self);
  gtk_editable_set_text (GTK_EDITABLE (self->search_entry), "");
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
}

static const DbaTable *
get_selected (DbaDiagramView *self)
{
  const DbaScene *scene = dba_diagram_canvas_get_scene (self->canvas);

  return DBA_BOX (scene->diagram, scene->selected)->table;
}

static void
activated_cb (DbaDiagramView *self)
{
  dba_diagram_view_focus (self, get_selected (self)->schema, get_selected (self)->name);
}

static void
show_neighbours_action (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  activated_cb (view);
  gtk_widget_grab_focus (GTK_WIDGET (DBA_DIAGRAM_VIEW (view)->canvas));
}

static void
selected_cb (DbaDiagramView *self)
{
  const DbaScene *scene = dba_diagram_canvas_get_scene (self->canvas);
  GAction *action = g_action_map_lookup_action (G_ACTION_MAP (self->actions), "show-neighbours");

  dba_diagram_bar_describe (self->bar, scene);
  g_simple_action_set_enabled (G_SIMPLE_ACTION (action),
                               scene->selected >= 0 && scene->selected != scene->diagram->focus);
}

static void
kept_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkWidget) view = data;
  g_autoptr (GError) error = NULL;

  g_task_propagate_pointer (G_TASK (result), &error);
  if (error != NULL && gtk_widget_get_root (view) != NULL)
    dba_ui_report (view, error);
}

static void
moved_cb (DbaDiagramView *self)
{
  g_autoptr (JsonObject) places =
      dba_scene_dup_places (dba_diagram_canvas_get_scene (self->canvas));

  dba_kept_state_save (self->core, self->key, places, kept_cb, g_object_ref (self));
}

static void
menu_cb (DbaDiagramView *self, const GdkRectangle *place)
{
  static const char *const items[][2] = {
    { N_ ("Show Its _Neighbours"), "win.show-diagram" },
    { N_ ("_Browse Rows"), "win.browse-table" },
    { N_ ("Show _Structure"), "win.show-structure" },
  };
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; i < G_N_ELEMENTS (items); i++)
    dba_menu_add_item (
        menu, _ (items[i][0]), items[i][1],
        g_variant_new ("(ss)", get_selected (self)->schema, get_selected (self)->name));
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (self->popover), G_MENU_MODEL (menu));
  gtk_popover_set_pointing_to (self->popover, place);
  gtk_popover_popup (self->popover);
}

static DbaPicture *
new_export (GtkWidget *widget)
{
  return dba_scene_new_export (dba_diagram_canvas_get_scene (DBA_DIAGRAM_VIEW (widget)->canvas),
                               widget);
}

static void
save_cb (GtkWidget *widget, GFile *file)
{
  dba_picture_save (new_export (widget), widget, file);
}

static void
save_action (GSimpleAction *action, GVariant *extension, gpointer view)
{
  g_autofree char *name = g_strconcat (DBA_DIAGRAM_VIEW (view)->name ?: _ ("Diagram"), ".",
                                       g_variant_get_string (extension, NULL), NULL);

  dba_ui_choose_save_file (view, _ ("Save Diagram"), name, save_cb);
}

static void
copy_action (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  dba_picture_copy_to_clipboard (new_export (view), view);
}

static void
zoom_action (GSimpleAction *action, GVariant *direction, gpointer view)
{
  DbaDiagramCanvas *canvas = DBA_DIAGRAM_VIEW (view)->canvas;

  if (g_variant_get_int32 (direction) == 0)
    dba_diagram_canvas_fit (canvas);
  else
    dba_diagram_canvas_zoom (canvas,
                             g_variant_get_int32 (direction) > 0 ? ZOOM_STEP : 1 / ZOOM_STEP);
}

static void
show_all_action (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  if (DBA_DIAGRAM_VIEW (view)->name != NULL)
    dba_diagram_view_focus (view, NULL, NULL);
}

static void
arrange_action (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  DbaDiagramView *self = view;
  g_autoptr (JsonObject) none = json_object_new ();

  dba_kept_state_save (self->core, self->key, none, kept_cb, g_object_ref (self));
  rebuild (self);
}

static void
detail_changed_cb (GSimpleAction *action, GVariant *detail, gpointer view)
{
  g_simple_action_set_state (action, detail);
  rebuild (view);
}

static void
dba_diagram_view_dispose (GObject *object)
{
  DbaDiagramView *self = DBA_DIAGRAM_VIEW (object);

  dba_cancel_and_clear (&self->cancellable);
  g_clear_object (&self->loader);
  g_clear_object (&self->actions);
  g_clear_object (&self->core);
  g_clear_pointer (&self->database, g_free);
  g_clear_pointer (&self->key, g_free);
  g_clear_pointer (&self->schema, g_free);
  g_clear_pointer (&self->name, g_free);

  G_OBJECT_CLASS (dba_diagram_view_parent_class)->dispose (object);
}

static void
dba_diagram_view_class_init (DbaDiagramViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_diagram_view_dispose;

  g_type_ensure (DBA_TYPE_DIAGRAM_BAR);
  g_type_ensure (DBA_TYPE_DIAGRAM_CANVAS);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/diagram/dba-diagram-view.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaDiagramView, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaDiagramView, status);
  gtk_widget_class_bind_template_child (widget_class, DbaDiagramView, content);
  gtk_widget_class_bind_template_child (widget_class, DbaDiagramView, search_entry);
  gtk_widget_class_bind_template_child (widget_class, DbaDiagramView, all_button);
  gtk_widget_class_bind_template_child (widget_class, DbaDiagramView, canvas);
  gtk_widget_class_bind_template_child (widget_class, DbaDiagramView, bar);
  gtk_widget_class_bind_template_child (widget_class, DbaDiagramView, popover);
  gtk_widget_class_bind_template_callback (widget_class, search_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, search_ended_cb);
  gtk_widget_class_bind_template_callback (widget_class, activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, menu_cb);
  gtk_widget_class_bind_template_callback (widget_class, selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, moved_cb);
  gtk_widget_class_bind_template_callback (widget_class, rebuild);
}

static void
dba_diagram_view_init (DbaDiagramView *self)
{
  static const GActionEntry entries[] = {
    { "save", save_action, "s" },
    { "copy", copy_action },
    { "zoom", zoom_action, "i" },
    { "show-all", show_all_action },
    { "arrange", arrange_action },
    { "detail", NULL, "i", "0", detail_changed_cb },
    { "show-neighbours", show_neighbours_action },
  };

  gtk_widget_init_template (GTK_WIDGET (self));

  /* On the content, so that the actions exist only where there is a diagram. */
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  gtk_widget_insert_action_group (self->content, "diagram", G_ACTION_GROUP (self->actions));
}

GtkWidget *
dba_diagram_view_new (DbaCore *core, DbaGuard *guard)
{
  DbaDiagramView *self = g_object_new (DBA_TYPE_DIAGRAM_VIEW, NULL);

  self->core = g_object_ref (core);
  self->database = g_strdup (dba_core_get_database_id (guard));
  self->loader = dba_catalog_loader_new (guard);
  g_signal_connect_swapped (self->loader, "catalog-changed", G_CALLBACK (catalog_changed_cb), self);
  g_signal_connect_swapped (self->loader, "failed", G_CALLBACK (failed_cb), self);

  return GTK_WIDGET (self);
}

void
dba_diagram_view_focus (DbaDiagramView *self, const char *schema, const char *name)
{
  g_autofree char *old_schema = g_steal_pointer (&self->schema);
  g_autofree char *old_name = g_steal_pointer (&self->name);

  if (name != NULL && name[0] != '\0')
    {
      self->schema = g_strdup (schema);
      self->name = g_strdup (name);
    }

  /* Asking for what is showing keeps the view where the person put it. */
  if (g_strcmp0 (self->schema, old_schema) != 0 || g_strcmp0 (self->name, old_name) != 0)
    rebuild (self);
}
