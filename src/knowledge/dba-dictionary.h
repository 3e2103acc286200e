#pragma once

#include "guard/dba-guard.h"

/* A database described from its catalog and from what the person has taught; no query is run.
 * These block, on any thread. @catalog is the guard's, and @tables (of DbaTable) are some of its
 * tables, or NULL for all. The text is for the person: it holds the defaults of masked columns. */

/* Markdown: a section for each table, with its columns, keys, indexes, relations and notes. */
char *dba_dictionary_dup_documentation (DbaGuard *guard, DbaCatalog *catalog, GPtrArray *tables);

/* Plain text: a line for each table with its columns and types, then the keys that touch them. */
char *dba_dictionary_dup_context (DbaCatalog *catalog, GPtrArray *tables);

/* A few SELECTs that are valid on the table's engine, each after a "-- " line that says what it
 * shows. */
GStrv dba_dictionary_dup_examples (DbaCatalog *catalog, const DbaTable *table);
