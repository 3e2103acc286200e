#pragma once

#include "base/dba-json.h"
#include "cli/dba-options.h"
#include "table/dba-row-writer.h"

/* Ends in NULL. */
extern const char *const dba_output_formats[];

/* The name of the format that --output or --json asks for, "table" by default; NULL if unknown. */
const char *dba_output_get_format (DbaOptions *options, GError **error);

/* Standard output, unbuffered. It is never closed. */
GOutputStream *dba_output_get_stream (void);
gboolean dba_output_print (const char *text, GError **error);

/* Names, comments and a model's words may hold escape codes, which this keeps from a terminal. */
gboolean dba_output_print_text (const char *text, GError **error);

/* On one line. */
gboolean dba_output_print_json (JsonObject *object, GError **error);

gboolean dba_output_print_rows (DbaResult *rows, const char *format, guint64 max_rows,
                                GError **error);

/* A small table of our own, such as the saved connections. @names has spaces between. */
DbaResult *dba_output_new_list (const char *names);

/* Takes, for each column, a string, NULL or what dba_output_get_boolean() gives. */
void dba_output_add_item (DbaResult *list, ...);
const char *dba_output_get_boolean (gboolean value);
gboolean dba_output_print_list (DbaResult *list, DbaOptions *options, GError **error);

/* Members of a JSON object that is being written by hand, so that numbers keep their digits. The
 * first adds any comma and the name; the second adds a string or null as well. */
void dba_output_append_name (GString *json, const char *name);
void dba_output_append_text (GString *json, const char *name, const char *value);
void dba_output_append_milliseconds (GString *json, const char *name, gint64 microseconds);
