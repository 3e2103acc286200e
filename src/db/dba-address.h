#pragma once

#include <glib.h>

typedef struct _DbaEngine DbaEngine;

/* Where a database is, and how to log in. Any string may be NULL. */
typedef struct
{
  const DbaEngine *engine;
  char *host;     /* a name, an address, or the path of a Unix socket or its folder */
  guint port;     /* 0 for the engine's default */
  char *database; /* for a file engine, the file's absolute path */
  char *user;
  char *password;
  GHashTable *options; /* the URL's query: sslmode, sslrootcert, sslcert, sslkey, ssh, ... */
} DbaAddress;

DbaAddress *dba_address_new (const DbaEngine *engine);
DbaAddress *dba_address_copy (const DbaAddress *self);
void dba_address_free (DbaAddress *self);

/* An empty value counts as none. @field is one of an address's strings. */
const char *dba_address_get_option (const DbaAddress *self, const char *name);
void dba_address_set_option (DbaAddress *self, const char *name, const char *value);
void dba_address_set_field (char **field, const char *value);

gboolean dba_address_is_socket (const DbaAddress *self);

/* Whether its option @name holds a secret, which its URL leaves out. */
gboolean dba_address_is_secret (const DbaAddress *self, const char *name);

/* Never holds a password, so it is safe to show, log and save. */
char *dba_address_to_url (const DbaAddress *self);

/* A short name for it: the database's, or the file's without its extension. */
char *dba_address_dup_title (const DbaAddress *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaAddress, dba_address_free)
