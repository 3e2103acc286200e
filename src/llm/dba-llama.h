#pragma once

#include <gio/gio.h>

/* This process's llama-servers: one for chat and one for embeddings. Each listens on a private
 * socket, and ends when we exit or crash, or when it has been idle for a while. Any thread. */

/* DBAGENT_LLAMA_SERVER, else the one on PATH, else llama/bin/llama-server in our data folder.
 * The error's hint says how to install it. */
char *dba_llama_find_program (GError **error);

/* Whether the model at @path is in memory, so that dba_llama_acquire() will be quick. */
gboolean dba_llama_is_serving (const char *path);

/* Blocks until the model at @path is served, which waits for the users of another to finish.
 * Returns: the socket, good until dba_llama_release(). */
char *dba_llama_acquire (const char *path, GCancellable *cancellable, GError **error);
void dba_llama_release (void);

/* The same for a model that is made for embeddings. */
char *dba_llama_acquire_embedder (const char *path, GCancellable *cancellable, GError **error);
void dba_llama_release_embedder (void);

/* Blocks until both have ended. */
void dba_llama_stop (void);
