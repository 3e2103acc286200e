#pragma once

#include "guard/dba-guard.h"
#include "knowledge/dba-joins.h"

/* A value of the database that a question spells out. */
typedef struct
{
  const DbaTable *table;
  const char *column;
  char *value;
} DbaValueMention;

/* What a question is about. Where a search ranks many tables, this picks the few that between them
 * account for the question's words, as a small model is led astray by every other. */
typedef struct
{
  DbaGuard *guard;
  DbaCatalog *catalog;
  DbaJoins *joins;
  GPtrArray *tables;     /* those few and the tables that join them; empty if no word fits */
  GPtrArray *candidates; /* all tables, or in a large schema what a search finds */
  GArray *mentions;      /* of DbaValueMention */
} DbaTopic;

/* Blocks; any thread. @reads_values lets it look at rows, as dba_values_load() does. */
DbaTopic *dba_topic_new (DbaGuard *guard, const char *question, gboolean reads_values,
                         GCancellable *cancellable, GError **error);
void dba_topic_free (DbaTopic *self);

/* "(city.name has the value 'Oslo')", or nothing. */
void dba_topic_append_mentions (GString *out, const DbaTopic *self);

/* A line for each of these tables' columns that holds a few codes, with the codes. A small model
 * filters on whatever values it is shown, so given a @question, only columns that it names count.
 */
void dba_topic_append_codes (GString *out, const DbaTopic *self, GPtrArray *tables,
                             const char *question, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaTopic, dba_topic_free)
