#pragma once

#include "app/dba-conversation.h"

/* A database that the window has open. */
typedef struct
{
  DbaGuard *guard;
  DbaProfile *profile;           /* NULL unless it is a saved connection */
  DbaConversation *conversation; /* where the chat was when the person last left it, or NULL */
} DbaOpenDatabase;

void dba_open_database_free (DbaOpenDatabase *self);
const char *dba_open_database_get_id (const DbaOpenDatabase *self);

/* What the person asked to see. Any string may be NULL. */
typedef struct
{
  DbaCore *core;
  char *database;     /* a saved name, URL or file */
  char *fallback;     /* opened when nothing names a database and there is no default */
  char *conversation; /* an id; its database is opened unless one is named */
  char *table;        /* whose rows to show */
  gboolean demo;
  gboolean gathers; /* its conversation takes in the databases that are open already */

  /* Filled in by dba_opening_run(); they stay NULL if there was nothing to open. */
  DbaConversation *loaded;
  DbaOpenDatabase *opened;
  char *table_schema;

  /* Of a run that dba_opening_start() began. */
  GThread *thread;
  GCancellable *cancellable;
} DbaOpening;

DbaOpening *dba_opening_new (DbaCore *core, const char *database);
void dba_opening_free (DbaOpening *self);

/* Begins the work on a thread at once, for dba_opening_run() to wait for. */
void dba_opening_start (DbaOpening *self);

/* Blocks; any thread. What was filled in before a failure is still good. */
gboolean dba_opening_run (DbaOpening *self, GCancellable *cancellable, GError **error);

typedef enum
{
  DBA_OPENS_AS_DATABASE,
  DBA_OPENS_AS_SCRIPT,
  DBA_OPENS_AS_PLAN,
} DbaOpensAs;

/* For a file, a URL or a saved name, whether it was dropped, chosen or given on the command line.
 */
DbaOpensAs dba_opens_as (const char *name);
