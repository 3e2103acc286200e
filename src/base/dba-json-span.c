#include "base/dba-json-span.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_DEPTH 200

typedef struct
{
  const char *next;
  const char *end;
  gboolean is_too_deep;
} Checker;

static gboolean
is_space (char c)
{
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static const char *
skip_space (const char *text, const char *end)
{
  while (text < end && is_space (*text))
    text++;
  return text;
}

static gboolean
take (Checker *self, char c)
{
  if (self->next == self->end || *self->next != c)
    return FALSE;

  self->next++;
  return TRUE;
}

static gboolean
take_mark (Checker *self, char c)
{
  self->next = skip_space (self->next, self->end);
  return take (self, c);
}

static gboolean
take_word (Checker *self, const char *word)
{
  gsize length = strlen (word);

  if ((gsize) (self->end - self->next) < length || memcmp (self->next, word, length) != 0)
    return FALSE;

  self->next += length;
  return TRUE;
}

static gboolean
take_digits (Checker *self)
{
  const char *start = self->next;

  while (self->next < self->end && g_ascii_isdigit (*self->next))
    self->next++;
  return self->next > start;
}

static gboolean
check_number (Checker *self)
{
  take (self, '-');
  if (!take (self, '0') && !take_digits (self))
    return FALSE;
  if (take (self, '.') && !take_digits (self))
    return FALSE;
  if (!take (self, 'e') && !take (self, 'E'))
    return TRUE;

  if (!take (self, '-'))
    take (self, '+');
  return take_digits (self);
}

static gboolean
check_escape (Checker *self)
{
  if (take (self, 'u'))
    {
      for (int i = 0; i < 4; i++, self->next++)
        if (self->next == self->end || !g_ascii_isxdigit (*self->next))
          return FALSE;
      return TRUE;
    }

  for (const char *c = "\"\\/bfnrt"; *c != '\0'; c++)
    if (take (self, *c))
      return TRUE;
  return FALSE;
}

static gboolean
check_string (Checker *self)
{
  if (!take_mark (self, '"'))
    return FALSE;

  while (self->next < self->end && (guchar) *self->next >= ' ')
    {
      char c = *self->next++;

      if (c == '"')
        return TRUE;
      if (c == '\\' && !check_escape (self))
        return FALSE;
    }
  return FALSE;
}

static gboolean
check_value (Checker *self, int depth)
{
  gboolean is_object = take_mark (self, '{');
  char close = is_object ? '}' : ']';

  if (!is_object && !take (self, '['))
    {
      if (self->next < self->end && *self->next == '"')
        return check_string (self);
      if (self->next < self->end && g_ascii_isalpha (*self->next))
        return take_word (self, "true") || take_word (self, "false") || take_word (self, "null");
      return check_number (self);
    }

  self->is_too_deep = depth == MAX_DEPTH;
  if (self->is_too_deep)
    return FALSE;
  if (take_mark (self, close))
    return TRUE;

  do
    if ((is_object && !(check_string (self) && take_mark (self, ':')))
        || !check_value (self, depth + 1))
      return FALSE;
  while (take_mark (self, ','));

  return take_mark (self, close);
}

static void
fail (const Checker *self, const char *text, GError **error)
{
  int position = 1;

  for (const char *c = text; c < self->next; c++)
    position += ((guchar) *c & 0xC0) != 0x80;

  if (self->is_too_deep)
    g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("The JSON is nested more than %d deep"),
                 MAX_DEPTH);
  else if (self->next == self->end)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("The JSON ends too early"));
  else
    {
      g_autofree char *rest = g_utf8_make_valid (self->next, MIN (self->end - self->next, 20));

      g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("The JSON is not valid at “%s”"), rest);
    }
  dba_error_set_details (error, NULL, position);
}

gboolean
dba_json_span_parse (DbaJsonSpan *self, const char *text, gssize length, GError **error)
{
  const char *whole = length == 0 ? "" : text;
  const char *end = whole + (length < 0 ? strlen (whole) : (gsize) length);
  const char *start = skip_space (whole, end);
  Checker checker = { start, end, FALSE };

  if (check_value (&checker, 0))
    {
      *self = (DbaJsonSpan){ start, checker.next - start };
      checker.next = skip_space (checker.next, end);
      if (checker.next == end)
        return TRUE;
    }

  *self = (DbaJsonSpan){ 0 };
  fail (&checker, whole, error);
  return FALSE;
}

DbaJsonType
dba_json_span_get_type (DbaJsonSpan self)
{
  switch (self.length > 0 ? *self.text : '\0')
    {
    case '\0':
      return DBA_JSON_ABSENT;
    case 'n':
      return DBA_JSON_NULL;
    case 't':
    case 'f':
      return DBA_JSON_BOOLEAN;
    case '"':
      return DBA_JSON_STRING;
    case '[':
      return DBA_JSON_ARRAY;
    case '{':
      return DBA_JSON_OBJECT;
    default:
      return DBA_JSON_NUMBER;
    }
}

/* From here on the text is known to be valid, so every string and bracket has its end. */

static const char *
skip_string (const char *text)
{
  for (text++; *text != '"'; text++)
    text += *text == '\\';
  return text + 1;
}

/* Only for a value within an array or an object, whose bracket ends a number. */
static DbaJsonSpan
read_value (const char *start)
{
  const char *text = start;
  int depth = 0;

  while (depth > 0 || !(*text == ',' || *text == ']' || *text == '}' || is_space (*text)))
    if (*text == '"')
      text = skip_string (text);
    else
      {
        depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
        text++;
      }
  return (DbaJsonSpan){ start, text - start };
}

gboolean
dba_json_span_next (DbaJsonSpan self, DbaJsonSpan *key, DbaJsonSpan *value)
{
  DbaJsonType type = dba_json_span_get_type (self);
  DbaJsonSpan name = { 0 };
  const char *close = NULL;
  const char *text = NULL;

  if (type != DBA_JSON_ARRAY && type != DBA_JSON_OBJECT)
    return FALSE;

  /* The next one follows the opening bracket or a comma. */
  close = self.text + self.length - 1;
  text = value->text == NULL ? self.text : skip_space (value->text + value->length, close);
  if (text == close || (text = skip_space (text + 1, close)) == close)
    return FALSE;

  if (type == DBA_JSON_OBJECT)
    {
      name = (DbaJsonSpan){ text, skip_string (text) - text };
      text = skip_space (skip_space (text + name.length, close) + 1, close);
    }
  if (key != NULL)
    *key = name;
  *value = read_value (text);
  return TRUE;
}

DbaJsonSpan
dba_json_span_get (DbaJsonSpan self, const char *name)
{
  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (self, &key, &value);)
    if (dba_json_span_equals (key, name))
      return value;

  return (DbaJsonSpan){ 0 };
}

DbaJsonSpan
dba_json_span_find (DbaJsonSpan self, ...)
{
  const char *name = NULL;
  va_list names;

  va_start (names, self);
  while ((name = va_arg (names, const char *)) != NULL)
    self = dba_json_span_get (self, name);
  va_end (names);
  return self;
}

DbaJsonSpan
dba_json_span_get_element (DbaJsonSpan self, guint index)
{
  for (DbaJsonSpan value = { 0 }; dba_json_span_next (self, NULL, &value);)
    if (index-- == 0)
      return value;

  return (DbaJsonSpan){ 0 };
}

guint
dba_json_span_count (DbaJsonSpan self)
{
  guint count = 0;

  for (DbaJsonSpan value = { 0 }; dba_json_span_next (self, NULL, &value);)
    count++;
  return count;
}

static gunichar
read_unit (const char *digits)
{
  gunichar unit = 0;

  for (int i = 0; i < 4; i++)
    unit = unit << 4 | g_ascii_xdigit_value (digits[i]);
  return unit;
}

/* @text is at a backslash. Half a surrogate pair is kept, as three bytes that are not UTF-8. */
static const char *
append_escape (GString *out, const char *text)
{
  static const char letters[] = "\"\\/bfnrt";
  gunichar c = 0;

  if (text[1] != 'u')
    {
      g_string_append_c (out, "\"\\/\b\f\n\r\t"[strchr (letters, text[1]) - letters]);
      return text + 2;
    }

  c = read_unit (text + 2);
  text += 6;
  if ((c & 0xFC00) == 0xD800 && text[0] == '\\' && text[1] == 'u'
      && (read_unit (text + 2) & 0xFC00) == 0xDC00)
    {
      c = 0x10000 + ((c & 0x3FF) << 10) + (read_unit (text + 2) & 0x3FF);
      text += 6;
    }
  g_string_append_unichar (out, c);
  return text;
}

static gboolean
has_escapes (DbaJsonSpan self)
{
  return self.length > 0 && *self.text == '"' && memchr (self.text, '\\', self.length) != NULL;
}

static DbaJsonSpan
strip_quotes (DbaJsonSpan self)
{
  if (self.length == 0)
    return (DbaJsonSpan){ "", 0 };

  return *self.text == '"' ? (DbaJsonSpan){ self.text + 1, self.length - 2 } : self;
}

void
dba_json_span_append_text (DbaJsonSpan self, GString *out)
{
  DbaJsonSpan inside = strip_quotes (self);
  const char *text = inside.text;
  const char *end = text + inside.length;
  const char *escape = NULL;

  if (dba_json_span_get_type (self) == DBA_JSON_STRING)
    while ((escape = memchr (text, '\\', end - text)) != NULL)
      {
        g_string_append_len (out, text, escape - text);
        text = append_escape (out, escape);
      }
  g_string_append_len (out, text, end - text);
}

const char *
dba_json_span_get_text (DbaJsonSpan self, GString *scratch, gsize *length)
{
  DbaJsonSpan inside = strip_quotes (self);

  if (has_escapes (self))
    {
      dba_json_span_append_text (self, g_string_truncate (scratch, 0));
      inside = (DbaJsonSpan){ scratch->str, scratch->len };
    }
  *length = inside.length;
  return inside.text;
}

gboolean
dba_json_span_equals (DbaJsonSpan self, const char *text)
{
  g_autoptr (GString) scratch = NULL;
  DbaJsonSpan own = strip_quotes (self);

  if (has_escapes (self))
    own.text = dba_json_span_get_text (self, scratch = g_string_new (NULL), &own.length);

  return self.length > 0 && own.length == strlen (text) && memcmp (own.text, text, own.length) == 0;
}

char *
dba_json_span_dup_text (DbaJsonSpan self)
{
  g_autoptr (GString) text = NULL;

  if (dba_json_span_get_type (self) <= DBA_JSON_NULL)
    return NULL;

  text = g_string_new (NULL);
  dba_json_span_append_text (self, text);
  return g_utf8_make_valid (text->str, text->len);
}

gint64
dba_json_span_get_int (DbaJsonSpan self, gint64 fallback)
{
  g_autofree char *text = dba_json_span_dup_text (self);
  gint64 number = 0;

  if (text == NULL || !g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &number, NULL))
    return fallback;
  return number;
}

double
dba_json_span_get_double (DbaJsonSpan self, double fallback)
{
  g_autofree char *text = dba_json_span_dup_text (self);
  char *end = NULL;
  double number = text != NULL ? g_ascii_strtod (text, &end) : 0;

  return end != text && *end == '\0' ? number : fallback;
}

static void
break_line (GString *out, int depth)
{
  g_string_append_printf (out, "\n%*s", 2 * depth, "");
}

void
dba_json_span_append (DbaJsonSpan self, GString *out, gboolean indent)
{
  gboolean has_opened = FALSE;
  int depth = 0;

  for (gsize i = 0, length = 1; i < self.length; i += length)
    {
      const char *text = self.text + i;
      gboolean closes = *text == '}' || *text == ']';

      length = *text == '"' ? skip_string (text) - text : 1;
      if (is_space (*text))
        continue;

      /* An empty pair of brackets stays on one line. */
      depth -= closes;
      if (indent && has_opened != closes)
        break_line (out, depth);
      g_string_append_len (out, text, length);
      has_opened = *text == '{' || *text == '[';
      depth += has_opened;

      if (indent && *text == ',')
        break_line (out, depth);
      else if (indent && *text == ':')
        g_string_append_c (out, ' ');
    }
}
