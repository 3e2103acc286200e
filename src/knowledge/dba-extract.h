#pragma once

#include <glib.h>

/* A piece of a document that is short enough to hand to a model. */
typedef struct
{
  char *file;    /* within the folder, as UTF-8 */
  char *heading; /* with those above it, as in "Runbook > Refunds"; may be "" */
  guint line;    /* where it begins, from 1 */
  char *text;
} DbaExtract;

void dba_extract_free (DbaExtract *self);

/* Cuts a document at its headings, and long sections between paragraphs.
 * Returns: (element-type DbaExtract) */
GPtrArray *dba_extracts_cut (const char *file, const char *text, gboolean is_markdown);

/* As a model reads it: the source, and then the text as a quotation. */
void dba_extract_append (GString *out, const DbaExtract *self);
