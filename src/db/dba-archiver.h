#pragma once

#include "db/dba-engine.h"

typedef enum
{
  DBA_BACKUP_HERE,      /* in a file on this machine */
  DBA_BACKUP_ON_SERVER, /* on the server's own disk */
  DBA_BACKUP_BY_HAND,   /* its administrator makes it: there is only the advice */
} DbaBackupPlace;

/* One backup about to be made. */
typedef struct
{
  DbaConnection *connection;

  /* Here: an empty private file to fill, which the caller then names or removes. On a server: a
   * name with the time in it, such as "shop-20250131-140509.bak", of letters, digits and "-_.". */
  const char *path;
  GCancellable *cancellable;

  char *server_path; /* run() may set it to where on the server the file is; the caller frees it */
} DbaBackup;

struct _DbaArchiver
{
  DbaBackupPlace place;
  const char *extension; /* without the dot */

  /* How to restore it or, by hand, how to make it. Marked for translation. */
  const char *advice;

  /* Blocks, with no time limit, and overwrites nothing. NULL for one that is made by hand. */
  gboolean (*run) (DbaBackup *backup, GError **error);
};

/* Blocks. Runs an engine's own program, with its output going to the backup's file. @argv must hold
 * no password: that goes in @variable, which is nearly all of the environment that it gets. */
gboolean dba_backup_run_program (DbaBackup *self, const char *const *argv, const char *variable,
                                 const char *password, GError **error);
