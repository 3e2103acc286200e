#pragma once

#include <glib.h>
#include <graphene.h>

/* The most boxes that can be read as one drawing. */
#define DBA_MAX_LAYERED 150

/* A line between two boxes. Heights are measured from the top of each box. */
typedef struct
{
  guint from, to; /* it is drawn with @to on the left, where cycles allow */
  float from_y, to_y;
  gboolean is_distant; /* its ends do not belong together, as those in two schemas */

  /* From the layout, or NULL: the level stretches (graphene_rect_t, without height) by which the
   * line passes the boxes between its ends, from left to right. */
  GArray *lanes;
} DbaEdge;

/* Blocks; any thread. Places @frames (graphene_rect_t) so that none overlap, and may widen them.
 * Boxes that @edges (DbaEdge) join stand in layers, with no line across a box. A group too large
 * to read that way is cut into parts, and the lines between those get no lanes. */
void dba_layout_arrange (GArray *frames, GArray *edges);

/* One connected group, for dba_layout_arrange(): @members and @joins are indexes (guint) into
 * @frames and @edges. Returns: FALSE, with nothing changed, if it takes too many layers. */
gboolean dba_layout_in_layers (GArray *frames, GArray *edges, GArray *members, GArray *joins);

/* For each box, the first box of its part. Only @joins hold a part together. */
guint *dba_layout_find_parts (guint n_boxes, GArray *edges, GArray *joins);

#define DBA_FRAME(frames, index) (&g_array_index (frames, graphene_rect_t, index))
#define DBA_EDGE(edges, index) (&g_array_index (edges, DbaEdge, index))
#define DBA_INDEX(indexes, index) g_array_index (indexes, guint, index)
