#pragma once

#include "db/dba-driver.h"
#include "table/dba-row-document.h"

/* Turns a stream of nested documents into a driver's rows. An object's fields become dotted
 * columns, and an array stays whole, as JSON. The columns come from the first documents, which are
 * held back until then; after those, one document is in memory at a time.
 *
 * Where more documents follow, or there are too many fields, the last column is DBA_OTHER_FIELDS:
 * NULL, or a JSON object of the fields that have no column, by their dotted names. No value is in a
 * row twice, and none is lost; a missing field is NULL. For masking, that column may hold any
 * field, and the column "a.b" may hold the field a.b and all that is below it. */
typedef struct _DbaDocuments DbaDocuments;

/* Adds the fields of the next document. FALSE is the end, or a failure if @error is set. */
typedef gboolean (*DbaDocumentFunc) (DbaDocuments *documents, gpointer user_data, GError **error);

DbaDocuments *dba_documents_new (DbaDocumentFunc read, gpointer user_data);
void dba_documents_free (DbaDocuments *self);

/* Makes a column whether or not a document has the field. Columns keep the order in which they
 * were declared or met. @type may be NULL. */
void dba_documents_declare (DbaDocuments *self, const char *name, const char *type, DbaKind kind);

/* For a driver's execute() and next(). Rows that were read before a failure come before it. */
gboolean dba_documents_start (DbaDocuments *self, DbaRun *run, GError **error);
gboolean dba_documents_next (DbaDocuments *self, DbaRun *run, GError **error);

/* For a DbaDocumentFunc. Everything is copied. What is added between enter and leave belongs to the
 * object under @key. @type is the engine's name for the value's type, or NULL. */
void dba_documents_add (DbaDocuments *self, const char *key, const DbaCell *value,
                        const char *type);
void dba_documents_enter (DbaDocuments *self, const char *key);
void dba_documents_leave (DbaDocuments *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaDocuments, dba_documents_free)
