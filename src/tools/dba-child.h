#pragma once

#include <gio/gio.h>

/* A program that a tool runs, in a process group of its own and without a terminal. The group ends
 * when this is freed, and also if we crash or are killed. */
typedef struct
{
  GPid pid;
  int input, output, errors; /* pipes that do not block, or -1 once closed */
  int lifeline;
} DbaChild;

/* The few variables that a program gets from us. A key may go by any name, so none is guessed at.
 */
GStrv dba_child_dup_environment (void);

/* @folder may be NULL. A program that is missing exits with 127, and says so among its errors. */
DbaChild *dba_child_start (const char *const *command, const char *folder, char **environment,
                           GError **error);

/* Blocks for up to @milliseconds. Whether the program itself has ended. @status, which may be NULL,
 * is as a shell gives it: 128 and more for a signal. */
gboolean dba_child_wait (DbaChild *self, guint milliseconds, int *status);

/* Appends some of what waits in one of the pipes, and closes it at its end. Whether there was any.
 */
gboolean dba_child_read (int *pipe, GString *text);
void dba_child_close (int *pipe);

/* Blocks. Asks whatever is left of the group to end, and kills it within a second. */
void dba_child_free (DbaChild *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaChild, dba_child_free)
