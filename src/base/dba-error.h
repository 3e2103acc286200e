#pragma once

#include <gio/gio.h>

#define DBA_ERROR (dba_error_quark ())

typedef enum
{
  DBA_ERROR_FAILED,
  DBA_ERROR_USAGE,        /* wrong arguments or configuration */
  DBA_ERROR_REFUSED,      /* policy, or a person, said no */
  DBA_ERROR_CONNECT,      /* the database cannot be reached or opened */
  DBA_ERROR_AUTH,         /* a password or key is missing or wrong */
  DBA_ERROR_DISCONNECTED, /* the server went away during a statement */
  DBA_ERROR_QUERY,        /* the engine rejected the statement */
  DBA_ERROR_NO_MODEL,     /* no model has been set up */
  DBA_ERROR_MODEL,        /* the provider failed, or its stream broke off */
  DBA_ERROR_PROMPT_TOO_LONG,
} DbaError;

GQuark dba_error_quark (void);

/* Sets a DBA_ERROR_USAGE. Returns: FALSE. */
gboolean dba_fail_usage (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The setters take the same GError ** as g_set_error(), and do nothing for other domains.
 * @code is the engine's own, such as "42703". @position counts characters of the statement from 1,
 * and is 0 when unknown. A hint is the next step for the reader. */
void dba_error_set_details (GError **error, const char *code, int position);
void dba_error_set_position (GError **error, int position); /* one below 0 becomes 0 */
void dba_error_set_hint (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);
const char *dba_error_get_engine_code (const GError *error);
int dba_error_get_position (const GError *error);
const char *dba_error_get_hint (const GError *error);

/* The id among the secrets of an answer that the person must give first, or NULL. */
void dba_error_set_secret_id (GError **error, const char *id);
const char *dba_error_get_secret_id (const GError *error);

/* A stable word for scripts, such as "refused" or "timeout". */
const char *dba_error_get_name (const GError *error);

/* The message, the engine's code and position, and the hint on a line of its own. */
char *dba_error_describe (const GError *error);

gboolean dba_error_is_cancelled (const GError *error);
