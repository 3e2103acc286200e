#pragma once

#include "guard/dba-guard.h"

/* What a call gave: text for the model, the rest for the person. Reference-counted, and not
 * changed once the tool has returned it. */
typedef struct
{
  char *text;              /* exactly what the model reads, on failure too */
  char *error_code;        /* NULL on success; otherwise a word of dba_error_get_name() */
  char *error_message;     /* with its hint */
  char *database;          /* the connection's name, or NULL */
  char *driver;            /* its engine's id, or NULL */
  char *sql;               /* the statement that ran or was refused, or NULL */
  DbaResult *rows;         /* or NULL */
  DbaResult *model_rows;   /* those of them that a model may see, masked; or NULL. Not stored */
  JsonObject *chart;       /* wishes for a DbaChart of the rows, or NULL */
  JsonObject *data;        /* what a tool without rows found, or NULL */
  gboolean data_is_masked; /* so another program's model may have it. Not stored */
  GStrv masked_columns;    /* hidden from the model, or NULL */
  gint64 elapsed_us;
  char *advice; /* on repairing the statement, with which the text ends; or NULL. Not stored */
} DbaToolResult;

DbaToolResult *dba_tool_result_new (void);
DbaToolResult *dba_tool_result_ref (DbaToolResult *self);
void dba_tool_result_unref (DbaToolResult *self);

/* Sets its statement, its rows and what was masked. */
void dba_tool_result_set_reading (DbaToolResult *self, const DbaReading *reading);

/* The stored form, without the rows. */
JsonObject *dba_tool_result_to_json (const DbaToolResult *self);
DbaToolResult *dba_tool_result_from_json (JsonObject *object);

/* What tools may do beyond the databases; see dba-reach.h. */
typedef struct _DbaReach DbaReach;

/* What tools may use. It owns nothing. */
typedef struct
{
  GPtrArray *guards;  /* of DbaGuard; the first is the default */
  guint max_rows;     /* that the model reads */
  gsize max_bytes;    /* of text that it reads; 0 for the default */
  guint64 data_limit; /* rows fetched for the person */
  const DbaApprover *approver;
  const DbaToolResult *last_rows; /* the newest result that has rows, or NULL */
  guint n_repairs;                /* results of this turn that came with advice */
  guint max_repairs;              /* that may; 0 for the default */
  guint timeout_ms;               /* for each statement, in place of the default; or 0 */
  const char *forbidding_role;    /* the title of a chosen role that runs no queries, or NULL */
  const DbaReach *reach;          /* NULL for nothing */
  GPtrArray *results;             /* of DbaToolResult: the earlier ones with rows; or NULL */
  gboolean is_outsider;           /* the caller is not our own model */
} DbaToolContext;

typedef enum
{
  DBA_PARAM_STRING,
  DBA_PARAM_INTEGER,
  DBA_PARAM_BOOLEAN,
  DBA_PARAM_STRINGS,
  DBA_PARAM_OBJECTS, /* an array; their members are the next rows, named "array.member" */
  DBA_PARAM_JSON,    /* an object or an array, handed on as its text so that digits are kept */
} DbaParamType;

typedef struct
{
  const char *name;
  DbaParamType type;
  const char *description;
  gboolean required;
  const char *const *choices; /* ends in NULL; NULL for any value */
  gboolean may_be_empty;      /* "" is a value, and not a way of leaving it out */
} DbaParam;

typedef enum
{
  DBA_ACCESS_READ, /* of structure, plans and statistics */
  DBA_ACCESS_ROWS, /* runs a query */
  DBA_ACCESS_WRITE,
  DBA_ACCESS_DDL,
  DBA_ACCESS_SYSTEM,       /* files, and facts about this machine */
  DBA_ACCESS_SYSTEM_WRITE, /* that, and a write to a database */
  DBA_ACCESS_SHELL,
  DBA_ACCESS_SKILL,
  DBA_ACCESS_MCP,
} DbaAccess;

/* One call, with its arguments checked and its database chosen. */
typedef struct
{
  const DbaToolContext *context;
  DbaGuard *guard; /* NULL for a tool that needs no database */
  JsonObject *arguments;
  DbaToolResult *result;
  GCancellable *cancellable;
} DbaInvocation;

typedef struct
{
  const char *name;
  const char *description;
  DbaAccess access;
  gboolean essential;     /* offered to small models too */
  const DbaParam *params; /* ends in a zeroed one */
  gboolean (*run) (const DbaInvocation *call, GError **error);
  gboolean (*applies) (DbaGuard *guard); /* optional: whether it is worth offering there */
  gboolean only_for_outsiders;           /* another name for what our own model already has */
  gboolean only_by_name;                 /* it runs when called, and is in no model's list */
  gboolean needs_no_database;
  gboolean needs_several;      /* is offered only where there are several databases */
  gboolean needs_conversation; /* its work shows only in ours, so other agents are not lent it */
} DbaTool;

/* Ends in NULL. */
const DbaTool *const *dba_tools_get_all (void);
const DbaTool *dba_tools_find (const char *name);

/* The declarations of the tools that @context permits, as a DbaRequest takes them. */
JsonArray *dba_tools_declare (const DbaToolContext *context, gboolean only_essential);

/* Blocks; any thread. Never NULL: a failure is a result that the model can repair from. */
DbaToolResult *dba_tools_run (const DbaToolContext *context, const char *name,
                              const char *arguments, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaToolResult, dba_tool_result_unref)
