#pragma once

#include "engines/mongodb/dba-mongodb-client.h"

/* A field that some of a collection's documents have. */
typedef struct
{
  char *path;       /* dotted; an array's items count as the array itself */
  GPtrArray *types; /* of their static names, without null */
  GPtrArray *item_types;
  DbaKind kind;  /* DBA_KIND_NULL if it has several */
  guint n_found; /* the documents in which it has a value */
  guint found_in;
  gboolean has_members; /* at least once it is an object with fields */
} DbaMongodbField;

/* What a few documents, picked at random, say of a collection. */
typedef struct
{
  guint n_documents;
  GPtrArray *fields; /* of DbaMongodbField, each after the one that holds it */
  GHashTable *by_path;
} DbaMongodbSample;

/* A view gives its first documents instead, since picking would run it to its end. */
DbaMongodbSample *dba_mongodb_sample_take (DbaMongodbClient *client, const char *database,
                                           const char *collection, gboolean is_view,
                                           GError **error);
void dba_mongodb_sample_free (DbaMongodbSample *self);

/* Such as "int or long", or "array of object". */
char *dba_mongodb_field_dup_type (const DbaMongodbField *self);
gboolean dba_mongodb_field_has_type (const DbaMongodbField *self, const char *type);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaMongodbSample, dba_mongodb_sample_free)
