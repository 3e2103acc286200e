#pragma once

#include <gtk/gtk.h>

/* A scrolling column of rows of any height, of which only those near the viewport have widgets.
 * GtkListView keeps two hundred, builds them all in one frame, and cannot stay at its end. */
#define DBA_TYPE_LAZY_LIST (dba_lazy_list_get_type ())
G_DECLARE_FINAL_TYPE (DbaLazyList, dba_lazy_list, DBA, LAZY_LIST, GtkWidget)

typedef struct
{
  GtkWidget *(*build) (gpointer item); /* floating, or kept alive by the item */
  int (*guess_height) (gpointer item);
} DbaRowFactory;

/* Once. @factory must outlive the list. */
void dba_lazy_list_bind (DbaLazyList *self, GListModel *model, const DbaRowFactory *factory);

/* Keeps the last row in view, until the person scrolls up and again when they scroll back. */
void dba_lazy_list_follow (DbaLazyList *self);

/* Follows only until the row at @index reaches the top, or no further if it is past that. It lasts
 * until the person scrolls, or the list is next asked to follow. */
void dba_lazy_list_stop_at (DbaLazyList *self, guint index);

/* Keeps the rows where they are while one of them grows. */
void dba_lazy_list_hold (DbaLazyList *self);
