#pragma once

#include "tools/dba-tool.h"

typedef struct _DbaSkills DbaSkills;
typedef struct _DbaMcpHub DbaMcpHub;

/* What tools may do beyond the databases. Zeroed, it allows nothing. */
struct _DbaReach
{
  gboolean allow_system;
  gboolean allow_shell;
  gboolean any_path;   /* the file tools may leave the working folder */
  char *work_folder;   /* absolute */
  char *output_folder; /* absolute; for exports and backups, and made when first needed */
  GStrv private_paths; /* files and folders of ours that no tool may read or change */
  DbaSkills *skills;   /* or NULL */
  DbaMcpHub *mcp;      /* or NULL */
};
