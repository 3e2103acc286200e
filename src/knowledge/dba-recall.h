#pragma once

#include "knowledge/dba-lessons.h"
#include "llm/dba-model.h"

/* Blocks; any thread. What the agent was taught that bears on @question, as a model reads it: the
 * glossary's terms that it uses, the most similar examples and, if @with_passage is set, the best
 * passage of the documents. It is at most @max_bytes long, and "" when nothing does. */
char *dba_recall (DbaGuard *guard, const char *question, gboolean with_passage, gsize max_bytes,
                  GCancellable *cancellable, GError **error);

/* Appends that for each of @guards, within an eighth of the model's context. A database whose
 * lessons cannot be read adds nothing. */
void dba_recall_append (GString *out, GPtrArray *guards, const char *question,
                        const DbaModelTraits *traits, GCancellable *cancellable);

/* The line that names the file and heading of the passage in such a text; NULL if it has none. */
char *dba_recall_dup_source (const char *briefing);

/* Blocks. Whether the guard's scope and masking let a model see @example; the error says why not.
 */
gboolean dba_recall_check_example (DbaGuard *guard, const DbaLesson *example,
                                   GCancellable *cancellable, GError **error);

/* For a model under test. Until it is called again, this thread recalls no example that has this
 * question or one of these statements. Both are borrowed for that long, or NULL. */
void dba_recall_withhold (const char *question, const char *const *statements);
