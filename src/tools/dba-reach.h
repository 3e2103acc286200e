#pragma once

#include "guard/dba-audit.h"
#include "knowledge/dba-skills.h"
#include "tools/dba-tool.h"
#include "tools/mcp/dba-mcp-hub.h"

/* What tools may do beyond the databases. Zeroed, it allows nothing. */
struct _DbaReach
{
  gboolean allow_system;
  gboolean allow_shell;
  gboolean any_path;    /* the file tools may leave the working folder */
  char *work_folder;    /* absolute */
  char *output_folder;  /* absolute; for exports and backups, and made when first needed */
  GStrv private_paths;  /* files and folders of ours that no tool may read or change */
  DbaSkills *skills;    /* or NULL */
  DbaMcpHub *mcp;       /* NULL unless they are allowed */
  GStrv skill_paths;    /* the person's own skills: to be read wherever they are, and not changed */
  GStrv database_paths; /* the files that are open as databases, also for other conversations */
  char *audit_path;     /* for a call that has no database; or NULL */
};

/* Frees one that owns all its members, as dba_core_load_reach() gives it. */
void dba_reach_free (DbaReach *self);

/* Refuses an access whose tier is off. @self may be NULL. */
gboolean dba_reach_check_access (const DbaReach *self, DbaAccess access, GError **error);

/* What a model that has all the tools reads at the end of its system prompt. @self may be NULL. */
char *dba_reach_dup_prompt (const DbaReach *self);

/* A path that a model gave, from the working folder or "~", with its links and ".." left in it. */
char *dba_reach_dup_absolute (const DbaReach *self, const char *path);

typedef enum
{
  DBA_PATH_READ,   /* for the model to see */
  DBA_PATH_IMPORT, /* for a database, with approval: an export may be named too */
  DBA_PATH_WRITE,  /* it need not exist */
} DbaPathUse;

/* Blocks. Judges a path that a model gave, from the working folder. A refusal is DBA_ERROR_REFUSED,
 * and is logged. Returns: the absolute path, with no link left in it. */
char *dba_invocation_confine (const DbaInvocation *call, const char *path, DbaPathUse use,
                              GError **error);

/* Blocks. Writes to the audit log, with @what in the place of a statement. With @error, a log that
 * cannot be written is a refusal. */
gboolean dba_invocation_log (const DbaInvocation *call, DbaAuditEvent event, const char *what,
                             const char *detail, GError **error);

/* Blocks. Asks the person, and logs the answer under @what. A no is DBA_ERROR_REFUSED. */
gboolean dba_invocation_approve (const DbaInvocation *call, DbaApproval *approval, const char *what,
                                 GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaReach, dba_reach_free)
