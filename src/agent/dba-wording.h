#pragma once

#include "agent/dba-roles.h"

/* A question's words, weighed against the phrases of data/routing/phrases.txt. */
typedef struct
{
  char *sql;   /* the statement that it quotes, or NULL */
  GStrv words; /* in lower case; that statement is the one word "<sql>" */

  const DbaQuestionIntent *intent; /* NULL if no phrase matched */
  const char *guidance;            /* NULL if the intent has none, or its phrases weigh little */
  GStrv phrases;                   /* that spoke for the intent, weightiest first */
  double confidence;
} DbaWording;

/* @question is UTF-8. */
DbaWording *dba_wording_new (const char *question);
void dba_wording_free (DbaWording *self);

/* Whether @word is in the file's list @name, such as "@filler". */
gboolean dba_wording_is_listed (const char *name, const char *word);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaWording, dba_wording_free)
