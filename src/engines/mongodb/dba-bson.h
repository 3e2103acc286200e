#pragma once

#include "table/dba-cell.h"

#include <bson/bson.h>

/* A BSON value that points into a document kept elsewhere. An absent one has the type
 * BSON_TYPE_EOD, and every reader here takes a value of the wrong type as absent. */
typedef bson_value_t DbaBson;

typedef struct
{
  bson_iter_t iter;
  gboolean is_open;
  const char *key;
  DbaBson value;
} DbaBsonWalk;

/* Runs over a document's or an array's members, as @member.key and @member.value. */
#define DBA_BSON_FOREACH(member, container)                                                        \
  for (DbaBsonWalk member = { .value = (container) }; dba_bson_step (&(member));)

gboolean dba_bson_step (DbaBsonWalk *walk);

DbaBson dba_bson_of (const bson_t *document);
DbaBson dba_bson_of_text (const char *text);
DbaBson dba_bson_get (DbaBson document, const char *key);
DbaBson dba_bson_get_path (DbaBson document, const char *path); /* keys between dots */

/* NULL for an empty document. */
const char *dba_bson_get_first_key (DbaBson document);

/* NULL unless it is text without a NUL, at which a name would seem to end. */
const char *dba_bson_as_text (DbaBson value);
const char *dba_bson_get_text (DbaBson document, const char *key);

/* For counts and flags: any number or boolean. Otherwise @fallback. */
gint64 dba_bson_as_int (DbaBson value, gint64 fallback);
gint64 dba_bson_get_int (DbaBson document, const char *key, gint64 fallback);

void dba_bson_add (bson_t *document, const char *key, DbaBson value);

/* Empty, unless it is a document. */
bson_t *dba_bson_dup (DbaBson document);

/* A copy in which @key has @value, in its old place or else at the end. */
bson_t *dba_bson_dup_with (DbaBson document, const char *key, DbaBson value);

/* The server's name for its type, such as "objectId". */
const char *dba_bson_get_type_name (DbaBson value);

/* Its exact text, which may lie in @buffer. A document or an array is JSON. */
DbaCell dba_bson_to_cell (DbaBson value, GString *buffer);

/* Relaxed extended JSON, which a statement may hold too. libbson's own writer prints 0.1 with
 * twenty digits. */
char *dba_bson_dup_json (DbaBson value);

/* The same for people: spaced, and without quotes on plain keys. */
void dba_bson_append_shell (GString *out, DbaBson value);
char *dba_bson_dup_shell (DbaBson value);

/* Whether @word is among @words, which are separated by single spaces. Case counts. */
gboolean dba_bson_key_is_any (const char *word, const char *words);

static inline gboolean
dba_bson_exists (DbaBson value)
{
  return value.value_type != BSON_TYPE_EOD;
}

static inline gboolean
dba_bson_is_document (DbaBson value)
{
  return value.value_type == BSON_TYPE_DOCUMENT;
}

static inline gboolean
dba_bson_is_array (DbaBson value)
{
  return value.value_type == BSON_TYPE_ARRAY;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (bson_t, bson_destroy)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (bson_t, bson_destroy)
