#pragma once

#include "ui/schema/dba-schema-node.h"

#include <gtk/gtk.h>

/* One line of the schema tree. A list view makes 200 rows at a time, which as boxes of labels and
 * images would stall the window, so a row is one widget that lays its text out only when drawn. */
#define DBA_TYPE_SCHEMA_ROW (dba_schema_row_get_type ())
G_DECLARE_FINAL_TYPE (DbaSchemaRow, dba_schema_row, DBA, SCHEMA_ROW, GtkWidget)

typedef enum
{
  DBA_ROW_MARK_NONE,
  DBA_ROW_MARK_MASKED,
  DBA_ROW_MARK_OUT_OF_SCOPE,
} DbaRowMark;

typedef enum
{
  DBA_ROW_PART_TITLE,
  DBA_ROW_PART_EXPANDER,
  DBA_ROW_PART_MENU,
} DbaRowPart;

GtkWidget *dba_schema_row_new (void);

/* @words, which may be NULL, are shown in bold. */
void dba_schema_row_set_node (DbaSchemaRow *self, DbaSchemaNode *node, DbaRowMark mark,
                              const char *const *words);
DbaSchemaNode *dba_schema_row_get_node (DbaSchemaRow *self);
DbaRowPart dba_schema_row_get_part_at (DbaSchemaRow *self, double x);
