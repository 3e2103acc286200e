#pragma once

#include "llm/dba-message.h"
#include "table/dba-result.h"

/* Figures and times as every pane words them. */

char *dba_wording_duration (gint64 elapsed_us);
char *dba_wording_row_count (gulong n_rows);

/* The same, but "First 100 rows" of a result that has more. */
char *dba_wording_rows (DbaResult *result);

/* Such as "12.4k tokens · $0.03". What the provider did not report is called unknown. */
char *dba_wording_usage (const DbaUsage *usage);

/* The time of day, weekday or date: as little as tells it apart, seen from @now. */
char *dba_wording_time (gint64 time, GDateTime *now);
