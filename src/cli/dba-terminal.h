#pragma once

#include "app/dba-settings.h"
#include "guard/dba-approval.h"

#include <stdio.h>

typedef enum
{
  DBA_STATUS_FAILED = 1,
  DBA_STATUS_USAGE = 2,
  DBA_STATUS_REFUSED = 3,
  DBA_STATUS_INTERRUPTED = 130,
} DbaStatus;

/* Text from a model, a database or a file must not steer the terminal or hide part of a statement,
 * so this makes control characters visible. They reach a pipe or a file as they are. */
void dba_terminal_write (FILE *stream, const char *text);

/* A line on standard error. */
void dba_terminal_say (const char *format, ...) G_GNUC_PRINTF (1, 2);
void dba_terminal_report (const GError *error);

/* The same, dimmed: what is going on, rather than what came of it. */
void dba_terminal_note (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Whether there is a person to ask. */
gboolean dba_terminal_is_interactive (void);

/* Anything but a yes, including Ctrl+C, is a no. */
gboolean dba_terminal_confirm (const char *question, GCancellable *cancellable);

/* One that asks y/n, one that agrees to everything under --yes, or NULL with no terminal. */
const DbaApprover *dba_terminal_get_approver (DbaSettings *settings);

/* From now on SIGINT, SIGTERM and SIGHUP cancel @cancellable. If it is cancelled already, they end
 * the process at once. */
void dba_terminal_catch_interrupts (GCancellable *cancellable);

/* Whether one of them was SIGTERM or SIGHUP. */
gboolean dba_terminal_is_terminated (void);
