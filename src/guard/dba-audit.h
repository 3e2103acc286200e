#pragma once

#include <gio/gio.h>

/* The audit log: a file of JSON Lines that is only ever appended to. */

typedef enum
{
  DBA_AUDIT_READ,      /* the agent's, about to run */
  DBA_AUDIT_STATEMENT, /* the person's own, about to run */
  DBA_AUDIT_REFUSED,
  DBA_AUDIT_APPROVED,
  DBA_AUDIT_DECLINED,
  DBA_AUDIT_UNMASKED,
  DBA_AUDIT_COMMITTED,
  DBA_AUDIT_FAILED,
  DBA_AUDIT_TOOL,      /* what the agent did that is no statement, such as reading a file */
  DBA_AUDIT_VALIDATED, /* and not run */
} DbaAuditEvent;

typedef struct
{
  DbaAuditEvent event;
  gboolean by_person;
  const char *database;
  const char *sql;
  const char *detail; /* or NULL */
  gint64 n_rows;      /* or -1 */
  const char *time;   /* local, as 2025-01-31 14:05:09; only in what is read back */
} DbaAuditEntry;

/* Blocks. An approval is on the disk when this returns. */
gboolean dba_audit_append (const char *path, const DbaAuditEntry *entry, GError **error);

/* Blocks. The newest @limit entries that hold every word of @query, newest first. @events is a mask
 * of 1 << DbaAuditEvent. No file is no entries. Returns: (element-type DbaAuditEntry) */
GPtrArray *dba_audit_search (const char *path, const char *query, guint events, guint limit,
                             GCancellable *cancellable, GError **error);

/* Translated. */
const char *dba_audit_event_get_title (DbaAuditEvent event);
