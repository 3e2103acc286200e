#pragma once

#include <json-glib/json-glib.h>

/* How much of the data a model may see. */
typedef enum
{
  DBA_EXPOSURE_MASKED_ROWS,
  DBA_EXPOSURE_SCHEMA_ONLY,
  DBA_EXPOSURE_ALL_ROWS,
} DbaExposure;

/* Whether the agent may create an index, which also takes allow_writes. */
typedef enum
{
  DBA_DDL_OFF,
  DBA_DDL_DRY_RUN,
  DBA_DDL_ON,
} DbaDdlMode;

/* What is allowed on one connection. Zeroed, it is the safe default. */
typedef struct
{
  gboolean allow_writes;
  DbaDdlMode allow_ddl;
  gboolean approve_reads;
  DbaExposure exposure;
  GStrv scope;          /* "table", "schema.table" or "schema.*"; NULL or empty for everything */
  GStrv masked;         /* "table.column" or "schema.table.column", besides the detected ones */
  GStrv unmasked;       /* detected columns that the person says are not personal */
  char *primary_schema; /* or NULL */
  char *description;    /* for the model; or NULL */
  guint timeout_ms;     /* 0 for the default */
} DbaPolicy;

DbaPolicy *dba_policy_new (void);
DbaPolicy *dba_policy_copy (const DbaPolicy *self);
void dba_policy_free (DbaPolicy *self);

/* Whether it limits the tables that the agent reaches. */
gboolean dba_scope_is_set (const DbaPolicy *self);

/* "off", "dry-run" or "on". Anything else, NULL too, is off. */
DbaDdlMode dba_ddl_mode_from_name (const char *name);

JsonObject *dba_policy_to_json (const DbaPolicy *self);
DbaPolicy *dba_policy_from_json (JsonObject *object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaPolicy, dba_policy_free)
