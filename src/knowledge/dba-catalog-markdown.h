#pragma once

#include "guard/dba-guard.h"

/* The pieces that the data dictionary and the insights have in common. */

/* The name as people read it: not quoted, and qualified outside the default schema. */
char *dba_catalog_dup_plain_name (DbaCatalog *catalog, const DbaTable *table);

/* As code: orders, or orders.total, or order_items (order_id, line). @columns, which are names,
 * may be NULL. */
void dba_catalog_markdown_append_place (GString *out, DbaCatalog *catalog, const DbaTable *table,
                                        GPtrArray *columns);

/* A paragraph of the server's version and the counts of tables and views, and then one for the
 * person's description. */
void dba_catalog_markdown_append_summary (GString *out, DbaGuard *guard, DbaCatalog *catalog);

/* A paragraph for each line of plain text. @text may be NULL. */
void dba_catalog_markdown_append_paragraphs (GString *out, const char *text);
