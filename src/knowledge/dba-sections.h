#pragma once

#include <glib.h>

/* A heading of a Markdown text, and what follows it up to the next heading of any level. */
typedef struct
{
  int level;     /* 1 to 6; 0 for the text before the first heading */
  guint line;    /* of the heading, from 1 */
  char *heading; /* as it would be shown, without markup */
  char *body;    /* as it was written, from the line after the heading */
  guint body_line;
} DbaSection;

/* @text is UTF-8 with \n for line ends. Returns: (element-type DbaSection): level 0 comes first. */
GPtrArray *dba_sections_split (const char *text);

/* Appends a section that would be read back with this heading and, through
 * dba_section_dup_text(), this text. */
void dba_sections_append (GString *out, int level, const char *heading, const char *text);

/* The body without the space round it, and without the backslashes that keep lines of it from
 * being headings. */
char *dba_section_dup_text (const DbaSection *self);

/* Whether @text holds no heading, and leaves no block open that would swallow the next one. */
gboolean dba_sections_is_one_body (const char *text);

/* Patterns for slips of editing, which dba_sections_append() never writes. */
#define DBA_SECTIONS_CRAMPED_HEADING "^#{2,}[^# \t\n]"
#define DBA_SECTIONS_CONFLICT "^<<<<<<< "

/* Makes every line end in @text a \n. */
void dba_sections_unify_line_ends (GString *text);
