#include "engines/influxdb/dba-influx-client.h"

#include "base/dba-error.h"
#include "base/dba-json-span.h"
#include "db/dba-analysis-loose.h"
#include "db/dba-catalog-private.h"

#include <glib/gi18n.h>

#define COMPLAINT_LIMIT (1 << 20)

DbaInflux *
dba_influx_new (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  g_autoptr (DbaInflux) self = g_new0 (DbaInflux, 1);
  g_autofree char *token = g_strconcat ("Token ", target->address->password, NULL);

  if ((self->web = dba_web_new (target, watch, error)) == NULL)
    return NULL;

  self->watch = watch;
  self->address = dba_web_get_target (self->web)->address;
  if (self->address->user != NULL)
    dba_web_sign_in (self->web, self->address->user, self->address->password);
  else if (self->address->password != NULL
           && !dba_web_set_header (self->web, "Authorization", token, error))
    return NULL;

  return g_steal_pointer (&self);
}

void
dba_influx_close (gpointer handle)
{
  DbaInflux *self = handle;

  g_clear_pointer (&self->web, dba_web_free);
  g_free (self->version);
  g_free (self);
}

gboolean
dba_influx_is_encrypted (gpointer handle)
{
  return dba_web_is_encrypted (((DbaInflux *) handle)->web);
}

gboolean
dba_influx_describe_server (DbaSession *session, DbaCatalog *catalog, GCancellable *cancellable,
                            GError **error)
{
  DbaInflux *self = dba_session_get_native (session);

  catalog->server_version = dba_catalog_keep (catalog, self->version, -1);
  catalog->default_schema = dba_catalog_keep (catalog, self->address->database ?: "", -1);
  return TRUE;
}

/* Version 1 says "error", and version 2 "message". */
static void
fail (DbaInflux *self, DbaWebReply *reply, GError **error)
{
  guint status = dba_web_reply_get_status (reply);
  g_autoptr (GString) body = dba_web_reply_read_all (reply, COMPLAINT_LIMIT, NULL);
  g_autofree char *code = g_strdup_printf ("HTTP %u", status);
  g_autofree char *message = NULL;
  DbaJsonSpan json = { 0 };

  if (body != NULL && dba_json_span_parse (&json, body->str, body->len, NULL))
    message = dba_json_span_dup_text (dba_json_span_get (json, "message"))
                  ?: dba_json_span_dup_text (dba_json_span_get (json, "error"));

  if (message != NULL && status != 401)
    dba_driver_fail (error, DBA_ERROR_QUERY, message, code, 0);
  else if (status == 404)
    dba_driver_fail (error, DBA_ERROR_QUERY, _ ("The server does not speak this query language."),
                     code, 0);
  else
    dba_web_fail_status (self->web, status, message, error);
}

DbaWebReply *
dba_influx_send (DbaInflux *self, const DbaWebRequest *request, GError **error)
{
  g_autoptr (DbaWebReply) reply = dba_web_send (self->web, request, error);

  if (reply == NULL)
    return NULL;

  if (self->version == NULL)
    self->version =
        g_strjoin (" ", "InfluxDB", dba_web_reply_get_header (reply, "X-Influxdb-Version"), NULL);
  if (dba_web_reply_get_status (reply) / 100 == 2)
    return g_steal_pointer (&reply);

  fail (self, reply, error);
  return NULL;
}

void
dba_influx_explain_greeting (DbaInflux *self, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (error == NULL || !g_error_matches (*error, DBA_ERROR, DBA_ERROR_QUERY))
    return;

  cause = g_steal_pointer (error);
  dba_target_fail (dba_web_get_target (self->web), DBA_ERROR_CONNECT, cause->message,
                   dba_error_get_engine_code (cause), error);
  dba_error_set_hint (error,
                      _ ("Check the database’s or bucket’s name, and that the account may "
                         "read it. InfluxDB 2 needs an organization; version 1 takes none."));
}

const char *
dba_influx_find_points (const DbaDialect *dialect, const char *statement)
{
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, dialect, statement, -1);
  while (dba_lexer_next (&lexer, &token))
    if (token.kind != DBA_TOKEN_SPACE && token.kind != DBA_TOKEN_COMMENT)
      return dba_token_is (&token, "INSERT") && g_ascii_isspace (*lexer.at) ? lexer.at : NULL;

  return NULL;
}

gboolean
dba_influx_write (DbaInflux *self, const char *path, const char *points, DbaRun *run,
                  GError **error)
{
  g_autoptr (GString) body = g_string_new (points);
  g_autoptr (DbaWebReply) reply = NULL;

  if (dba_web_get_target (self->web)->mode == DBA_SESSION_READ)
    return dba_driver_fail (error, DBA_ERROR_REFUSED, _ ("This connection is read-only"), NULL, 0);
  if (run->n_parameters > 0)
    return dba_driver_fail_parameters (error, 0, run->n_parameters);

  g_string_replace (body, "\r\n", "\n", 0);
  while (body->len > 0 && strchr (" \t\n;", body->str[body->len - 1]) != NULL)
    g_string_truncate (body, body->len - 1);
  reply = dba_influx_send (
      self, &(DbaWebRequest){ NULL, path, g_strchug (body->str), "text/plain; charset=utf-8" },
      error);

  return reply != NULL;
}

int
dba_influx_find_position (const char *text, int line, int column)
{
  const char *start = text;

  for (; line > 1 && start != NULL; line--)
    if ((start = strchr (start, '\n')) != NULL)
      start++;

  return start != NULL && line == 1 && column > 0 ? g_utf8_strlen (text, start - text) + column : 0;
}

void
dba_influx_add_column (DbaCatalog *catalog, DbaTable *table, const char *name, const char *type)
{
  DbaTableColumn *column = NULL;

  if (dba_loose_find_column (table, name) != NULL)
    return;

  column = dba_table_add_column (table);
  column->name = dba_catalog_keep (catalog, name, -1);
  column->type = dba_catalog_keep (catalog, type, -1);
  column->kind = g_str_equal (type, "field") ? DBA_KIND_NULL : dba_kind_for_type (type);
  column->number = table->columns->len;
  column->nullable = column->number > 1;
}

DbaTable *
dba_influx_add_measurement (DbaCatalog *catalog, const char *schema, const char *name,
                            const char *time_column)
{
  DbaTable *table = (DbaTable *) dba_catalog_get_table (catalog, schema, name)
                        ?: dba_catalog_add_table (catalog, schema, name, 0);

  table->cannot_roll_back = TRUE;
  dba_influx_add_column (catalog, table, time_column, "timestamp");
  return table;
}
