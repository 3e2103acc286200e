#include "engines/mongodb/dba-mongodb-reader.h"

#include "base/dba-error.h"
#include "sql/dba-tokens.h"

#include <glib/gi18n.h>
#include <math.h>

/* Below these a value is an expression. So it is below $set, where that is a stage. */
#define COMPUTING_KEYS                                                                             \
  "$expr $project $addFields $group $replaceRoot $replaceWith $bucket $bucketAuto $sortByCount "   \
  "$redact $setWindowFields $documents $fill startWith let"

static const DbaBson absent;

void
dba_mongodb_reader_init (DbaMongodbReader *self, const char *text)
{
  *self = (DbaMongodbReader){ text, text };
  self->documents = g_ptr_array_new_with_free_func ((GDestroyNotify) bson_destroy);
  self->strings = g_string_chunk_new (256);
}

void
dba_mongodb_reader_clear (DbaMongodbReader *self)
{
  g_clear_error (&self->error);
  g_clear_pointer (&self->documents, g_ptr_array_unref);
  g_clear_pointer (&self->strings, g_string_chunk_free);
}

DbaBson
dba_mongodb_reader_fail (DbaMongodbReader *self, const char *format, ...)
{
  va_list arguments;

  if (self->error != NULL)
    return absent;

  va_start (arguments, format);
  self->error = g_error_new_valist (DBA_ERROR, DBA_ERROR_QUERY, format, arguments);
  va_end (arguments);
  if (self->arguments == NULL)
    dba_error_set_details (&self->error, NULL,
                           g_utf8_strlen (self->text, self->at - self->text) + 1);
  self->at = "";

  return absent;
}

DbaBson
dba_mongodb_reader_keep (DbaMongodbReader *self, bson_t *document)
{
  g_ptr_array_add (self->documents, document);
  return dba_bson_of (document);
}

DbaBson
dba_mongodb_reader_keep_list (DbaMongodbReader *self, GArray *values)
{
  bson_t *items = bson_new ();
  DbaBson array = absent;
  char key[16];

  for (guint i = 0; i < values->len; i++)
    {
      g_snprintf (key, sizeof key, "%u", i);
      dba_bson_add (items, key, g_array_index (values, DbaBson, i));
    }

  array = dba_mongodb_reader_keep (self, items);
  array.value_type = BSON_TYPE_ARRAY;
  return array;
}

char
dba_mongodb_reader_peek (DbaMongodbReader *self)
{
  for (const char *end = NULL;;)
    if (g_unichar_isspace (g_utf8_get_char (self->at)) || g_utf8_get_char (self->at) == 0xFEFF)
      self->at = g_utf8_next_char (self->at);
    else if (self->at[0] == '/' && self->at[1] == '/')
      self->at += strcspn (self->at, "\r\n");
    else if (self->at[0] != '/' || self->at[1] != '*')
      return *self->at;
    else if ((end = strstr (self->at + 2, "*/")) != NULL)
      self->at = end + 2;
    else
      dba_mongodb_reader_fail (self, _ ("A comment is never closed"));
}

gboolean
dba_mongodb_reader_take (DbaMongodbReader *self, const char *symbol)
{
  if (dba_mongodb_reader_peek (self) != *symbol || strncmp (self->at, symbol, strlen (symbol)) != 0)
    return FALSE;

  self->at += strlen (symbol);
  return TRUE;
}

static DbaBson
fail_to_find (DbaMongodbReader *self, const char *wanted)
{
  if (*self->at == '\0')
    return dba_mongodb_reader_fail (self, _ ("The query ends where %s should be"), wanted);

  return dba_mongodb_reader_fail (self, _ ("The query has “%.*s” where %s should be"),
                                  (int) (g_utf8_next_char (self->at) - self->at), self->at, wanted);
}

void
dba_mongodb_reader_expect (DbaMongodbReader *self, const char *symbol)
{
  if (!dba_mongodb_reader_take (self, symbol))
    fail_to_find (self, symbol);
}

static const char *
take_name (DbaMongodbReader *self, const char *symbols)
{
  const char *start = (dba_mongodb_reader_peek (self), self->at);

  while (*self->at != '\0'
         && (g_unichar_isalnum (g_utf8_get_char (self->at)) || strchr (symbols, *self->at)))
    self->at = g_utf8_next_char (self->at);

  return self->at > start ? g_string_chunk_insert_len (self->strings, start, self->at - start)
                          : NULL;
}

const char *
dba_mongodb_reader_take_word (DbaMongodbReader *self)
{
  return take_name (self, "_$");
}

static gunichar
read_hex (DbaMongodbReader *self, int n_digits)
{
  gunichar code = 0;

  for (; n_digits > 0 && g_ascii_isxdigit (*self->at); n_digits--)
    code = code * 16 + g_ascii_xdigit_value (*self->at++);
  if (n_digits > 0)
    fail_to_find (self, _ ("a hexadecimal digit"));

  return code;
}

/* JavaScript drops the backslash of "\d", and a pattern then silently means something else. */
static void
read_escape (DbaMongodbReader *self, GString *out)
{
  static const char letters[] = "ntrbfv0\\\"'/";
  static const char meanings[] = "\n\t\r\b\f\v\0\\\"'/";
  const char *letter = *self->at != '\0' ? strchr (letters, *self->at) : NULL;
  gunichar code = 0;

  if (letter != NULL)
    {
      g_string_append_c (out, meanings[letter - letters]);
      self->at++;
      return;
    }
  if (*self->at != 'u' && *self->at != 'x')
    {
      g_string_append_c (out, '\\');
      return;
    }

  code = read_hex (self, *self->at++ == 'u' ? 4 : 2);
  if ((code & 0xFC00) == 0xD800 && self->at[0] == '\\' && self->at[1] == 'u')
    {
      gunichar low = (self->at += 2, read_hex (self, 4));

      if ((low & 0xFC00) == 0xDC00)
        code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
    }

  if (g_unichar_validate (code))
    g_string_append_unichar (out, code);
  else
    dba_mongodb_reader_fail (self, _ ("An escape stands for half a character"));
}

static DbaBson
read_string (DbaMongodbReader *self)
{
  g_autoptr (GString) text = g_string_new (NULL);
  char quote = *self->at++;

  while (*self->at != quote && *self->at != '\0')
    if (*self->at++ == '\\')
      read_escape (self, text);
    else
      g_string_append_c (text, self->at[-1]);

  if (*self->at == '\0')
    return dba_mongodb_reader_fail (self, _ ("A string is never closed"));

  self->at++;
  return (DbaBson){ BSON_TYPE_UTF8, .value.v_utf8 = { .str = g_string_chunk_insert_len (
                                                          self->strings, text->str, text->len),
                                                      .len = text->len } };
}

static DbaBson
read_pattern (DbaMongodbReader *self)
{
  g_autoptr (GArray) arguments = g_array_new (FALSE, FALSE, sizeof (DbaBson));
  const char *start = ++self->at;
  DbaBson parts[2];

  for (gboolean in_class = FALSE; *self->at != '/' || in_class; self->at++)
    {
      self->at += *self->at == '\\';
      if (*self->at == '\0' || *self->at == '\n')
        return dba_mongodb_reader_fail (self, _ ("A regular expression is never closed"));
      if (self->at[-1] != '\\' && (*self->at == '[' || *self->at == ']'))
        in_class = *self->at == '[';
    }

  parts[0] = dba_bson_of_text (g_string_chunk_insert_len (self->strings, start, self->at - start));
  parts[1] = dba_bson_of_text (g_ascii_isalpha (*++self->at) ? take_name (self, "") : "");
  return dba_mongodb_construct (self, "RegExp", g_array_append_vals (arguments, parts, 2));
}

static DbaBson
read_number (DbaMongodbReader *self)
{
  const char *start = self->at++;
  g_autofree char *text = NULL;

  while (g_ascii_isalnum (*self->at) || *self->at == '.'
         || ((*self->at == '-' || *self->at == '+') && g_ascii_tolower (self->at[-1]) == 'e'))
    self->at++;

  text = g_strndup (start, self->at - start);
  return dba_mongodb_make_number (self, text);
}

static const char *
read_key (DbaMongodbReader *self)
{
  char first = dba_mongodb_reader_peek (self);
  const char *key = first == '"' || first == '\'' ? dba_bson_as_text (read_string (self))
                                                  : take_name (self, "_$.");

  if (key == NULL)
    fail_to_find (self, _ ("a field’s name"));

  return key ?: "";
}

/* One that came twice could be checked in one place and obeyed in the other. */
static void
add_member (DbaMongodbReader *self, bson_t *document, GHashTable *keys, const char *key,
            DbaBson value)
{
  if (dba_bson_exists (value) && !g_hash_table_add (keys, (gpointer) key))
    dba_mongodb_reader_fail (self, _ ("The key “%s” comes twice in one object"), key);

  dba_bson_add (document, key, value);
}

static void
read_member (DbaMongodbReader *self, bson_t *document, GHashTable *keys, gboolean is_item)
{
  gboolean was_in_expression = self->in_expression;
  const char *key = read_key (self);

  dba_mongodb_reader_expect (self, ":");
  self->in_expression |=
      dba_bson_key_is_any (key, COMPUTING_KEYS) || (is_item && g_str_equal (key, "$set"));
  self->in_expression &= !g_str_equal (key, "$literal");
  add_member (self, document, keys, key, dba_mongodb_reader_read_value (self));
  self->in_expression = was_in_expression;
}

/* Whether the object that has just been opened is in a list, as a stage is. */
static gboolean
is_item (DbaMongodbReader *self)
{
  const char *before = self->at - 1;

  while (before > self->text && g_ascii_isspace (before[-1]))
    before--;

  return before > self->text && before[-1] != ':';
}

static DbaBson
read_object (DbaMongodbReader *self)
{
  g_autoptr (GHashTable) keys = g_hash_table_new (g_str_hash, g_str_equal);
  gboolean may_be_stage = is_item (self) && self->depth > 1;
  bson_t *document = bson_new ();

  while (dba_mongodb_reader_peek (self) != '}' && self->error == NULL)
    {
      if (self->arguments != NULL && dba_mongodb_reader_take (self, "..."))
        DBA_BSON_FOREACH (member, dba_mongodb_reader_read_value (self))
          add_member (self, document, keys, member.key, member.value);
      else
        read_member (self, document, keys, may_be_stage);

      if (!dba_mongodb_reader_take (self, ","))
        break;
    }
  dba_mongodb_reader_expect (self, "}");

  return dba_mongodb_unwrap (self, dba_mongodb_reader_keep (self, document));
}

GArray *
dba_mongodb_reader_read_list (DbaMongodbReader *self, const char *closer)
{
  GArray *values = g_array_new (FALSE, FALSE, sizeof (DbaBson));

  while (dba_mongodb_reader_peek (self) != *closer && self->error == NULL)
    {
      DbaBson value = dba_mongodb_reader_read_value (self);

      if (dba_bson_exists (value))
        g_array_append_val (values, value);
      if (!dba_mongodb_reader_take (self, ","))
        break;
    }
  dba_mongodb_reader_expect (self, closer);

  return values;
}

static DbaBson
read_parameter (DbaMongodbReader *self)
{
  guint index = self->n_placeholders++;
  DbaBson value = index < self->n_parameters
                      ? dba_mongodb_make_parameter (self, &self->parameters[index])
                      : (DbaBson){ BSON_TYPE_UNDEFINED };
  bson_t *literal = NULL;

  if (!self->in_expression || value.value_type != BSON_TYPE_UTF8 || *value.value.v_utf8.str != '$')
    return value;

  literal = bson_new ();
  dba_bson_add (literal, "$literal", value);
  return dba_mongodb_reader_keep (self, literal);
}

static DbaBson
read_named (DbaMongodbReader *self)
{
  const char *start = self->at;
  const char *word = take_name (self, "_$.");
  g_autoptr (GArray) arguments = NULL;

  if (g_strcmp0 (word, "new") == 0)
    word = take_name (self, "_$.");
  if (word == NULL)
    return fail_to_find (self, _ ("a value"));

  if (dba_bson_key_is_any (word, "true false True False"))
    return (DbaBson){ BSON_TYPE_BOOL, .value.v_bool = g_ascii_tolower (*word) == 't' };
  if (dba_bson_key_is_any (word, "null None undefined"))
    return (DbaBson){ BSON_TYPE_NULL };
  if (dba_bson_key_is_any (word, "NaN Infinity"))
    return dba_mongodb_make_number (self, word);

  if (!g_str_equal (word, "function") && dba_mongodb_reader_take (self, "("))
    {
      arguments = dba_mongodb_reader_read_list (self, ")");
      return dba_mongodb_construct (self, word, arguments);
    }

  self->at = self->error == NULL ? start : "";
  return dba_mongodb_reader_fail (
      self, _ ("“%s” is not a value. Text needs quotes, and JavaScript does not run here"), word);
}

static DbaBson
read_term (DbaMongodbReader *self)
{
  char first = dba_mongodb_reader_peek (self);
  g_autoptr (GArray) items = NULL;
  DbaBson value = absent;

  if (first == '"' || first == '\'')
    return read_string (self);
  if (first == '/')
    return read_pattern (self);
  if (g_ascii_isdigit (first) || first == '-' || first == '+' || first == '.')
    return read_number (self);
  if (dba_mongodb_reader_take (self, "{"))
    return read_object (self);
  if (dba_mongodb_reader_take (self, "?"))
    return read_parameter (self);
  if (dba_mongodb_reader_take (self, "["))
    return dba_mongodb_reader_keep_list (self, items = dba_mongodb_reader_read_list (self, "]"));
  if (self->arguments != NULL && dba_mongodb_reader_take (self, "#"))
    {
      guint index = *self->at++ - '0';

      return index < self->arguments->len ? g_array_index (self->arguments, DbaBson, index)
                                          : absent;
    }
  if (!dba_mongodb_reader_take (self, "("))
    return read_named (self);

  value = dba_mongodb_reader_read_value (self);
  dba_mongodb_reader_expect (self, ")");
  return value;
}

static gboolean
get_whole (DbaBson value, gint64 *whole)
{
  *whole =
      value.value_type == BSON_TYPE_DATE_TIME ? value.value.v_datetime : dba_bson_as_int (value, 0);

  return value.value_type == BSON_TYPE_INT32 || value.value_type == BSON_TYPE_INT64
         || value.value_type == BSON_TYPE_DATE_TIME;
}

static DbaBson
calculate (DbaMongodbReader *self, DbaBson left, char sign, DbaBson right)
{
  gint64 a = 0;
  gint64 b = 0;

  if (get_whole (left, &a) && get_whole (right, &b)
      && !(sign == '*'   ? __builtin_mul_overflow (a, b, &a)
           : sign == '+' ? __builtin_add_overflow (a, b, &a)
                         : __builtin_sub_overflow (a, b, &a)))
    return dba_mongodb_make_integer (a);

  return dba_mongodb_reader_fail (self, _ ("Only whole numbers can be worked out in a query"));
}

static DbaBson
read_product (DbaMongodbReader *self)
{
  DbaBson value = read_term (self);

  while (dba_mongodb_reader_take (self, "*"))
    value = calculate (self, value, '*', read_term (self));

  return value;
}

/* The arithmetic is for new Date(Date.now() - 30 * 24 * 60 * 60 * 1000). */
DbaBson
dba_mongodb_reader_read_value (DbaMongodbReader *self)
{
  DbaBson value = absent;
  char sign = 0;

  if (self->depth == DBA_MAX_STATEMENT_DEPTH)
    return dba_mongodb_reader_fail (self, _ ("The query nests more than %d levels deep"),
                                    DBA_MAX_STATEMENT_DEPTH);

  self->depth++;
  value = read_product (self);
  while ((sign = dba_mongodb_reader_peek (self)) == '+' || sign == '-')
    {
      self->at++;
      value = calculate (self, value, sign, read_product (self));
    }
  self->depth--;

  return self->error == NULL ? value : absent;
}
