#include "ui/common/dba-wrap-layout.h"

/* Returns: the height of them all. */
static int
arrange (GtkWidget *widget, int width, gboolean allocate)
{
  int x = 0, y = 0, bottom = 0;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      GtkAllocation place = { 0 };
      int least = 0;

      if (!gtk_widget_should_layout (child))
        continue;

      gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &least, &place.width, NULL, NULL);
      if (x > 0 && x + place.width > width)
        {
          x = 0;
          y = bottom;
        }
      if (x + place.width > width || gtk_widget_compute_expand (child, GTK_ORIENTATION_HORIZONTAL))
        place.width = MAX (width - x, least);

      gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, place.width, NULL, &place.height, NULL,
                          NULL);
      place.x = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL ? width - x - place.width : x;
      place.y = y;
      if (allocate)
        gtk_widget_size_allocate (child, &place, -1);

      x += place.width;
      bottom = MAX (bottom, y + place.height);
    }

  return bottom;
}

static GtkSizeRequestMode
request_mode_cb (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
measure_cb (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
            int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural = 0;
  if (orientation == GTK_ORIENTATION_VERTICAL)
    {
      *minimum = *natural = arrange (widget, for_size >= 0 ? for_size : G_MAXINT16, FALSE);
      return;
    }

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      int least = 0, wanted = 0;

      gtk_widget_measure (child, orientation, -1, &least, &wanted, NULL, NULL);
      *minimum = MAX (*minimum, least);
      *natural += wanted;
    }
}

static void
allocate_cb (GtkWidget *widget, int width, int height, int baseline)
{
  arrange (widget, width, TRUE);
}

GtkLayoutManager *
dba_wrap_layout_new (void)
{
  return gtk_custom_layout_new (request_mode_cb, measure_cb, allocate_cb);
}
