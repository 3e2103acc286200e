#include "ui/plan/dba-plan-split.h"

#define MIN_SIDE 120
#define PANEL_WIDTH 256
#define WIDE_PANEL_WIDTH 330
#define WIDE 620
#define VERY_WIDE 1100
#define WIDE_FOR_TWO 480

static void
measure (GtkWidget *box, GtkOrientation orientation, int for_size, int *minimum, int *natural,
         int *minimum_baseline, int *natural_baseline)
{
  *minimum = MIN_SIDE;
  *natural = 3 * MIN_SIDE;
}

/* A child that cannot shrink so far is cut off. */
static void
place (GtkWidget *child, GtkAllocation room)
{
  int least = 0;

  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
  room.width = MAX (room.width, least);
  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, room.width, &least, NULL, NULL, NULL);
  room.height = MAX (room.height, least);
  gtk_widget_size_allocate (child, &room, -1);
}

static void
divide (GtkWidget *box, int width, int height, gboolean across, int size)
{
  GtkWidget *first = gtk_widget_get_first_child (box);
  GtkWidget *second = gtk_widget_get_last_child (box);
  GtkAllocation start = { 0, 0, width, height };
  GtkAllocation end = start;

  if (gtk_widget_should_layout (first) && gtk_widget_should_layout (second) && across)
    {
      start.width = width - size - 1;
      end = (GtkAllocation){ width - size, 0, size, height };
    }
  else if (gtk_widget_should_layout (first) && gtk_widget_should_layout (second))
    {
      start.height = height - size - 1;
      end = (GtkAllocation){ 0, height - size, width, size };
    }

  if (gtk_widget_should_layout (first))
    place (first, start);
  if (gtk_widget_should_layout (second))
    place (second, end);
}

static void
allocate_halves (GtkWidget *box, int width, int height, int baseline)
{
  gboolean across = width >= WIDE_FOR_TWO || width > height;

  divide (box, width, height, across, (across ? width : height) / 2);
}

static void
place_panel (GtkWidget *box, int width, int height, gboolean across)
{
  divide (box, width, height, across,
          across ? CLAMP (width / 4, PANEL_WIDTH, WIDE_PANEL_WIDTH) : MIN (height * 0.38, 260));
}

static void
allocate_panel (GtkWidget *box, int width, int height, int baseline)
{
  place_panel (box, width, height,
               width >= WIDE || (width >= 2 * PANEL_WIDTH && height < width * 0.7));
}

static void
allocate_panel_for_two (GtkWidget *box, int width, int height, int baseline)
{
  place_panel (box, width, height, width >= VERY_WIDE);
}

void
dba_plan_split_manage (GtkWidget *box, DbaPlanSplit split)
{
  const GtkCustomAllocateFunc allocate[] = { allocate_halves, allocate_panel,
                                             allocate_panel_for_two };

  gtk_widget_set_overflow (box, GTK_OVERFLOW_HIDDEN);
  gtk_widget_add_css_class (box, "plan-split");
  gtk_widget_set_layout_manager (box, gtk_custom_layout_new (NULL, measure, allocate[split]));
}
