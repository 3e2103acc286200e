#pragma once

#include "db/dba-analysis.h"
#include "engines/mongodb/dba-mongodb-sample.h"

/* Where the parts of a value may come from. An array is like its items, and NULL is a value that
 * holds nothing stored. A flow is never changed, and lives as long as the DbaMongodbFlows that made
 * it. Where there is doubt it errs towards more. */
typedef struct _DbaMongodbFlow DbaMongodbFlow;
typedef struct _DbaMongodbFlows DbaMongodbFlows;

/* A collection or a view that a statement opens. */
typedef struct
{
  DbaRelation *relation;
  DbaMongodbSample *sample;  /* NULL for a view */
  bson_t *options;           /* as listCollections gives them */
  GHashTable *origins;       /* by path, as they are needed */
  DbaMongodbFlow *documents; /* once it has been opened */
} DbaMongodbSource;

DbaMongodbFlows *dba_mongodb_flows_new (void);
void dba_mongodb_flows_free (DbaMongodbFlows *self);

/* Whether there have been too many to follow. Those made since then mean nothing. */
gboolean dba_mongodb_flows_are_spent (DbaMongodbFlows *self);

/* Takes @options and @sample. The second gives NULL for a relation that the first has not had. */
void dba_mongodb_flows_add_source (DbaMongodbFlows *self, DbaRelation *relation, bson_t *options,
                                   DbaMongodbSample *sample);
DbaMongodbSource *dba_mongodb_flows_get_source (DbaMongodbFlows *self, const char *database,
                                                const char *name);

/* The source's documents as they are stored. */
DbaMongodbFlow *dba_mongodb_flow_stored (DbaMongodbFlows *flows, DbaMongodbSource *source);

/* One or the other. */
DbaMongodbFlow *dba_mongodb_flow_either (DbaMongodbFlows *flows, DbaMongodbFlow *a,
                                         DbaMongodbFlow *b);

/* Computed from @flow, so that any part of it may hold any part of that. */
DbaMongodbFlow *dba_mongodb_flow_blend (DbaMongodbFlows *flows, DbaMongodbFlow *flow);

/* Its length or type, which tells of a value only if it was computed. */
DbaMongodbFlow *dba_mongodb_flow_measure (DbaMongodbFlows *flows, DbaMongodbFlow *flow);

/* A member by its key, and by a dotted path; and the same document with @value there. */
DbaMongodbFlow *dba_mongodb_flow_get_member (DbaMongodbFlows *flows, DbaMongodbFlow *flow,
                                             const char *key);
DbaMongodbFlow *dba_mongodb_flow_get (DbaMongodbFlows *flows, DbaMongodbFlow *flow,
                                      const char *path);
DbaMongodbFlow *dba_mongodb_flow_set (DbaMongodbFlows *flows, DbaMongodbFlow *flow,
                                      const char *path, DbaMongodbFlow *value);

/* If the flow is one collection's field and nothing else: that collection, and the field's path. */
DbaMongodbSource *dba_mongodb_flow_get_place (DbaMongodbFlow *flow, const char **path);

/* These add DbaOrigins to @origins: all that the flow holds, or a result's column of that name. */
void dba_mongodb_flow_collect (DbaMongodbFlows *flows, DbaMongodbFlow *flow, GHashTable *origins);
void dba_mongodb_flow_collect_column (DbaMongodbFlows *flows, DbaMongodbFlow *documents,
                                      const char *name, GHashTable *origins);
