#pragma once

#include <glib.h>
#include <mongoc/mongoc.h>

/* libmongoc is loaded when it is first needed. As it loads it sets up OpenSSL and every SASL
 * plug-in, which would slow each start of the application. */

/* clang-format off */
#define DBA_MONGOC_FUNCTIONS(F) \
  F (init) F (log_set_handler) F (uri_new_with_error) F (uri_destroy) F (uri_set_username) \
  F (uri_set_password) F (client_new_from_uri_with_error) F (client_destroy) \
  F (client_set_error_api) F (client_set_ssl_opts) F (client_set_stream_initiator) \
  F (client_select_server) F (client_command_with_opts) F (client_start_session) \
  F (client_session_append) F (client_session_get_lsid) F (client_session_destroy) \
  F (server_description_id) F (server_description_host) F (server_description_destroy) \
  F (read_prefs_new) F (read_prefs_destroy) F (stream_tls_new_with_hostname) \
  F (stream_tls_handshake_block) F (stream_destroy)
/* clang-format on */

#define DBA_MONGOC_MEMBER(name) typeof (mongoc_##name) *(name);

typedef struct
{
  DBA_MONGOC_FUNCTIONS (DBA_MONGOC_MEMBER)
} DbaMongoc;

/* Filled in once dba_mongoc_load() has succeeded. */
extern DbaMongoc dba_mongoc;

gboolean dba_mongoc_load (GError **error);
