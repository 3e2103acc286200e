#pragma once

#include "db/dba-catalog.h"
#include "ui/diagram/dba-layout.h"
#include "ui/theme/dba-pen.h"

/* Sizes at a zoom of 1, in pixels. */
#define DBA_BOX_FONT 13.0
#define DBA_BOX_SMALL_FONT 11.5
#define DBA_BOX_HEADER 32.0
#define DBA_BOX_ROW 21.0
#define DBA_BOX_PADDING 10.0
#define DBA_BOX_BADGE 22.0 /* the room for PK or FK */

typedef enum
{
  DBA_DETAIL_COLUMNS,
  DBA_DETAIL_KEYS,
  DBA_DETAIL_NAMES,
} DbaDetail;

typedef struct
{
  const DbaTable *table;
  char *title;
  GPtrArray *columns;  /* of the DbaTableColumns shown */
  GPtrArray *pointers; /* as the columns: "→ table" for a key whose line is not drawn, or NULL */
  guint n_more;        /* said on a last row, if not 0 */
} DbaBox;

/* Tables and their foreign keys, laid out. Immutable. */
typedef struct
{
  DbaCatalog *catalog;
  GArray *boxes;   /* of DbaBox */
  GArray *frames;  /* of graphene_rect_t, as the boxes */
  GArray *edges;   /* of DbaEdge, from the table that has the key */
  GPtrArray *keys; /* of DbaForeignKey, as the edges */
  char *home;      /* the schema that titles leave out */
  int focus;       /* the box whose neighbours the others are, or -1 */
} DbaDiagram;

#define DBA_BOX(diagram, index) (&g_array_index ((diagram)->boxes, DbaBox, index))

/* Blocks; any thread. @focus and the tables that a key joins it to; or else every table but the
 * views, of @schema unless that is NULL. Returns: NULL if it was cancelled. */
DbaDiagram *dba_diagram_new (DbaCatalog *catalog, const char *schema, const DbaTable *focus,
                             DbaDetail detail, const DbaInk *ink, GCancellable *cancellable);
DbaDiagram *dba_diagram_ref (DbaDiagram *self);
void dba_diagram_unref (DbaDiagram *self);

/* The height of the middle of a box's row, from its top. */
float dba_box_get_row_y (guint row);

/* The box whose title is most like @text, or -1. */
int dba_diagram_find (DbaDiagram *self, const char *text);

/* What a screen reader says of a box and its keys. */
char *dba_diagram_describe_box (DbaDiagram *self, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaDiagram, dba_diagram_unref)
