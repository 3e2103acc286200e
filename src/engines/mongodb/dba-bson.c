#include "engines/mongodb/dba-bson.h"

#include "base/dba-json.h"

#include <math.h>

/* Past what a server stores, so only a broken one reaches it. */
#define MAX_DEPTH 250

gboolean
dba_bson_step (DbaBsonWalk *walk)
{
  if (!walk->is_open)
    walk->is_open = (dba_bson_is_document (walk->value) || dba_bson_is_array (walk->value))
                    && bson_iter_init_from_data (&walk->iter, walk->value.value.v_doc.data,
                                                 walk->value.value.v_doc.data_len);
  if (!walk->is_open || !bson_iter_next (&walk->iter))
    return FALSE;

  walk->key = bson_iter_key (&walk->iter);
  walk->value = *bson_iter_value (&walk->iter);
  return TRUE;
}

DbaBson
dba_bson_of (const bson_t *document)
{
  return (DbaBson){ BSON_TYPE_DOCUMENT,
                    .value.v_doc = { .data = (guint8 *) bson_get_data (document),
                                     .data_len = document->len } };
}

DbaBson
dba_bson_of_text (const char *text)
{
  return (DbaBson){ BSON_TYPE_UTF8,
                    .value.v_utf8 = { .str = (char *) text, .len = strlen (text) } };
}

DbaBson
dba_bson_get (DbaBson document, const char *key)
{
  DBA_BSON_FOREACH (member, document)
    if (g_str_equal (member.key, key))
      return member.value;

  return (DbaBson){ 0 };
}

DbaBson
dba_bson_get_path (DbaBson document, const char *path)
{
  g_auto (GStrv) keys = g_strsplit (path, ".", -1);

  for (char **key = keys; *key != NULL; key++)
    document = dba_bson_get (document, *key);

  return document;
}

const char *
dba_bson_get_first_key (DbaBson document)
{
  DbaBsonWalk walk = { .value = document };

  return dba_bson_is_document (document) && dba_bson_step (&walk) ? walk.key : NULL;
}

const char *
dba_bson_as_text (DbaBson value)
{
  return value.value_type == BSON_TYPE_UTF8
                 && strlen (value.value.v_utf8.str) == value.value.v_utf8.len
             ? value.value.v_utf8.str
             : NULL;
}

const char *
dba_bson_get_text (DbaBson document, const char *key)
{
  return dba_bson_as_text (dba_bson_get (document, key));
}

gint64
dba_bson_as_int (DbaBson value, gint64 fallback)
{
  if (value.value_type == BSON_TYPE_INT32)
    return value.value.v_int32;
  if (value.value_type == BSON_TYPE_INT64)
    return value.value.v_int64;
  if (value.value_type == BSON_TYPE_BOOL)
    return value.value.v_bool;
  if (value.value_type == BSON_TYPE_DOUBLE && fabs (value.value.v_double) < 9e18)
    return value.value.v_double;

  return fallback;
}

gint64
dba_bson_get_int (DbaBson document, const char *key, gint64 fallback)
{
  return dba_bson_as_int (dba_bson_get (document, key), fallback);
}

void
dba_bson_add (bson_t *document, const char *key, DbaBson value)
{
  if (dba_bson_exists (value))
    bson_append_value (document, key, -1, &value);
}

bson_t *
dba_bson_dup (DbaBson document)
{
  bson_t *copy = dba_bson_is_document (document)
                     ? bson_new_from_data (document.value.v_doc.data, document.value.v_doc.data_len)
                     : NULL;

  return copy ?: bson_new ();
}

bson_t *
dba_bson_dup_with (DbaBson document, const char *key, DbaBson value)
{
  bson_t *copy = bson_new ();

  DBA_BSON_FOREACH (member, document)
    dba_bson_add (copy, member.key, g_str_equal (member.key, key) ? value : member.value);
  if (!dba_bson_exists (dba_bson_get (document, key)))
    dba_bson_add (copy, key, value);

  return copy;
}

gboolean
dba_bson_key_is_any (const char *word, const char *words)
{
  gsize length = word != NULL && strchr (word, ' ') == NULL ? strlen (word) : 0;

  for (const char *at = words; length > 0 && (at = strstr (at, word)) != NULL; at++)
    if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
      return TRUE;

  return FALSE;
}

static gboolean
is_uuid (DbaBson value)
{
  return value.value_type == BSON_TYPE_BINARY && value.value.v_binary.subtype == BSON_SUBTYPE_UUID
         && value.value.v_binary.data_len == 16;
}

const char *
dba_bson_get_type_name (DbaBson value)
{
  static const char *const names[] = {
    "missing",  "double",     "string", "object",    "array", "binData",   "undefined",
    "objectId", "bool",       "date",   "null",      "regex", "dbPointer", "javascript",
    "symbol",   "javascript", "int",    "timestamp", "long",  "decimal",
  };

  if (value.value_type < G_N_ELEMENTS (names))
    return is_uuid (value) ? "uuid" : names[value.value_type];

  return value.value_type == BSON_TYPE_MINKEY ? "minKey" : "maxKey";
}

/* The fewest digits that read back as the value. */
static void
append_double (GString *out, double value)
{
  static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, formats[i], value), NULL) == value)
      break;

  g_string_append (out, isfinite (value) ? digits
                        : isnan (value)  ? "NaN"
                        : value > 0      ? "Infinity"
                                         : "-Infinity");
}

/* Fails for a year that has not four digits. */
static gboolean
append_date (GString *out, gint64 milliseconds)
{
  int fraction = (milliseconds % 1000 + 1000) % 1000;
  time_t seconds = milliseconds / 1000 - (milliseconds % 1000 < 0);
  struct tm t = { 0 };

  if (gmtime_r (&seconds, &t) == NULL || t.tm_year + 1900 < 1 || t.tm_year + 1900 > 9999)
    return FALSE;

  g_string_append_printf (out, "%04d-%02d-%02dT%02d:%02d:%02d", t.tm_year + 1900, t.tm_mon + 1,
                          t.tm_mday, t.tm_hour, t.tm_min, t.tm_sec);
  if (fraction != 0)
    g_string_append_printf (out, ".%03d", fraction);
  g_string_append_c (out, 'Z');
  return TRUE;
}

/* Returns: its kind, or DBA_KIND_NULL if it has no text but JSON. */
static DbaKind
append_scalar (GString *out, DbaBson value)
{
  char text[BSON_DECIMAL128_STRING];

  switch ((int) value.value_type)
    {
    case BSON_TYPE_INT32:
    case BSON_TYPE_INT64:
      g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT, dba_bson_as_int (value, 0));
      g_string_append (out, text);
      return DBA_KIND_NUMBER;

    case BSON_TYPE_DOUBLE:
      append_double (out, value.value.v_double);
      return DBA_KIND_NUMBER;

    case BSON_TYPE_DECIMAL128:
      bson_decimal128_to_string (&value.value.v_decimal128, text);
      g_string_append (out, text);
      return DBA_KIND_NUMBER;

    case BSON_TYPE_BOOL:
      g_string_append (out, value.value.v_bool ? "true" : "false");
      return DBA_KIND_BOOLEAN;

    case BSON_TYPE_DATE_TIME:
      return append_date (out, value.value.v_datetime) ? DBA_KIND_TIME : DBA_KIND_NULL;

    case BSON_TYPE_OID:
      bson_oid_to_string (&value.value.v_oid, text);
      g_string_append (out, text);
      return DBA_KIND_TEXT;

    default:
      for (int i = 0; is_uuid (value) && i < 16; i++)
        g_string_append_printf (out, i >= 4 && i <= 10 && i % 2 == 0 ? "-%02x" : "%02x",
                                value.value.v_binary.data[i]);
      return is_uuid (value) ? DBA_KIND_TEXT : DBA_KIND_NULL;
    }
}

/* libbson prints only whole documents, here as { "v" : … }. */
static void
append_rare (GString *out, DbaBson value)
{
  g_auto (bson_t) holder = BSON_INITIALIZER;
  char *json = NULL;

  dba_bson_add (&holder, "v", value);
  json = bson_as_canonical_extended_json (&holder, NULL);
  if (json != NULL && strlen (json) > 10)
    g_string_append_len (out, json + 8, strlen (json) - 10);
  else
    g_string_append (out, "null");
  bson_free (json);
}

static const char *
get_wrapper (DbaBson value)
{
  switch ((int) value.value_type)
    {
    case BSON_TYPE_DOUBLE:
      return isfinite (value.value.v_double) ? NULL : "$numberDouble";
    case BSON_TYPE_DECIMAL128:
      return "$numberDecimal";
    case BSON_TYPE_DATE_TIME:
      return "$date";
    case BSON_TYPE_OID:
      return "$oid";
    default:
      return is_uuid (value) ? "$uuid" : NULL;
    }
}

static void append_value (GString *out, DbaBson value, guint depth, gboolean is_shell);

static void
append_key (GString *out, const char *key, gboolean is_shell)
{
  if (is_shell && g_regex_match_simple ("^[A-Za-z_$][A-Za-z0-9_$]*\\z", key, G_REGEX_RAW, 0))
    g_string_append (out, key);
  else
    dba_json_append_string (out, key, -1);
  g_string_append (out, is_shell ? ": " : ":");
}

static void
append_members (GString *out, DbaBson container, guint depth, gboolean is_shell)
{
  gboolean is_array = dba_bson_is_array (container);
  const char *separator = "";

  g_string_append_c (out, is_array ? '[' : '{');
  DBA_BSON_FOREACH (member, container)
    {
      g_string_append (out, separator);
      if (!is_array)
        append_key (out, member.key, is_shell);
      append_value (out, member.value, depth + 1, is_shell);
      separator = is_shell ? ", " : ",";
    }
  g_string_append_c (out, is_array ? ']' : '}');
}

static void
append_value (GString *out, DbaBson value, guint depth, gboolean is_shell)
{
  const char *wrapper = get_wrapper (value);
  gsize start = out->len;

  if (value.value_type == BSON_TYPE_UTF8)
    dba_json_append_string (out, value.value.v_utf8.str, value.value.v_utf8.len);
  else if (depth > MAX_DEPTH)
    g_string_append (out, "\"…\"");
  else if (dba_bson_is_document (value) || dba_bson_is_array (value))
    append_members (out, value, depth, is_shell);
  else
    {
      if (wrapper != NULL)
        g_string_append_printf (out, is_shell ? "{%s: \"" : "{\"%s\":\"", wrapper);
      if (append_scalar (out, value) == DBA_KIND_NULL)
        append_rare (g_string_truncate (out, start), value);
      else if (wrapper != NULL)
        g_string_append (out, "\"}");
    }
}

void
dba_bson_append_shell (GString *out, DbaBson value)
{
  append_value (out, value, 0, TRUE);
}

char *
dba_bson_dup_shell (DbaBson value)
{
  GString *out = g_string_new (NULL);

  append_value (out, value, 0, TRUE);
  return g_string_free (out, FALSE);
}

char *
dba_bson_dup_json (DbaBson value)
{
  GString *out = g_string_new (NULL);

  append_value (out, value, 0, FALSE);
  return g_string_free (out, FALSE);
}

DbaCell
dba_bson_to_cell (DbaBson value, GString *buffer)
{
  DbaKind kind = DBA_KIND_NULL;

  if (!dba_bson_exists (value) || value.value_type == BSON_TYPE_NULL
      || value.value_type == BSON_TYPE_UNDEFINED)
    return (DbaCell){ 0 };
  if (value.value_type == BSON_TYPE_UTF8)
    return (DbaCell){ value.value.v_utf8.str, value.value.v_utf8.len, DBA_KIND_TEXT };
  if (value.value_type == BSON_TYPE_BINARY && !is_uuid (value))
    return (DbaCell){ (char *) value.value.v_binary.data ?: "", value.value.v_binary.data_len,
                      DBA_KIND_BINARY };

  kind = append_scalar (g_string_truncate (buffer, 0), value);
  if (kind == DBA_KIND_NULL)
    append_value (buffer, value, 0, FALSE);

  return (DbaCell){ buffer->str, buffer->len, kind ?: DBA_KIND_JSON };
}
