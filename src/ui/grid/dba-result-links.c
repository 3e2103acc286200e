/* Following foreign keys. The rows that one leads to show in a second view, stacked on this one, so
 * going back finds everything as it was left. */

#include "ui/common/dba-menus.h"
#include "ui/grid/dba-result-view-private.h"
#include "ui/grid/dba-row-link.h"

#include <glib/gi18n.h>

#define FIRST_ROWS 10000
#define MAX_LISTED_LINKS 30

static DbaRowLink *
find_outward (DbaResultView *self, guint column)
{
  return self->catalog != NULL ? dba_row_link_find_outward (self->catalog, self->source, column)
                               : NULL;
}

void
dba_result_view_mark_links (DbaResultView *self)
{
  DbaGridColumns *columns = dba_grid_get_columns (self->grid);
  gboolean changed = FALSE;

  g_clear_pointer (&self->catalog, dba_catalog_unref);
  if (self->guard != NULL)
    self->catalog = dba_connection_dup_catalog (dba_guard_get_connection (self->guard));

  for (guint i = 0; i < columns->n_all; i++)
    {
      g_autoptr (DbaRowLink) link = find_outward (self, i);
      const char *table = link != NULL ? link->table : NULL;

      if (g_strcmp0 (table, columns->all[i].link) == 0)
        continue;

      changed = TRUE;
      g_free (columns->all[i].link);
      columns->all[i].link = g_strdup (table);
      dba_grid_fit_column (self->grid, i);
    }

  if (changed)
    dba_grid_update_columns (self->grid);
}

/* Fills the cell menu's section of links, for the cell at the cursor. */
void
dba_result_view_list_links (DbaResultView *self)
{
  const DbaCell *row = dba_grid_get_cells (self->grid);
  guint column = dba_grid_get_column (self->grid);
  g_autoptr (GMenu) submenu = g_menu_new ();
  g_autoptr (DbaRowLink) outward = NULL;
  g_autoptr (GPtrArray) inward = NULL;

  g_menu_remove_all (self->links_menu);
  if (row == NULL || self->catalog == NULL)
    return;

  outward = find_outward (self, column);
  if (outward != NULL && dba_row_link_leads_from (outward, row))
    g_menu_append (self->links_menu, _ ("_Go to Referenced Row"), "result.follow");

  inward = dba_row_link_find_inward (self->catalog, self->source, column);
  for (guint i = 0; i < MIN (inward->len, MAX_LISTED_LINKS); i++)
    if (dba_row_link_leads_from (inward->pdata[i], row))
      {
        g_autofree char *phrase = dba_row_link_describe (inward->pdata[i], row);
        g_autofree char *label = dba_menu_label_from_text (phrase);

        dba_menu_add_item (submenu, label, "result.follow-inward", g_variant_new_uint32 (i));
      }

  if (g_menu_model_get_n_items (G_MENU_MODEL (submenu)) > 0)
    g_menu_append_submenu (self->links_menu, _ ("Rows That Refer to _This"),
                           G_MENU_MODEL (submenu));
}

void
dba_result_view_close_linked (DbaResultView *self)
{
  GtkWidget *linked = GTK_WIDGET (g_steal_pointer (&self->linked));
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;

  if (linked == NULL)
    return;

  gtk_stack_set_visible_child (self->stack, self->content);
  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self->grid));
  gtk_stack_remove (self->stack, linked);
}

static void
back_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkWidget *outer = gtk_widget_get_ancestor (gtk_widget_get_parent (widget), DBA_TYPE_RESULT_VIEW);

  if (outer != NULL)
    dba_result_view_close_linked (DBA_RESULT_VIEW (outer));
}

typedef struct
{
  DbaOrigin *origin;
  char *title; /* NULL to take the place of the view's own rows */
  DbaResult *rows;
} Following;

static void
following_free (gpointer data)
{
  Following *work = data;

  dba_origin_unref (work->origin);
  g_clear_object (&work->rows);
  g_free (work->title);
  g_free (work);
}

static gboolean
following_run (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Following *work = data;

  work->rows =
      dba_origin_fetch (work->origin, work->title != NULL ? FIRST_ROWS : 0, cancellable, error);
  return work->rows != NULL;
}

static void fetch (DbaResultView *self, DbaOrigin *origin, char *title);

static void
load_all_cb (DbaResultView *linked)
{
  fetch (linked, dba_origin_ref (linked->origin), NULL);
}

static DbaResultView *
open_linked (DbaResultView *self, const char *title)
{
  DbaResultView *linked = DBA_RESULT_VIEW (dba_result_view_new ());

  dba_result_view_close_linked (self);
  self->linked = linked;
  gtk_label_set_text (linked->back_title, title);
  gtk_widget_set_visible (linked->back_bar, TRUE);
  g_signal_connect (linked, "load-all", G_CALLBACK (load_all_cb), NULL);

  gtk_stack_add_child (self->stack, GTK_WIDGET (linked));
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (linked));
  gtk_widget_grab_focus (GTK_WIDGET (linked));
  return linked;
}

static void
following_done (gpointer widget, gpointer data)
{
  DbaResultView *self = widget;
  Following *work = data;

  dba_result_view_set_result (work->title != NULL ? open_linked (self, work->title) : self,
                              work->rows, self->guard, dba_origin_get_statement (work->origin));
}

static const DbaJobType following_job = { following_run, following_done,
                                          .free_data = following_free };

/* Takes @origin and @title. */
static void
fetch (DbaResultView *self, DbaOrigin *origin, char *title)
{
  Following *work = g_new (Following, 1);

  *work = (Following){ origin, title };
  dba_job_start (&self->following, &following_job, self, work);
  dba_job_bar_watch (self->work_bar, &self->following, _ ("Loading…"));
}

/* Outward, unless there is the @index of an inward link. */
static void
follow_cb (GtkWidget *widget, const char *action, GVariant *index)
{
  DbaResultView *self = DBA_RESULT_VIEW (widget);
  const DbaCell *row = dba_grid_get_cells (self->grid);
  guint column = dba_grid_get_column (self->grid);
  g_autoptr (DbaRowLink) link = NULL;
  g_autoptr (GPtrArray) inward = NULL;

  if (row == NULL || self->catalog == NULL)
    return;

  if (index == NULL)
    link = find_outward (self, column);
  else
    {
      inward = dba_row_link_find_inward (self->catalog, self->source, column);
      if (g_variant_get_uint32 (index) < inward->len)
        link = g_ptr_array_steal_index (inward, g_variant_get_uint32 (index));
    }

  if (link != NULL && dba_row_link_leads_from (link, row))
    fetch (self, dba_row_link_to_origin (link, row, self->guard),
           dba_row_link_describe (link, row));
}

void
dba_result_view_install_links (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "result.follow", NULL, follow_cb);
  gtk_widget_class_install_action (widget_class, "result.follow-inward", "u", follow_cb);
  gtk_widget_class_install_action (widget_class, "result.back", NULL, back_cb);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_ALT_MASK, "result.follow",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Left, GDK_ALT_MASK, "result.back",
                                       NULL);
}
