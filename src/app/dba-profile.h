#pragma once

#include "guard/dba-policy.h"

/* A saved connection. Its password is the secret "database/NAME". */
typedef struct
{
  char *name;
  char *url;          /* without a password */
  char *password_env; /* the variable that holds the password, or NULL */
  char *color;        /* "red", "orange", "yellow", "green", "blue", "purple" or NULL */
  gboolean production;
  DbaPolicy *policy; /* never NULL */
} DbaProfile;

DbaProfile *dba_profile_new (const char *name, const char *url);
DbaProfile *dba_profile_copy (const DbaProfile *self);
void dba_profile_free (DbaProfile *self);

/* Blocks. As dba_secrets_store(), for a saved name or for a URL without its password. */
gboolean dba_profile_store_password (const char *database, const char *password,
                                     GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaProfile, dba_profile_free)
