#pragma once

#include <glib.h>

/* Appends the words of @text in lower case, with a space after each: "InvoiceLines" and
 * "invoice_lines" both give "invoice lines ". @text is UTF-8, or NULL. */
void dba_name_words_append (GString *out, const char *text);

/* A name without its case, separators or English plural: "InvoiceLines" gives "invoiceline". */
char *dba_name_words_dup_key (const char *name);

/* How many bytes of @word every English form of it has, but no fewer than @min_bytes. Unlike what
 * dba-stems.h gives, that is the start of the word, so it can be looked for inside a name. */
gsize dba_name_words_measure_stem (const char *word, gsize min_bytes);
