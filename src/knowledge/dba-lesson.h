#pragma once

#include "db/dba-catalog.h"

#include <gio/gio.h>

typedef enum
{
  DBA_LESSON_TERM,
  DBA_LESSON_NOTE,
  DBA_LESSON_EXAMPLE,
  DBA_N_LESSON_KINDS,
} DbaLessonKind;

/* One thing that a person has taught the agent. Reference-counted and never changed. */
typedef struct
{
  DbaLessonKind kind;
  char *subject; /* the term, the table's name or the question */
  char *text;    /* the meaning, the note or the SQL */
  char *schema;  /* a note's, outside the default schema; otherwise "" */
  char *column;  /* a note's, unless it is on the table itself; otherwise "" */
  char *key;     /* the subject as it is compared */
} DbaLesson;

/* These drop the space round a text, and keep line ends as \n. NULL stands for "". */
DbaLesson *dba_lesson_new_term (const char *term, const char *meaning);
DbaLesson *dba_lesson_new_example (const char *question, const char *sql);
DbaLesson *dba_lesson_new_note (DbaCatalog *catalog, const DbaTable *table, const char *column,
                                const char *text);
DbaLesson *dba_lesson_new (DbaLessonKind kind, const char *schema, const char *subject,
                           const char *column, const char *text);
DbaLesson *dba_lesson_ref (DbaLesson *self);
void dba_lesson_unref (DbaLesson *self);

/* For a hash table: two lessons are equal if one would replace the other. */
guint dba_lesson_hash (gconstpointer data);
gboolean dba_lesson_equal (gconstpointer self, gconstpointer other);

/* An empty or overlong part is DBA_ERROR_USAGE. */
gboolean dba_lesson_check (const DbaLesson *self, GError **error);

/* The term, the question, or a name such as "sales.orders.total". */
char *dba_lesson_dup_title (const DbaLesson *self);

/* The stored word: "term", "note" or "example". */
const char *dba_lesson_kind_get_name (DbaLessonKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaLesson, dba_lesson_unref)
