/* Preloaded into the window on a current GTK, which leaves the padding of a widget's ancestors out
 * of the position that it tells AT-SPI, so that a test's pointer would miss. With this, a widget's
 * position "within its parent" is what GTK 4.8 calls its position within the window. */

#include <gtk/gtk.h>

#if GTK_CHECK_VERSION(4, 10, 0)

static gboolean
get_bounds (GtkAccessible *accessible, int *x, int *y, int *width, int *height)
{
  GtkWidget *widget = GTK_WIDGET (accessible);
  GtkWidget *root = GTK_WIDGET (gtk_widget_get_root (widget));
  graphene_point_t corner = { 0 };

  if (root == NULL || !gtk_widget_compute_point (widget, root, graphene_point_zero (), &corner))
    return FALSE;

  *x = (int) corner.x;
  *y = (int) corner.y;
  *width = gtk_widget_get_width (widget);
  *height = gtk_widget_get_height (widget);

  return TRUE;
}

__attribute__ ((constructor)) static void
replace_bounds (void)
{
  GtkAccessibleInterface *interface =
      g_type_interface_peek (g_type_class_ref (GTK_TYPE_WIDGET), GTK_TYPE_ACCESSIBLE);

  interface->get_bounds = get_bounds;
  g_unsetenv ("LD_PRELOAD");
}

#endif
