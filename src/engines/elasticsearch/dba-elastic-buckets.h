#pragma once

#include "engines/elasticsearch/dba-elastic-request.h"

/* The endings of the columns that count a bucket's documents, and those in no bucket. */
#define DBA_ELASTIC_DOC_COUNT ".doc_count"
#define DBA_ELASTIC_OTHER_DOCS ".other_docs"

/* A JSON array with an object for each innermost bucket, which holds the keys and the metrics of
 * those around it too. Every member is named after an aggregation, or a source of a composite one,
 * alone or before a dot. @asked is the request's aggregations, and @answer the reply's. */
GString *dba_elastic_flatten_buckets (DbaJsonSpan asked, DbaJsonSpan answer);
