#pragma once

#include "db/dba-connection.h"

#define DBA_TIMING_MAX_RUNS 9

/* How long one statement takes, to its last row. Zeroed, it has no runs. */
typedef struct
{
  double runs_ms[DBA_TIMING_MAX_RUNS];
  guint n_runs;
  gboolean timed_out; /* its one run is the time limit, which it outlasted */
} DbaTiming;

typedef enum
{
  DBA_PACE_ALIKE, /* within the noise */
  DBA_PACE_FASTER,
  DBA_PACE_SLOWER,
} DbaPace;

/* Blocks. Runs the statement once more, and reads every row. */
gboolean dba_timing_add_run (DbaTiming *self, DbaSession *session, const DbaStatement *statement,
                             GCancellable *cancellable, GError **error);

double dba_timing_get_median (const DbaTiming *self);

/* What @after is, next to @before. */
DbaPace dba_timing_compare (const DbaTiming *before, const DbaTiming *after);

/* A stable word for scripts. */
const char *dba_pace_get_name (DbaPace pace);

/* Translated: "12 times faster"; and "48 ms (median of 9 runs)". */
char *dba_timing_dup_verdict (const DbaTiming *before, const DbaTiming *after);
char *dba_timing_dup_figure (const DbaTiming *self);
