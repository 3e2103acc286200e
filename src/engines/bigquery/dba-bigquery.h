#pragma once

#include "base/dba-json-span.h"
#include "db/dba-statements.h"
#include "db/dba-web.h"

#include <json-glib/json-glib.h>

#define DBA_BIGQUERY_DEFAULT_CAP "10 GB"

extern const DbaStatementRules dba_bigquery_rules;

/* dba-bigquery-address.c */

/* A DbaDriver's complete(). The URL's host becomes the option "project", and the API's host takes
 * its place. The options "billing_project" and "maximum_bytes_billed", in digits, are then set, and
 * "credentials_file" is set only if there is a sign-in to make. */
gboolean dba_bigquery_complete (DbaAddress *address, GError **error);

/* dba-bigquery-credentials.c */

/* A key file or gcloud's sign-in, with the members that its type requires. */
JsonObject *dba_bigquery_load_credentials (const char *path, GError **error);
const char *dba_bigquery_get_token_url (JsonObject *credentials);

/* Blocks; any thread. The process shares a token until it is nearly spent, or is @refused. */
char *dba_bigquery_dup_token (JsonObject *credentials, const char *refused,
                              GCancellable *cancellable, GError **error);

/* dba-bigquery-api.c */

typedef struct
{
  GString *text;
  DbaJsonSpan json;
} DbaBigqueryReply;

void dba_bigquery_reply_free (DbaBigqueryReply *self);

/* A driver's handle, less the rows that it is reading. */
typedef struct
{
  DbaWeb *web;
  DbaWatch *watch;
  JsonObject *credentials; /* or NULL */
  gboolean is_broken;

  /* Lent by the address. */
  const char *project;
  const char *billing_project;
  const char *dataset; /* or NULL */
  gint64 cap;          /* 0 for none */

  /* The person's own, once a statement has left state. */
  char *session_id;
  char *session_location;

  /* The job in hand. */
  char *job_id;
  char *job_location;
  gboolean is_running;

  /* The guard's dry run, which serves the statement that follows at once. */
  char *dry_request;
  DbaBigqueryReply *dry_reply;
  gint64 dry_until;
} DbaBigquery;

/* Sends nothing. */
DbaBigquery *dba_bigquery_new (const DbaTarget *target, DbaWatch *watch, GError **error);
void dba_bigquery_free (DbaBigquery *self);

/* For calls outside a statement. Leaving replaces @error if the work was stopped. */
DbaBigquery *dba_bigquery_enter (DbaSession *session, guint timeout_ms, GCancellable *cancellable);
void dba_bigquery_leave (DbaBigquery *self, GError **error);

/* The API's path for the project, with the segments that follow, up to a NULL. */
GString *dba_bigquery_build_path (const char *project, ...) G_GNUC_NULL_TERMINATED;

/* A GET, or a POST of @body. What the API says is passing is tried again, so a request must be safe
 * to repeat. The API's reason, such as "notFound", is the error's engine code. */
DbaBigqueryReply *dba_bigquery_call (DbaBigquery *self, const char *path, const char *body,
                                     GError **error);

/* Calls @func with each element of the array @member, on every page. */
typedef void (*DbaBigqueryItemFunc) (DbaJsonSpan item, gpointer data);
gboolean dba_bigquery_list (DbaBigquery *self, const char *path, const char *member,
                            DbaBigqueryItemFunc func, gpointer data, GError **error);

/* dba-bigquery-errors.c */

/* Sets DBA_ERROR_QUERY from an object with a reason and a message. Returns FALSE. */
gboolean dba_bigquery_fail (GError **error, DbaJsonSpan reason, DbaJsonSpan message);
gboolean dba_bigquery_has_reason (const GError *error, const char *reasons);

/* Gives the error of a dry run its position in @sql, if the message has one. */
void dba_bigquery_locate_error (GError **error, const char *sql);

/* dba-bigquery-jobs.c */

/* Gives the job as BigQuery foresees it. With @keep, the same call next is answered from memory. */
DbaBigqueryReply *dba_bigquery_dry_run (DbaBigquery *self, const DbaStatement *statement,
                                        gboolean keep, GError **error);

/* From a job, or a page of its results. */
char *dba_bigquery_dup_cost (DbaBigquery *self, DbaJsonSpan answer);

/* Starts the statement if its dry run allows that, and gives the job. Whatever happens,
 * dba_bigquery_end_job() must follow. */
DbaBigqueryReply *dba_bigquery_start_job (DbaBigquery *self, const DbaStatement *statement,
                                          gboolean uses_cache, GError **error);

/* The path of the job in @collection: "jobs", or "queries" for its results. */
GString *dba_bigquery_build_job_path (DbaBigquery *self, const char *collection);

/* Waits for the job, and gives its first page. */
DbaBigqueryReply *dba_bigquery_await_job (DbaBigquery *self, guint n_rows, GError **error);
void dba_bigquery_end_job (DbaBigquery *self);

/* dba-bigquery-values.c */

/* A column or a part of one, from a schema that need not outlive it. */
typedef struct _DbaBigqueryField DbaBigqueryField;

/* Returns: (element-type DbaBigqueryField) */
GPtrArray *dba_bigquery_read_fields (DbaJsonSpan fields);
DbaColumn dba_bigquery_field_get_column (const DbaBigqueryField *self);

/* The cell lives until the field reads another, and no longer than @value. */
DbaCell dba_bigquery_field_read (DbaBigqueryField *self, DbaJsonSpan value);

/* Adds a page's size and format to its path. */
void dba_bigquery_add_page_options (GString *path, guint n_rows);

/* dba-bigquery-parameters.c */

gboolean dba_bigquery_add_parameters (JsonObject *query, const DbaStatement *statement,
                                      GError **error);

/* dba-bigquery-tables.c */

typedef struct
{
  char *name;
  char *family; /* "events_*" for one of several such as events_20240131; otherwise its name */
  gint64 created;
} DbaBigqueryEntry;

/* A schema is a dataset's name, after its project's and a dot if that is not the connection's. */
char *dba_bigquery_dup_schema (DbaBigquery *self, DbaJsonSpan reference);
GString *dba_bigquery_build_table_path (DbaBigquery *self, const char *schema, const char *name);

/* The tables whose names begin with @prefix, newest first.
 * Returns: (element-type DbaBigqueryEntry) */
GPtrArray *dba_bigquery_list_tables (DbaBigquery *self, const char *schema, const char *prefix,
                                     GError **error);

/* A name that ends in * gives the newest table that it matches. @schema may be NULL. */
DbaBigqueryReply *dba_bigquery_load_table (DbaBigquery *self, const char *schema, const char *name,
                                           GError **error);

/* From a table's description; absent unless it is a view of either kind. */
DbaJsonSpan dba_bigquery_get_view_query (DbaJsonSpan table);

/* dba-bigquery-preview.c */

/* SELECT columns FROM table, with or without a LIMIT, which the API answers without a bill. */
typedef struct
{
  GString *path;
  guint64 limit;
  GPtrArray *fields; /* of DbaBigqueryField, in the table's order, as the rows have them */
  GArray *places;    /* of guint: for each of those, its column in the result */
} DbaBigqueryPreview;

/* NULL for any other statement, and for whatever only a query can read. */
DbaBigqueryPreview *dba_bigquery_preview_new (DbaBigquery *api, const DbaStatement *statement);
void dba_bigquery_preview_free (DbaBigqueryPreview *self);

/* dba-bigquery-catalog.c */

gboolean dba_bigquery_describe_server (DbaSession *session, DbaCatalog *catalog,
                                       GCancellable *cancellable, GError **error);
gboolean dba_bigquery_complete_catalog (DbaSession *session, DbaCatalog *catalog,
                                        GCancellable *cancellable, GError **error);

/* dba-bigquery-ddl.c */

GStrv dba_bigquery_load_ddl (DbaSession *session, const DbaTable *table, GCancellable *cancellable,
                             GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaBigquery, dba_bigquery_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaBigqueryPreview, dba_bigquery_preview_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaBigqueryReply, dba_bigquery_reply_free)
