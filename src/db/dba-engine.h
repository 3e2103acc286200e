#pragma once

#include "db/dba-connection.h"

/* How an engine connects, runs statements and reads its catalog. */
typedef struct _DbaDriver DbaDriver;

/* How it tells the guard what a statement would do. */
typedef struct _DbaAnalyzer DbaAnalyzer;

/* How it explains a statement. */
typedef struct _DbaPlanner DbaPlanner;

/* How it checks its own health. */
typedef struct _DbaDoctor DbaDoctor;

/* How it tries an index out, and builds one. */
typedef struct _DbaIndexer DbaIndexer;

/* How it takes rows in bulk. */
typedef struct _DbaImporter DbaImporter;

/* How it is backed up. */
typedef struct _DbaArchiver DbaArchiver;

typedef enum
{
  DBA_FIELD_TEXT,
  DBA_FIELD_FILE,
  DBA_FIELD_SWITCH, /* "true" or "false" */
  DBA_FIELD_HIDDEN, /* the form leaves that part of the address out */
} DbaFieldKind;

/* A row of the connection form: an option of the URL, or new words for its "host", "port",
 * "database", "user" or "password". The texts are marked for translation. To hide "sslmode" or
 * "ssh" is to hide all the rows that go with it. */
typedef struct
{
  const char *name;
  DbaFieldKind kind;
  const char *title;
  const char *fallback; /* what holds when it is left empty; or NULL */
} DbaFormField;

struct _DbaEngine
{
  const char *id;             /* also the name of its folder in data/engines */
  const char *title;          /* for people */
  const char *const *schemes; /* of its URLs, the usual one first; ends in NULL */
  gboolean is_file;
  const char *const *extensions; /* of the files that it opens, such as "csv"; or NULL */
  guint default_port;
  const DbaFormField *fields; /* ends in a zeroed one; or NULL */

  /* Optional. Takes what follows a scheme, in a form that only the engine's own clients write, and
   * gives it as login@host:port/database?options; NULL for any other text. */
  char *(*rewrite_url) (const char *text);
  gboolean ssl_only_encrypts; /* to those clients, ssl=true asks for no check of the server */

  /* Optional: the engine that an address with one of these schemes really means. */
  const DbaEngine *(*choose) (const DbaAddress *address);

  gboolean lacks_read_only_mode; /* so the guard is the only layer */
  gboolean lacks_transactions;   /* so the agent may not write */
  gboolean bills_queries;        /* so none is run over and over to time it */

  const DbaDialect *dialect;
  const DbaDriver *driver;
  const DbaAnalyzer *analyzer;

  /* Each may be NULL. */
  const DbaPlanner *planner;
  const DbaDoctor *doctor;
  const DbaIndexer *indexer;
  const DbaImporter *importer;
  const DbaArchiver *archiver;
};
