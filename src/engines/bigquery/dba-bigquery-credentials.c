/* OAuth 2.0: a service account signs a JWT, and a person's gcloud sign-in has a refresh token. */

#include "engines/bigquery/dba-bigquery.h"

#include "base/dba-error.h"
#include "base/dba-excerpt.h"
#include "base/dba-http.h"
#include "base/dba-json.h"

#include <glib/gi18n.h>
#include <gnutls/abstract.h>

#define GOOGLE_TOKEN_URL "https://oauth2.googleapis.com/token"
#define SCOPE "https://www.googleapis.com/auth/bigquery"
#define JWT_GRANT "urn:ietf:params:oauth:grant-type:jwt-bearer"
#define JWT_HEADER "{\"alg\":\"RS256\",\"typ\":\"JWT\"}"
#define JWT_SECONDS 3600
#define RENEW_EARLY_SECONDS 240
#define TIMEOUT_SECONDS 10
#define SIZE_LIMIT (1 << 20)

typedef struct
{
  gint64 renew_at; /* by the wall clock, which runs on through a suspend */
  char text[];
} Token;

G_LOCK_DEFINE_STATIC (tokens);
static GHashTable *tokens; /* the checksum of the credentials -> Token */

static gboolean
has_type (JsonObject *credentials, const char *type)
{
  return g_strcmp0 (dba_json_get_string (credentials, "type"), type) == 0;
}

static gboolean
is_whole (JsonObject *credentials)
{
  if (has_type (credentials, "service_account"))
    return dba_json_get_string (credentials, "client_email") != NULL
           && dba_json_get_string (credentials, "private_key") != NULL;

  return has_type (credentials, "authorized_user")
         && dba_json_get_string (credentials, "client_id") != NULL
         && dba_json_get_string (credentials, "client_secret") != NULL
         && dba_json_get_string (credentials, "refresh_token") != NULL;
}

JsonObject *
dba_bigquery_load_credentials (const char *path, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, &cause);
  g_autoptr (JsonObject) credentials = NULL;
  const char *type = NULL;

  /* The parser's complaint could quote the key. */
  if (file != NULL && g_mapped_file_get_length (file) <= SIZE_LIMIT)
    credentials = dba_json_parse_object (g_mapped_file_get_contents (file) ?: "",
                                         g_mapped_file_get_length (file), NULL);
  if (is_whole (credentials))
    return g_steal_pointer (&credentials);

  type = dba_json_get_string (credentials, "type");
  if (cause != NULL)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, cause->message);
  else if (type == NULL || has_type (credentials, "service_account")
           || has_type (credentials, "authorized_user"))
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                 _ ("“%s” is not a whole file of Google credentials"), path);
  else
    {
      g_autofree char *shown = dba_excerpt (type, DBA_EXCERPT_NAME);

      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                   _ ("“%s” holds credentials of the type “%s”, which is not supported"), path,
                   shown);
    }

  dba_error_set_hint (error, _ ("Use a service account’s JSON key, or run “gcloud auth "
                                "application-default login”."));
  return NULL;
}

const char *
dba_bigquery_get_token_url (JsonObject *credentials)
{
  return dba_json_get_string (credentials, "token_uri") ?: GOOGLE_TOKEN_URL;
}

static void
append_base64url (GString *out, const void *bytes, gsize length)
{
  g_autofree char *text = g_base64_encode (bytes, length);

  g_strdelimit (g_strdelimit (text, "+", '-'), "/", '_');
  g_string_append_len (out, text, strcspn (text, "="));
}

static gboolean
append_signature (GString *jwt, const char *pem, GError **error)
{
  gnutls_datum_t key_text = { (guchar *) pem, strlen (pem) };
  gnutls_datum_t content = { (guchar *) jwt->str, jwt->len };
  gnutls_datum_t signature = { 0 };
  gnutls_privkey_t key = NULL;
  int status = gnutls_privkey_init (&key);

  if (status >= 0)
    status = gnutls_privkey_import_x509_raw (key, &key_text, GNUTLS_X509_FMT_PEM, NULL, 0);
  if (status >= 0)
    status = gnutls_privkey_sign_data2 (key, GNUTLS_SIGN_RSA_SHA256, 0, &content, &signature);
  gnutls_privkey_deinit (key);

  if (status < 0)
    return dba_fail_usage (error, _ ("The service account’s private key cannot be used: %s"),
                           gnutls_strerror (status));

  append_base64url (g_string_append_c (jwt, '.'), signature.data, signature.size);
  gnutls_free (signature.data);
  return TRUE;
}

static char *
build_jwt_form (JsonObject *credentials, GError **error)
{
  g_autoptr (JsonObject) claims = json_object_new ();
  g_autoptr (GString) jwt = g_string_new (NULL);
  g_autofree char *text = NULL;
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;

  dba_json_set_string (claims, "iss", dba_json_get_string (credentials, "client_email"));
  dba_json_set_string (claims, "scope", SCOPE);
  dba_json_set_string (claims, "aud", GOOGLE_TOKEN_URL);
  json_object_set_int_member (claims, "iat", now);
  json_object_set_int_member (claims, "exp", now + JWT_SECONDS);
  text = dba_json_object_to_string (claims);

  append_base64url (jwt, JWT_HEADER, strlen (JWT_HEADER));
  append_base64url (g_string_append_c (jwt, '.'), text, strlen (text));
  if (!append_signature (jwt, dba_json_get_string (credentials, "private_key"), error))
    return NULL;

  return soup_form_encode ("grant_type", JWT_GRANT, "assertion", jwt->str, NULL);
}

static char *
build_form (JsonObject *credentials, GError **error)
{
  if (has_type (credentials, "service_account"))
    return build_jwt_form (credentials, error);

  return soup_form_encode ("grant_type", "refresh_token", "client_id",
                           dba_json_get_string (credentials, "client_id"), "client_secret",
                           dba_json_get_string (credentials, "client_secret"), "refresh_token",
                           dba_json_get_string (credentials, "refresh_token"), NULL);
}

static void
fail_to_sign_in (JsonObject *credentials, const char *cause, gboolean was_refused, GError **error)
{
  g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT, _ ("Cannot sign in to Google: %s"), cause);
  if (!was_refused)
    return;

  dba_error_set_details (error, "signIn", 0);
  if (has_type (credentials, "service_account"))
    dba_error_set_hint (error, _ ("Check that the key has not been deleted, and that this "
                                  "computer’s clock is right."));
  else
    dba_error_set_hint (error, _ ("Run “gcloud auth application-default login” again."));
}

static GString *
post (SoupMessage *message, const char *form, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (form, strlen (form));
  g_autoptr (GInputStream) body = NULL;

  soup_message_set_request_body_from_bytes (message, SOUP_FORM_MIME_TYPE_URLENCODED, bytes);
  body =
      dba_http_send (message, &(DbaHttpOptions){ .timeout = TIMEOUT_SECONDS }, cancellable, error);

  return body != NULL ? dba_http_read_all (body, SIZE_LIMIT, cancellable, error) : NULL;
}

static Token *
fetch_token (JsonObject *credentials, GCancellable *cancellable, GError **error)
{
  g_autofree char *form = build_form (credentials, error);
  g_autoptr (SoupMessage) message =
      form != NULL ? dba_http_message_new ("POST", dba_bigquery_get_token_url (credentials), error)
                   : NULL;
  g_autoptr (GError) cause = NULL;
  g_autoptr (GString) body = message != NULL ? post (message, form, cancellable, &cause) : NULL;
  g_autoptr (JsonObject) answer =
      body != NULL ? dba_json_parse_object (body->str, body->len, NULL) : NULL;
  const char *text = dba_json_get_string (answer, "access_token");
  const char *why =
      dba_json_get_string (answer, "error_description") ?: dba_json_get_string (answer, "error");
  gint64 seconds = CLAMP (dba_json_get_int (answer, "expires_in", JWT_SECONDS), 0, JWT_SECONDS);
  Token *token = NULL;

  if (text == NULL && message != NULL)
    fail_to_sign_in (credentials,
                     why
                         ?: cause != NULL ? cause->message
                                          : _ ("The answer holds no token."),
                     why != NULL, error);
  if (text == NULL)
    return NULL;

  token = g_malloc (sizeof (Token) + strlen (text) + 1);
  token->renew_at = g_get_real_time () + (seconds - RENEW_EARLY_SECONDS) * G_USEC_PER_SEC;
  memcpy (token->text, text, strlen (text) + 1);
  return token;
}

char *
dba_bigquery_dup_token (JsonObject *credentials, const char *refused, GCancellable *cancellable,
                        GError **error)
{
  g_autofree char *whole = dba_json_object_to_string (credentials);
  g_autofree char *key = g_compute_checksum_for_string (G_CHECKSUM_SHA256, whole, -1);
  Token *token = NULL;
  char *text = NULL;

  G_LOCK (tokens);
  tokens = tokens ?: g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  token = g_hash_table_lookup (tokens, key);
  if (token != NULL && g_get_real_time () < token->renew_at
      && g_strcmp0 (token->text, refused) != 0)
    text = g_strdup (token->text);
  G_UNLOCK (tokens);

  if (text != NULL || (token = fetch_token (credentials, cancellable, error)) == NULL)
    return text;

  text = g_strdup (token->text);
  G_LOCK (tokens);
  g_hash_table_insert (tokens, g_steal_pointer (&key), token);
  G_UNLOCK (tokens);

  return text;
}
