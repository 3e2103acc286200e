#include "base/dba-error.h"

#include <glib/gi18n.h>

typedef struct
{
  char *code;
  char *hint;
  char *secret_id;
  int position;
} DbaErrorPrivate;

static void
dba_error_private_init (DbaErrorPrivate *details)
{
  *details = (DbaErrorPrivate){ 0 };
}

static void
dba_error_private_copy (const DbaErrorPrivate *source, DbaErrorPrivate *copy)
{
  copy->code = g_strdup (source->code);
  copy->hint = g_strdup (source->hint);
  copy->secret_id = g_strdup (source->secret_id);
  copy->position = source->position;
}

static void
dba_error_private_clear (DbaErrorPrivate *details)
{
  g_free (details->code);
  g_free (details->hint);
  g_free (details->secret_id);
}

G_DEFINE_EXTENDED_ERROR (DbaError, dba_error)

static DbaErrorPrivate *
get_details (const GError *error)
{
  return error != NULL && error->domain == DBA_ERROR ? dba_error_get_private (error) : NULL;
}

gboolean
dba_fail_usage (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (DBA_ERROR, DBA_ERROR_USAGE, format, arguments));
  va_end (arguments);

  return FALSE;
}

void
dba_error_set_details (GError **error, const char *code, int position)
{
  DbaErrorPrivate *details = error != NULL ? get_details (*error) : NULL;

  if (details == NULL)
    return;

  g_free (details->code);
  details->code = g_strdup (code);
  details->position = position;
}

void
dba_error_set_position (GError **error, int position)
{
  DbaErrorPrivate *details = error != NULL ? get_details (*error) : NULL;

  if (details != NULL)
    details->position = MAX (position, 0);
}

void
dba_error_set_hint (GError **error, const char *format, ...)
{
  DbaErrorPrivate *details = error != NULL ? get_details (*error) : NULL;
  va_list arguments;

  if (details == NULL)
    return;

  g_free (details->hint);
  va_start (arguments, format);
  details->hint = g_strdup_vprintf (format, arguments);
  va_end (arguments);
}

const char *
dba_error_get_engine_code (const GError *error)
{
  const DbaErrorPrivate *details = get_details (error);

  return details != NULL ? details->code : NULL;
}

int
dba_error_get_position (const GError *error)
{
  const DbaErrorPrivate *details = get_details (error);

  return details != NULL ? details->position : 0;
}

const char *
dba_error_get_hint (const GError *error)
{
  const DbaErrorPrivate *details = get_details (error);

  return details != NULL ? details->hint : NULL;
}

void
dba_error_set_secret_id (GError **error, const char *id)
{
  DbaErrorPrivate *details = error != NULL ? get_details (*error) : NULL;

  if (details == NULL)
    return;

  g_free (details->secret_id);
  details->secret_id = g_strdup (id);
}

const char *
dba_error_get_secret_id (const GError *error)
{
  const DbaErrorPrivate *details = get_details (error);

  return details != NULL ? details->secret_id : NULL;
}

const char *
dba_error_get_name (const GError *error)
{
  static const char *const names[] = {
    [DBA_ERROR_FAILED] = "failed",   [DBA_ERROR_USAGE] = "usage",
    [DBA_ERROR_REFUSED] = "refused", [DBA_ERROR_CONNECT] = "connect",
    [DBA_ERROR_AUTH] = "auth",       [DBA_ERROR_DISCONNECTED] = "disconnected",
    [DBA_ERROR_QUERY] = "query",     [DBA_ERROR_NO_MODEL] = "no_model",
    [DBA_ERROR_MODEL] = "model",     [DBA_ERROR_PROMPT_TOO_LONG] = "prompt_too_long",
  };

  if (error->domain == DBA_ERROR)
    return names[error->code];
  if (dba_error_is_cancelled (error))
    return "cancelled";
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    return "timeout";
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return "not_found";

  return "failed";
}

char *
dba_error_describe (const GError *error)
{
  GString *text = g_string_new (error->message);
  const char *code = dba_error_get_engine_code (error);
  const char *hint = dba_error_get_hint (error);
  int position = dba_error_get_position (error);

  if (code != NULL && position > 0)
    g_string_append_printf (text, _ (" (%s, at character %d)"), code, position);
  else if (code != NULL)
    g_string_append_printf (text, " (%s)", code);
  if (hint != NULL)
    g_string_append_printf (text, "\n%s", hint);

  return g_string_free (text, FALSE);
}

gboolean
dba_error_is_cancelled (const GError *error)
{
  return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}
