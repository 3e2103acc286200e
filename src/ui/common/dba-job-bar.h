#pragma once

#include "ui/common/dba-job.h"

#include <adwaita.h>

/* A line with a job's progress and a way to cancel it. It shows only if the job takes a while. */
#define DBA_TYPE_JOB_BAR (dba_job_bar_get_type ())
G_DECLARE_FINAL_TYPE (DbaJobBar, dba_job_bar, DBA, JOB_BAR, AdwBin)

/* Follows @slot, which must outlive the bar, until it is empty. */
void dba_job_bar_watch (DbaJobBar *self, DbaJob **slot, const char *title);
