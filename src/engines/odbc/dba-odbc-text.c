/* ODBC's UTF-16. GLib's converters stop at a NUL, which a value may hold, and refuse the half of a
 * surrogate pair that SQL Server will store. */

#include "engines/odbc/dba-odbc-private.h"

G_STATIC_ASSERT (sizeof (SQLWCHAR) == sizeof (gunichar2));

static void
append_unit (GString *out, gunichar2 unit)
{
  g_string_append_len (out, (const char *) &unit, sizeof unit);
}

void
dba_odbc_append_encoded (GString *out, gboolean is_wide, const char *text, gsize length)
{
  if (!is_wide)
    g_string_append_len (out, text, length);

  for (const char *p = text; is_wide && p < text + length; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (c > 0xFFFF)
        append_unit (out, 0xD800 + ((c - 0x10000) >> 10));
      append_unit (out, c > 0xFFFF ? 0xDC00 + (c & 0x3FF) : c);
    }
}

void
dba_odbc_append_decoded (GString *out, gboolean is_wide, const char *bytes, gsize size)
{
  const gunichar2 *units = (gconstpointer) bytes;

  if (!is_wide)
    g_string_append_len (out, bytes, size);

  for (gsize i = 0; is_wide && i < size / 2; i++)
    {
      gunichar c = units[i];

      if ((c & 0xFC00) == 0xD800 && i + 1 < size / 2 && (units[i + 1] & 0xFC00) == 0xDC00)
        c = 0x10000 + ((c & 0x3FF) << 10) + (units[++i] & 0x3FF);

      if (c < 0x80)
        g_string_append_c (out, c);
      else
        g_string_append_unichar (out, g_unichar_validate (c) ? c : 0xFFFD);
    }
}

GString *
dba_odbc_encode (gboolean is_wide, const char *text, gssize length)
{
  g_autofree char *valid = g_utf8_make_valid (text, length);
  GString *out = g_string_new (NULL);

  dba_odbc_append_encoded (out, is_wide, valid, strlen (valid));
  append_unit (out, 0);

  return out;
}

char *
dba_odbc_decode (gboolean is_wide, gconstpointer buffer, gsize size)
{
  const gunichar2 *units = buffer;
  g_autoptr (GString) text = g_string_new (NULL);
  gsize length = is_wide ? 0 : strnlen (buffer, size);

  while (is_wide && length + 1 < size && units[length / 2] != 0)
    length += 2;
  dba_odbc_append_decoded (text, is_wide, buffer, length);

  return g_utf8_make_valid (text->str, text->len);
}
