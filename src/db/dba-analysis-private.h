#pragma once

#include "db/dba-analyzer.h"

/* The trace follows values from stored columns to a result. It need not resolve a name as the
 * engine would, only never more narrowly: a name stands for every column in sight that it could
 * mean, and one that matches nothing stands for them all. */

/* A column of a table, subquery or result. */
typedef struct
{
  const char *name;    /* NULL if the engine makes one up, so that any name may mean it */
  const char *key;     /* the name, folded so that whatever an engine finds equal is equal */
  GHashTable *origins; /* or NULL */
  gboolean floating;   /* its position is unknown; without a name, it is any number of columns */
  gboolean hidden;
  gboolean guessed; /* its name may really be its SQL text */
} DbaField;

/* One entry of a FROM clause. */
typedef struct
{
  const DbaNode *node;
  const char *key;       /* of its alias or name, or NULL */
  GPtrArray *fields;     /* of DbaField */
  DbaRelation *relation; /* or NULL */
  gboolean unstarred;    /* another source gives its columns to a bare star */
} DbaSource;

typedef struct
{
  const DbaNode *node;
  GPtrArray *fields; /* NULL until it has been traced once */
} DbaCte;

/* What names can mean at one level of a statement. */
typedef struct _DbaLevel DbaLevel;

struct _DbaLevel
{
  DbaLevel *outer;
  GPtrArray *sources; /* of DbaSource, or NULL */
  GPtrArray *outputs; /* of DbaField: the select list so far, or NULL */
  gboolean reordered; /* a join shares columns, which engines order in their own ways */
  DbaCte *ctes;
  guint n_ctes;    /* that are in sight */
  guint n_settled; /* that have been traced in this pass */
  gboolean unsettled_used;
  gboolean defining;    /* its CTEs are being traced */
  gboolean provisional; /* one of them was used before it had fields */
  GPtrArray *aliases;   /* of DbaNode: the ALIASes of a query, or NULL */
};

struct _DbaTrace
{
  GError *error; /* once it is set, every step returns at once */
  guint64 work;
  guint view_depth;
  gboolean calls_routine; /* a planner may run it, and print what it gave */
  gboolean has_paths;     /* its dialect may rename a column; see dba_trace_spell() */
  GSList *expanding;      /* of DbaNode: the ALIASes that are being followed */
  guint depth;            /* of expressions and the queries in them */
  GStringChunk *strings;
  GPtrArray *all_fields; /* these two own everything that the trace makes */
  GPtrArray *all_lists;
  GHashTable *by_name; /* a name as written -> DbaRelation */
  GHashTable *traced;  /* DbaRelation -> its fields */
  DbaField *strays;
  DbaField *named; /* what is read other than through a star */
  GPtrArray *outputs;
};

/* dba-analysis-fields.c */
gboolean dba_trace_spend (DbaTrace *self, guint work);
const char *dba_trace_fold (DbaTrace *self, const char *name);
GPtrArray *dba_trace_new_list (DbaTrace *self);
DbaField *dba_trace_add_field (DbaTrace *self, GPtrArray *fields, const char *name);
DbaField *dba_trace_copy_field (DbaTrace *self, GPtrArray *fields, const DbaField *field);
void dba_trace_add_origin (DbaField *field, DbaOrigin *origin);
void dba_trace_merge (DbaTrace *self, DbaField *into, const DbaField *from);
void dba_trace_merge_all (DbaTrace *self, DbaField *into, GPtrArray *fields, guint from);
guint dba_trace_count_placed (GPtrArray *fields);
guint64 dba_trace_weigh (GPtrArray *fields);
GPtrArray *dba_trace_rename (DbaTrace *self, GPtrArray *fields, GPtrArray *names);
void dba_trace_combine (DbaTrace *self, GPtrArray *into, GPtrArray *fields);

/* dba-analysis-query.c */
GPtrArray *dba_trace_query (DbaAnalysis *analysis, DbaLevel *outer, const DbaNode *node);

/* dba-analysis-names.c. @into is NULL where the values go nowhere. */
void dba_trace_expression (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node,
                           DbaField *into);
void dba_trace_star (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node,
                     GPtrArray *fields);
void dba_trace_read (DbaAnalysis *analysis, DbaField *into, const DbaField *field);
void dba_trace_read_source (DbaAnalysis *analysis, DbaField *into, const DbaSource *source);
GPtrArray *dba_trace_find_sources (DbaLevel *level, const char *key);
void dba_trace_read_everything (DbaAnalysis *analysis);

/* dba-analysis-paths.c */
GPtrArray *dba_trace_spell (DbaTrace *self, const char *name);
gboolean dba_trace_answers_to (DbaTrace *self, const DbaField *field, GPtrArray *keys);
gboolean dba_trace_has_alias (DbaTrace *self, DbaLevel *level, const char *name);
gboolean dba_trace_has_column (DbaTrace *self, DbaLevel *level, const char *name);
void dba_trace_path (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *node, DbaField *into);
void dba_trace_aliases (DbaAnalysis *analysis, DbaLevel *level, DbaField *field);

/* dba-analysis-tables.c. NULL is a failure, or a table that may be absent and is. */
DbaRelation *dba_trace_open (DbaAnalysis *analysis, const char *schema, const char *name,
                             gboolean optional);

GPtrArray *dba_trace_definition (DbaAnalysis *analysis, const char *name, const DbaNode *query);

/* dba-analysis-catalogs.c */
gboolean dba_trace_admit_catalog (DbaAnalysis *analysis, DbaRelation *relation);
void dba_trace_check_pins (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *select);
void dba_trace_check_argument (DbaAnalysis *analysis, DbaLevel *level, const DbaNode *call);
void dba_trace_check_listing (DbaAnalysis *analysis, const DbaNode *node);
