#pragma once

#include "app/dba-settings.h"

/* A command line, split into options and other words. Options go by their long names, and a list of
 * them has a space after each. Errors are DBA_ERROR_USAGE, and repeat no value. */
typedef struct _DbaOptions DbaOptions;

DbaOptions *dba_options_parse (char **argv, GError **error);
void dba_options_free (DbaOptions *self);

char **dba_options_get_words (DbaOptions *self);
gboolean dba_options_has (DbaOptions *self, const char *name);

/* The last value given, or NULL; and all of them, ending in NULL. */
const char *dba_options_get (DbaOptions *self, const char *name);
const char *const *dba_options_get_all (DbaOptions *self, const char *name);

/* Refuses an option that is not among @accepted; of one that stands for a setting it only warns. */
gboolean dba_options_check (DbaOptions *self, const char *accepted, const char *command,
                            GError **error);

/* Puts the options that stand for a setting into effect. */
gboolean dba_options_apply (DbaOptions *self, DbaSettings *settings, GError **error);

/* What the help calls the value of the option that @word, such as "--db", names; otherwise NULL. */
const char *dba_options_get_argument (const char *word);

void dba_options_append_help (GString *help, const char *accepted);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaOptions, dba_options_free)
