#pragma once

#include "knowledge/dba-lessons.h"

/* A full-text index of the names, comments and notes of a catalog's tables. Any thread. */
typedef struct _DbaWordIndex DbaWordIndex;

/* Blocks. @lessons may be NULL. */
DbaWordIndex *dba_word_index_new (DbaCatalog *catalog, DbaLessons *lessons,
                                  GCancellable *cancellable, GError **error);
void dba_word_index_free (DbaWordIndex *self);

/* The index is an SQLite database, so read back only bytes that this computer wrote. */
GBytes *dba_word_index_to_bytes (DbaWordIndex *self);
DbaWordIndex *dba_word_index_new_from_bytes (GBytes *bytes);

/* Raises each table's score to what it gets for @word, which is of dba_name_words_append(). */
gboolean dba_word_index_match (DbaWordIndex *self, const char *word, double *scores, guint n_tables,
                               GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaWordIndex, dba_word_index_free)
