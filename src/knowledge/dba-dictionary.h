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

/* The documentation piece by piece, for a reader that pages, searches or has a budget. */
typedef struct _DbaDictionary DbaDictionary;

/* @for_model leaves out the defaults of masked columns, and notes that name what is out of scope.
 * Without it, @catalog may also be the connection's whole one. */
DbaDictionary *dba_dictionary_new (DbaGuard *guard, DbaCatalog *catalog, gboolean for_model,
                                   GCancellable *cancellable);
void dba_dictionary_free (DbaDictionary *self);

/* The title, what the database is, and the person's description and glossary. */
void dba_dictionary_append_opening (DbaDictionary *self, GString *out);
void dba_dictionary_append_table (DbaDictionary *self, GString *out, const DbaTable *table);

/* Returns: (element-type DbaTable): those that @names, as people write them, stand for, each once;
 * all of them for NULL or none. */
GPtrArray *dba_dictionary_find_tables (DbaCatalog *catalog, const char *const *names,
                                       GError **error);

/* The state of the window's tab that shows those tables. */
JsonObject *dba_dictionary_new_tab (DbaCatalog *catalog, GPtrArray *tables);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaDictionary, dba_dictionary_free)
