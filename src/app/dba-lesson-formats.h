#pragma once

#include "knowledge/dba-lesson.h"

/* The plain files that lessons are shared in. Pure functions. */

typedef struct
{
  GPtrArray *lessons[DBA_N_LESSON_KINDS]; /* of DbaLesson */
  char *description;                      /* or NULL */
} DbaSyllabus;

/* One file being read into a syllabus. */
typedef struct
{
  const char *name; /* for messages */
  const char *text; /* UTF-8 with \n for line ends */
  DbaCatalog *catalog;
  DbaSyllabus *syllabus;
  GPtrArray *warnings; /* of texts, which it adds to */
  gboolean partial;    /* set if the file holds more than a syllabus can */
} DbaLessonFile;

typedef struct
{
  const char *name;

  /* Returns: whether there was anything to write. */
  gboolean (*write) (GString *out, const DbaSyllabus *syllabus);

  /* An error is DBA_ERROR_USAGE, and names the file and the line. */
  gboolean (*read) (DbaLessonFile *file, GError **error);
} DbaLessonFormat;

#define DBA_N_LESSON_FORMATS 4
extern const DbaLessonFormat dba_lesson_formats[DBA_N_LESSON_FORMATS];
