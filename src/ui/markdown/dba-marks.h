#pragma once

#include <glib.h>

/* A stretch of a document that we, and not its writer, make a link of. */
typedef struct
{
  guint start; /* in bytes of the Markdown */
  guint end;
  char *action;  /* a detailed name, which the link activates */
  char *tooltip; /* plain text */
  gboolean doubted;
} DbaMark;

/* The scheme of those links. No link that is written in the Markdown gets it. */
#define DBA_ACTION_SCHEME "action:"

/* Returns: (element-type DbaMark): an array that frees its marks' strings. */
GArray *dba_marks_new (void);

/* The parser does not say where in the source a piece of text came from. So each mark goes through
 * it as one private character, and is put back afterwards. @marks are in the order of the text. */
char *dba_marks_hide (GArray *marks, const char *markdown);

/* Puts them back into parsed @text, which it takes: as links if it is markup, and otherwise as they
 * were written. */
char *dba_marks_restore (GArray *marks, const char *markdown, char *text, gboolean is_markup);
