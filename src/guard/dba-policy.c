#include "guard/dba-policy.h"

#include "base/dba-json.h"

static const char *const exposure_names[] = {
  [DBA_EXPOSURE_MASKED_ROWS] = "masked_rows",
  [DBA_EXPOSURE_SCHEMA_ONLY] = "schema_only",
  [DBA_EXPOSURE_ALL_ROWS] = "all_rows",
};

static const char *const ddl_names[] = {
  [DBA_DDL_OFF] = "off",
  [DBA_DDL_DRY_RUN] = "dry-run",
  [DBA_DDL_ON] = "on",
};

DbaDdlMode
dba_ddl_mode_from_name (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (ddl_names); i++)
    if (g_strcmp0 (name, ddl_names[i]) == 0)
      return i;

  return DBA_DDL_OFF;
}

DbaPolicy *
dba_policy_new (void)
{
  return g_new0 (DbaPolicy, 1);
}

DbaPolicy *
dba_policy_copy (const DbaPolicy *self)
{
  DbaPolicy *copy = g_memdup2 (self, sizeof *self);

  copy->scope = g_strdupv (self->scope);
  copy->masked = g_strdupv (self->masked);
  copy->unmasked = g_strdupv (self->unmasked);
  copy->primary_schema = g_strdup (self->primary_schema);
  copy->description = g_strdup (self->description);
  return copy;
}

void
dba_policy_free (DbaPolicy *self)
{
  if (self == NULL)
    return;

  g_strfreev (self->scope);
  g_strfreev (self->masked);
  g_strfreev (self->unmasked);
  g_free (self->primary_schema);
  g_free (self->description);
  g_free (self);
}

gboolean
dba_scope_is_set (const DbaPolicy *self)
{
  return self->scope != NULL && self->scope[0] != NULL;
}

JsonObject *
dba_policy_to_json (const DbaPolicy *self)
{
  JsonObject *object = json_object_new ();

  json_object_set_boolean_member (object, "allow_writes", self->allow_writes);
  dba_json_set_string (object, "allow_ddl", ddl_names[self->allow_ddl]);
  json_object_set_boolean_member (object, "approve_reads", self->approve_reads);
  dba_json_set_string (object, "exposure", exposure_names[self->exposure]);
  dba_json_set_strv (object, "scope", (const char *const *) self->scope);
  dba_json_set_strv (object, "masked", (const char *const *) self->masked);
  dba_json_set_strv (object, "unmasked", (const char *const *) self->unmasked);
  dba_json_set_string (object, "primary_schema", self->primary_schema);
  dba_json_set_string (object, "description", self->description);
  json_object_set_int_member (object, "timeout_ms", self->timeout_ms);
  return object;
}

/* A word that we do not know gives the least. */
static DbaExposure
read_exposure (const char *name)
{
  if (name == NULL)
    return DBA_EXPOSURE_MASKED_ROWS;

  for (guint i = 0; i < G_N_ELEMENTS (exposure_names); i++)
    if (g_str_equal (name, exposure_names[i]))
      return i;

  return DBA_EXPOSURE_SCHEMA_ONLY;
}

DbaPolicy *
dba_policy_from_json (JsonObject *object)
{
  DbaPolicy *self = dba_policy_new ();
  gint64 timeout_ms = dba_json_get_int (object, "timeout_ms", 0);

  self->allow_writes = dba_json_get_boolean (object, "allow_writes", FALSE);
  self->allow_ddl = dba_ddl_mode_from_name (dba_json_get_string (object, "allow_ddl"));
  self->approve_reads = dba_json_get_boolean (object, "approve_reads", FALSE);
  self->exposure = read_exposure (dba_json_get_string (object, "exposure"));
  self->scope = dba_json_dup_strv (object, "scope");
  self->masked = dba_json_dup_strv (object, "masked");
  self->unmasked = dba_json_dup_strv (object, "unmasked");
  self->primary_schema = g_strdup (dba_json_get_string (object, "primary_schema"));
  self->description = g_strdup (dba_json_get_string (object, "description"));
  self->timeout_ms = CLAMP (timeout_ms, 0, G_MAXUINT);
  return self;
}
