#pragma once

#include "table/dba-result.h"

typedef enum
{
  DBA_APPROVAL_READ,
  DBA_APPROVAL_UNMASK,
  DBA_APPROVAL_WRITE,
  DBA_APPROVAL_INDEX,

  /* These have no statement: in its place stands a command, or what would be done. */
  DBA_APPROVAL_IMPORT,
  DBA_APPROVAL_FILE, /* the change, as a diff */
  DBA_APPROVAL_COMMAND,
  DBA_APPROVAL_MCP, /* the arguments, as JSON */
} DbaApprovalKind;

/* What a person is asked to allow. Reference-counted and immutable. */
typedef struct
{
  DbaApprovalKind kind;
  char *database;
  char *sql;
  gint64 n_rows;     /* that a write would touch; -1 if unknown */
  gboolean exact;    /* n_rows is a count, not an estimate */
  DbaResult *sample; /* of those rows, or NULL */
  GStrv warnings;    /* translated sentences; never NULL */
  char *question;    /* translated; for a file, a command or an MCP call, which have no database */
} DbaApproval;

/* Its maker fills in the rest before sharing it. */
DbaApproval *dba_approval_new (DbaApprovalKind kind, const char *database, const char *sql);
void dba_approval_warn (DbaApproval *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
DbaApproval *dba_approval_ref (DbaApproval *self);
void dba_approval_unref (DbaApproval *self);

/* A front end's way of asking. @ask blocks the guard's thread until there is an answer or
 * @cancellable fires. For a read it may give a corrected statement in @edited_sql. */
typedef struct
{
  gboolean (*ask) (DbaApproval *approval, char **edited_sql, gpointer user_data,
                   GCancellable *cancellable);
  gpointer user_data;
} DbaApprover;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaApproval, dba_approval_unref)
