#pragma once

#include <glib.h>

/* A question whose right answer is known. */
typedef struct
{
  char *id;
  char *database; /* or NULL */
  char *text;     /* with any evidence after it */
  GStrv gold_sql; /* the rows of any one of these are right */
  guint line;
  gboolean plain; /* its line has the question and one gold query, and nothing else */
} DbaQuestion;

/* Reads JSON Lines. An error is DBA_ERROR_USAGE, and names @file and the line.
 * Returns: (element-type DbaQuestion): at least one. */
GPtrArray *dba_questions_parse (const char *text, const char *file, GError **error);

/* @examples are of DbaLesson. Their ids are their lines in an exported file.
 * Returns: (element-type DbaQuestion) */
GPtrArray *dba_questions_from_examples (GPtrArray *examples);

/* Appends a line that dba_questions_parse() reads. */
void dba_questions_append (GString *out, const char *question, const char *gold_sql);

/* Keeps @size of them, in their order. Which ones depends only on their ids and on @seed. */
void dba_questions_sample (GPtrArray *questions, guint size, const char *seed);
