#pragma once

#include "sql/dba-dialect.h"

#include <gtksourceview/gtksource.h>

/* What colours code. Both lend; main thread only. */

/* @dialect may be NULL. */
GtkSourceLanguage *dba_language_get_sql (const DbaDialect *dialect);

/* By the word after a Markdown fence or, if that is empty, by how @code begins. NULL if unknown. */
GtkSourceLanguage *dba_language_get_for_fence (const char *word, const char *code);

/* Whether it is some engine's, and so for the editor. @language may be NULL. */
gboolean dba_language_is_sql (GtkSourceLanguage *language);
