#pragma once

#include "db/dba-indexer.h"

/* One index, and what is known of it short of building it. */
typedef struct
{
  DbaIndexSpec *spec;
  char *statement;   /* exactly what would run */
  gboolean online;   /* the table can be written to meanwhile */
  char *covered_by;  /* an index that already does its work, or NULL */
  gint64 size_bytes; /* roughly; -1 if unknown */

  DbaEvidence evidence;
  DbaPlan *plan;  /* the query's with it; NULL unless the engine itself tried it */
  gboolean used;  /* by that plan */
  gboolean helps; /* by enough to be worth having */
  double before;  /* the planner's cost for DBA_EVIDENCE_HYPOTHETICAL, and otherwise rows */
  double after;
  char *companion; /* the title of another index without which none of that holds, or NULL */

  GPtrArray *notes; /* of translated sentences: what it costs, and what to beware of */
} DbaIndexProposal;

/* Not changed once it is shared. */
typedef struct
{
  char *sql;            /* the query, or NULL */
  DbaPlan *plan;        /* its plan as things are, or NULL */
  DbaEvidence evidence; /* the best that this database can give */
  guint n_tried;
  GPtrArray *proposals; /* of DbaIndexProposal, best first */
} DbaIndexAdvice;

/* Blocks, and changes nothing. Takes @spec, which has been resolved and checked, and gives its one
 * proposal; with NULL it gives the candidates that help the lab's query. Names are made up to be
 * free in @whole, of which the lab's catalog may be a part. */
DbaIndexAdvice *dba_index_advice_new (DbaIndexLab *lab, DbaCatalog *whole, DbaIndexSpec *spec,
                                      GError **error);
void dba_index_advice_free (DbaIndexAdvice *self);

/* Translated sentences: what the proposal would do for the query; and what that rests on. */
char *dba_index_proposal_dup_effect (const DbaIndexProposal *self);
const char *dba_evidence_get_description (DbaEvidence evidence);

/* A stable word for scripts, such as "hypothetical". */
const char *dba_evidence_get_name (DbaEvidence evidence);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaIndexAdvice, dba_index_advice_free)
