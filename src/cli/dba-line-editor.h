#pragma once

#include "app/dba-core.h"

/* A prompt on standard input, with history and with Tab for the slash commands. Without a terminal
 * it only reads lines. */
typedef struct _DbaLineEditor DbaLineEditor;

DbaLineEditor *dba_line_editor_new (DbaCore *core);
void dba_line_editor_free (DbaLineEditor *self);

/* Offers a line on the arrow keys. */
void dba_line_editor_remember (DbaLineEditor *self, const char *line);

/* NULL at the end of the input. Ctrl+C gives an empty line. If @cancellable has fired or fires
 * meanwhile, the process ends as interrupted. */
char *dba_line_editor_read (DbaLineEditor *self, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaLineEditor, dba_line_editor_free)
