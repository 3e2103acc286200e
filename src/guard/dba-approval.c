#include "guard/dba-approval.h"

DbaApproval *
dba_approval_new (DbaApprovalKind kind, const char *database, const char *sql)
{
  DbaApproval *self = g_atomic_rc_box_new0 (DbaApproval);

  self->kind = kind;
  self->database = g_strdup (database);
  self->sql = g_strdup (sql);
  self->n_rows = -1;
  self->warnings = g_new0 (char *, 1);
  return self;
}

void
dba_approval_warn (DbaApproval *self, const char *format, ...)
{
  guint n = g_strv_length (self->warnings);
  va_list arguments;

  self->warnings = g_renew (char *, self->warnings, n + 2);
  va_start (arguments, format);
  self->warnings[n] = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  self->warnings[n + 1] = NULL;
}

DbaApproval *
dba_approval_ref (DbaApproval *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_approval (gpointer data)
{
  DbaApproval *self = data;

  g_free (self->database);
  g_free (self->sql);
  g_free (self->question);
  g_clear_object (&self->sample);
  g_strfreev (self->warnings);
}

void
dba_approval_unref (DbaApproval *self)
{
  g_atomic_rc_box_release_full (self, clear_approval);
}
