#pragma once

#include "db/dba-driver.h"

/* One HTTP server, as a driver's handle sees it. Only the target's IP address is dialled, through
 * no proxy; Host, SNI and the certificate check use the address's host. No sslmode means plain
 * HTTP. Redirects are never followed, and a request is never sent twice. */
typedef struct _DbaWeb DbaWeb;

/* An answer whose headers have come. It has a connection to itself, so several may be open. */
typedef struct _DbaWebReply DbaWebReply;

typedef struct
{
  const char *method;       /* NULL for POST with a body, and GET without */
  const char *path;         /* from its first slash, with any query; escaped. ".." is resolved. */
  const char *body;         /* or NULL */
  const char *content_type; /* of the body; NULL for JSON */
  const char *accept;       /* or NULL */
} DbaWebRequest;

/* A DbaDriver's complete(): no host means this computer. */
gboolean dba_web_complete (DbaAddress *address, GError **error);

/* Copies @target and reads its certificates, but sends nothing. @watch must outlive the result. */
DbaWeb *dba_web_new (const DbaTarget *target, DbaWatch *watch, GError **error);
void dba_web_free (DbaWeb *self);

const DbaTarget *dba_web_get_target (DbaWeb *self);

/* Under sslmode=prefer this is known once a request has been answered. */
gboolean dba_web_is_encrypted (DbaWeb *self);

/* For every later request. The first fails on a value that a header cannot hold. */
gboolean dba_web_set_header (DbaWeb *self, const char *name, const char *value, GError **error);
void dba_web_sign_in (DbaWeb *self, const char *user, const char *password);

/* Adds name=value, escaped, to the query of @path. A NULL @value adds nothing. */
void dba_web_add_option (GString *path, const char *name, const char *value);

/* Waits, through the watch, for the headers. Every status counts as success. The error is
 * DBA_ERROR_CONNECT, or DBA_ERROR_DISCONNECTED if a server that has answered before breaks off. */
DbaWebReply *dba_web_send (DbaWeb *self, const DbaWebRequest *request, GError **error);

/* The two steps in one. A body of more than @limit bytes is an error; but with a status from 400
 * on, whatever came of it is given. */
GString *dba_web_fetch (DbaWeb *self, const DbaWebRequest *request, gsize limit, guint *status,
                        GError **error);

/* The same for a small answer, outside the watch and within a few seconds: for its interrupt().
 * Returns: the body, or NULL if none came. */
GString *dba_web_fetch_aside (DbaWeb *self, const DbaWebRequest *request, guint *status);

/* Sets the error for a status that bars the way in: DBA_ERROR_AUTH for 401 and 403, and otherwise
 * DBA_ERROR_CONNECT. @cause is in the server's words, or NULL. Returns FALSE. */
gboolean dba_web_fail_status (DbaWeb *self, guint status, const char *cause, GError **error);

/* Waits through the watch, as between polls. FALSE if the job should end. */
gboolean dba_web_pause (DbaWeb *self, guint milliseconds);

/* Hangs up at once if the body is unread. Must come before dba_web_free(). */
void dba_web_reply_free (DbaWebReply *self);

guint dba_web_reply_get_status (DbaWebReply *self);
const char *dba_web_reply_get_header (DbaWebReply *self, const char *name);

/* Lends the next line until the next call, to be changed at will. It ends in a NUL in place of its
 * "\n"; one that the body's end cut short has @is_whole FALSE. NULL at the end, or with @error. */
char *dba_web_reply_read_line (DbaWebReply *self, gsize *length, gboolean *is_whole,
                               GError **error);

/* Appends whatever comes next. Returns: how many bytes, 0 at the end, or -1 with @error. */
gssize dba_web_reply_read (DbaWebReply *self, GString *into, GError **error);

/* All that is unread. */
GString *dba_web_reply_read_all (DbaWebReply *self, gsize limit, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaWeb, dba_web_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaWebReply, dba_web_reply_free)
