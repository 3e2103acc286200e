#pragma once

#include <gio/gio.h>

/* Answers what one ssh asks for, such as a password or a key's passphrase, from the secrets. Each
 * answer is kept under the very question it was typed for, so a passphrase never goes to a server,
 * nor one host's password to another. For one thread. */
typedef struct _DbaAskpass DbaAskpass;

/* @folder is private, and stays until this is freed. */
DbaAskpass *dba_askpass_new (const char *folder, const char *destination, GError **error);
void dba_askpass_free (DbaAskpass *self);

/* What ssh is to be started with. */
GStrv dba_askpass_dup_environment (DbaAskpass *self);

/* Answers a question if one is waiting; may block on the keyring.
 * Returns: FALSE if ssh waits for something that only the person knows. */
gboolean dba_askpass_answer (DbaAskpass *self, GCancellable *cancellable);

/* Returns: whether a question lacked a good answer. @error then names the secret that would be one.
 */
gboolean dba_askpass_explain (DbaAskpass *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaAskpass, dba_askpass_free)
