#pragma once

#include <json-glib/json-glib.h>

/* Parses one document. Empty input and absurd nesting are errors. Its strings are UTF-8, with
 * U+FFFD for a NUL or half a surrogate pair. @length may be -1. */
JsonNode *dba_json_parse (const char *text, gssize length, GError **error);
JsonObject *dba_json_parse_object (const char *text, gssize length, GError **error);

/* We write JSON ourselves: json-glib 1.6 leaves byte 0x1F unescaped and prints 0.1 with 17 digits.
 * Bytes that are not UTF-8 become a visible \xNN. */
void dba_json_append_string (GString *out, const char *text, gssize length);
void dba_json_append_node (GString *out, JsonNode *node);
void dba_json_append_object (GString *out, JsonObject *object);
char *dba_json_object_to_string (JsonObject *object);

/* These accept a NULL container, and treat a member of another type as absent. */
const char *dba_json_get_string (JsonObject *object, const char *name);
gint64 dba_json_get_int (JsonObject *object, const char *name, gint64 fallback);
double dba_json_get_double (JsonObject *object, const char *name, double fallback);
gboolean dba_json_get_boolean (JsonObject *object, const char *name, gboolean fallback);
JsonObject *dba_json_get_object (JsonObject *object, const char *name);
JsonArray *dba_json_get_array (JsonObject *object, const char *name);
GStrv dba_json_dup_strv (JsonObject *object, const char *name);
guint dba_json_array_get_length (JsonArray *array);
JsonObject *dba_json_array_get_object (JsonArray *array, guint index);
const char *dba_json_array_get_string (JsonArray *array, guint index);

/* The setters leave a NULL value out. The adders lend the new, empty child. */
void dba_json_set_string (JsonObject *object, const char *name, const char *value);
void dba_json_set_strv (JsonObject *object, const char *name, const char *const *values);
void dba_json_set_strings (JsonObject *object, const char *name, GPtrArray *values);

/* For JSON among other text: the length of the braces that open at @start, or 0 if they never
 * close. What is between them is not checked. */
gsize dba_json_measure_object (const char *start);
JsonObject *dba_json_add_object (JsonObject *object, const char *name);
JsonArray *dba_json_add_array (JsonObject *object, const char *name);
JsonObject *dba_json_array_add_object (JsonArray *array);
