#pragma once

#include "app/dba-core.h"

typedef struct
{
  const char *const *databases; /* names, URLs or files, .sql files too; may be NULL */
  const char *table;            /* whose rows to show, or NULL */
  const char *resume;           /* a conversation's id, or NULL */
  gboolean demo;
} DbaLaunch;

/* Opens the window and runs until it closes. Returns: the exit status. */
int dba_launch_window (DbaCore *core, const DbaLaunch *launch);

/* Blocks. Shows why the window cannot open, to a person who has no terminal to read it in. */
void dba_launch_report (const GError *error);
