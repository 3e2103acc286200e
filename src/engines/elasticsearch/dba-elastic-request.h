#pragma once

#include "engines/elasticsearch/dba-elastic.h"

typedef enum
{
  DBA_ELASTIC_SEARCH,
  DBA_ELASTIC_COUNT,
  DBA_ELASTIC_LOOK,  /* any other request that only reads */
  DBA_ELASTIC_OTHER, /* may write */
} DbaElasticAction;

/* What a search's rows are. */
typedef enum
{
  DBA_ELASTIC_HITS,
  DBA_ELASTIC_TOTAL,
  DBA_ELASTIC_BUCKETS,
} DbaElasticShape;

/* A statement: a search as one JSON object, whose "index" says where, or a method and a path as
 * in the vendors' consoles, with any body after them. */
typedef struct
{
  DbaElasticAction action;
  char *method;
  char *path;       /* escaped, with its options */
  char *options;    /* after the question mark; NULL if there are none that matter */
  char *index;      /* of a search or a count; NULL for the connection's */
  GString *text;    /* the body, with its values bound and blanks for its comments */
  DbaJsonSpan body; /* absent if there is none, or it is a list of lines */
  gboolean has_lines;
} DbaElasticRequest;

/* Without a @run, each parameter is 1. */
DbaElasticRequest *dba_elastic_request_new (const char *statement, const DbaRun *run,
                                            GError **error);
void dba_elastic_request_free (DbaElasticRequest *self);

DbaElasticShape dba_elastic_request_get_shape (const DbaElasticRequest *self);

/* An open brace, and a comma after each member of the body but "index" and the @skipped, which end
 * in NULL. dba_elastic_close_object() ends such an object. */
GString *dba_elastic_request_open_body (const DbaElasticRequest *self, const char *const *skipped);
void dba_elastic_close_object (GString *text);

/* Under either of the key's spellings. */
DbaJsonSpan dba_elastic_get_aggregations (DbaJsonSpan parent);

/* The key that says what kind of aggregation this is. @settings may be NULL. */
char *dba_elastic_dup_aggregation_type (DbaJsonSpan aggregation, DbaJsonSpan *settings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaElasticRequest, dba_elastic_request_free)
