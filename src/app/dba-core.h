#pragma once

#include "agent/dba-agent.h"
#include "app/dba-profile.h"
#include "app/dba-settings.h"
#include "base/dba-store.h"

/* What the window and the command line share: the settings and the store, and how databases, models
 * and agents are made from them. Whatever takes a GError may block, on any thread.
 * "profiles-changed" and "conversations-changed" are emitted on the main loop. */
#define DBA_TYPE_CORE (dba_core_get_type ())
G_DECLARE_FINAL_TYPE (DbaCore, dba_core, DBA, CORE, GObject)

/* NULL stands for dba_settings_new(): the defaults, whatever the environment and files say. */
DbaCore *dba_core_new (DbaSettings *settings);
DbaSettings *dba_core_get_settings (DbaCore *self);

/* Opened on first use, so that a command that saves nothing needs no home folder. */
DbaStore *dba_core_get_store (DbaCore *self, GError **error);

/* Whether anything was ever saved. Creates nothing. */
gboolean dba_core_has_store (DbaCore *self);

/* Any thread. Queues one of the two signals. */
void dba_core_emit (DbaCore *self, const char *signal);

/* Returns: (element-type DbaProfile): by name. */
GPtrArray *dba_core_list_profiles (DbaCore *self, GError **error);
DbaProfile *dba_core_load_profile (DbaCore *self, const char *name, GError **error);

/* @old_name is NULL for a new one, whose name must be free. A rename moves the password too. */
gboolean dba_core_save_profile (DbaCore *self, const char *old_name, const DbaProfile *profile,
                                GError **error);
gboolean dba_core_remove_profile (DbaCore *self, const char *name, GError **error);

/* The connection used when none is named; NULL without an error if there is none. */
char *dba_core_load_default_database (DbaCore *self, GError **error);
gboolean dba_core_set_default_database (DbaCore *self, const char *name, GError **error);

/* What NULL stands for below: the setting "database.url" or the default connection. */
char *dba_core_choose_database (DbaCore *self, GError **error);

/* Connects to a saved name, a URL or a file, or to the default for NULL, under its saved policy
 * and the flags. DBA_ERROR_AUTH means that a password is needed. */
DbaGuard *dba_core_open_database (DbaCore *self, const char *database, GCancellable *cancellable,
                                  GError **error);

/* Adds a reference to @guard, unless its name is taken: the model picks a database by its name. */
gboolean dba_core_add_to_databases (GPtrArray *guards, DbaGuard *guard, GError **error);

/* What opens this database again: its saved name, or its URL without a password. Does not block. */
const char *dba_core_get_database_id (DbaGuard *guard);

/* Puts a policy into effect, and saves it for the next time that database is opened. */
gboolean dba_core_save_policy (DbaCore *self, DbaGuard *guard, const DbaPolicy *policy,
                               GError **error);

/* The model of that provider or saved gateway, with its key (the secret "provider/NAME", or the
 * environment's). NULL takes either from the settings. DBA_ERROR_NO_MODEL if none is set up. */
DbaModel *dba_core_open_model (DbaCore *self, const char *provider, const char *model,
                               GCancellable *cancellable, GError **error);

/* Puts a provider or gateway and its model, which may be NULL, into effect and saves them. */
gboolean dba_core_save_model (DbaCore *self, const char *provider, const char *model,
                              GError **error);

void dba_core_get_limits (DbaCore *self, DbaLimits *limits);

/* A saved OpenAI-compatible server. */
typedef struct
{
  char *name;
  char *base_url;
  char *model;   /* or NULL */
  char *key_env; /* the variable that holds the key, or NULL */
} DbaGateway;

/* Returns: (element-type DbaGateway) */
GPtrArray *dba_core_list_gateways (DbaCore *self, GError **error);
gboolean dba_core_save_gateway (DbaCore *self, const DbaGateway *gateway, GError **error);
gboolean dba_core_remove_gateway (DbaCore *self, const char *name, GError **error);
