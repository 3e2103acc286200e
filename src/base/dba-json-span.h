#pragma once

#include <glib.h>

/* One value within JSON text that has been validated, and that must outlive it. Nothing is copied,
 * so every digit, NUL and repeated key stays as it was written, where json-glib would lose them.
 * A zeroed span is "absent": all these functions take one, or one of another type, and find
 * nothing in it. */
typedef struct
{
  const char *text;
  gsize length;
} DbaJsonSpan;

typedef enum
{
  DBA_JSON_ABSENT,
  DBA_JSON_NULL,
  DBA_JSON_BOOLEAN,
  DBA_JSON_NUMBER,
  DBA_JSON_STRING,
  DBA_JSON_ARRAY,
  DBA_JSON_OBJECT,
} DbaJsonType;

/* Accepts exactly one value, nested no deeper than 200. The bytes within strings need not be
 * UTF-8. The error is DBA_ERROR_QUERY with the position. @length may be -1. */
gboolean dba_json_span_parse (DbaJsonSpan *self, const char *text, gssize length, GError **error);

DbaJsonType dba_json_span_get_type (DbaJsonSpan self);

/* Steps through an object's members or an array's elements. Zero @value before the first call,
 * and leave it alone between calls. @key may be NULL; in an array it is absent.
 *
 *   for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (object, &key, &value);) */
gboolean dba_json_span_next (DbaJsonSpan self, DbaJsonSpan *key, DbaJsonSpan *value);

/* The first member of that name; find() goes down by each name in turn. Each call reads through
 * the members before it, so step through a large object only once. */
DbaJsonSpan dba_json_span_get (DbaJsonSpan self, const char *name);
DbaJsonSpan dba_json_span_find (DbaJsonSpan self, ...) G_GNUC_NULL_TERMINATED;
DbaJsonSpan dba_json_span_get_element (DbaJsonSpan self, guint index);
guint dba_json_span_count (DbaJsonSpan self);

/* A value's text is what a string says, without its quotes and escapes, and for any other type the
 * JSON as it is written. get_text() lends it, without a NUL at its end, from the JSON itself or, if
 * there were escapes, from @scratch, which it overwrites. */
const char *dba_json_span_get_text (DbaJsonSpan self, GString *scratch, gsize *length);
void dba_json_span_append_text (DbaJsonSpan self, GString *out);
gboolean dba_json_span_equals (DbaJsonSpan self, const char *text);

/* For names and messages: valid UTF-8, with U+FFFD for a NUL. NULL if it is absent or null. */
char *dba_json_span_dup_text (DbaJsonSpan self);

/* These also read a number that is written as a string. */
gint64 dba_json_span_get_int (DbaJsonSpan self, gint64 fallback);
double dba_json_span_get_double (DbaJsonSpan self, double fallback);

/* The same tokens with new spacing: none, or a line for each value if @indent is set. */
void dba_json_span_append (DbaJsonSpan self, GString *out, gboolean indent);
