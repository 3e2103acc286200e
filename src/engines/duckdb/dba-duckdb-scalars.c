/* DuckDB hands values over as it stores them. Its own conversion to text allocates several times
 * for each, so it is left only the rare ones. */

#include "engines/duckdb/dba-duckdb-scalars.h"

#include "engines/duckdb/dba-duckdb-reals.h"

#define AT(type) (((const type *) data)[index])
#define SECONDS_A_DAY 86400
#define DAYS_BEFORE_1970 719162
#define LAST_DAY_OF_9999 2932896

typedef struct
{
  guint32 length;
  char start[4]; /* up to 12 bytes lie here and in the place of the pointer */
  const char *pointer;
} String;

__int128
dba_duckdb_get_integer (DuckTypeId id, gconstpointer data, guint64 index)
{
  switch (id)
    {
    case DUCK_TINYINT:
      return (gint64) AT (gint8);
    case DUCK_SMALLINT:
      return AT (gint16);
    case DUCK_INTEGER:
      return AT (gint32);
    case DUCK_BIGINT:
      return AT (gint64);
    case DUCK_UTINYINT:
      return AT (guint8);
    case DUCK_USMALLINT:
      return AT (guint16);
    case DUCK_UINTEGER:
      return AT (guint32);
    case DUCK_UBIGINT:
      return AT (guint64);
    default:
      return (__int128) ((unsigned __int128) AT (DuckHuge).upper << 64 | AT (DuckHuge).lower);
    }
}

DbaCell
dba_duckdb_get_bytes (gconstpointer data, guint64 index, DbaKind kind)
{
  const String *string = &AT (String);

  return (DbaCell){ string->length <= 12 ? (const char *) string + 4 : string->pointer,
                    string->length, kind };
}

/* With zeros in front up to @width digits, of which the last @scale follow a point. */
static void
append_digits (GString *out, unsigned __int128 value, guint width, guint scale)
{
  char digits[48];
  char *end = digits + sizeof digits;
  char *first = end;

  for (; value > G_MAXUINT64; value /= 10)
    *--first = '0' + value % 10;
  for (guint64 rest = value; rest > 0 || first > end - width; rest /= 10)
    *--first = '0' + rest % 10;

  if (scale > 0)
    {
      memmove (first - 1, first, end - first - scale);
      first--;
      *(end - scale - 1) = '.';
    }
  g_string_append_len (out, first, end - first);
}

void
dba_duckdb_append_decimal (GString *out, __int128 value, guint scale)
{
  if (value < 0)
    g_string_append_c (out, '-');
  append_digits (out, value < 0 ? -(unsigned __int128) value : (unsigned __int128) value, scale + 1,
                 scale);
}

gboolean
dba_duckdb_parse_decimal (const char *text, DuckDecimal *decimal)
{
  gboolean has_point = FALSE;
  __int128 value = 0;

  *decimal = (DuckDecimal){ 0 };
  for (const char *at = text + (*text == '-'); *at != '\0'; at++)
    if (*at == '.' && !has_point)
      has_point = TRUE;
    else if (!g_ascii_isdigit (*at) || ++decimal->width > 38)
      return FALSE;
    else
      {
        value = value * 10 + (*text == '-' ? '0' - *at : *at - '0');
        decimal->scale += has_point;
      }

  decimal->value = (DuckHuge){ (guint64) value, (gint64) (value >> 64) };
  return decimal->width > 0;
}

/* Takes @value. */
static void
append_value (GString *out, DuckValue *value)
{
  char *text = dba_duckdb.get_varchar (value);

  g_string_append (out, text);
  dba_duckdb.free (text);
  dba_duckdb.destroy_value (&value);
}

static void
append_fields (GString *out, guint first, guint width, char separator, guint second, guint third)
{
  const char rest[] = { separator, '0' + second / 10, '0' + second % 10,
                        separator, '0' + third / 10,  '0' + third % 10 };

  append_digits (out, first, width, 0);
  g_string_append_len (out, rest, sizeof rest);
}

static void
append_date (GString *out, gint64 days)
{
  GDate date = { 0 };

  if (days < -DAYS_BEFORE_1970 || days > LAST_DAY_OF_9999)
    {
      append_value (out, dba_duckdb.create_date (CLAMP (days, -G_MAXINT32, G_MAXINT32)));
      return;
    }

  g_date_set_julian (&date, days + DAYS_BEFORE_1970 + 1);
  append_fields (out, g_date_get_year (&date), 4, '-', g_date_get_month (&date),
                 g_date_get_day (&date));
}

static void
append_time (GString *out, gint64 ticks, gint64 ticks_a_second)
{
  gint64 seconds = ticks / ticks_a_second;
  gint64 nanoseconds = ticks % ticks_a_second * (1000000000 / ticks_a_second);
  guint width = 9;

  append_fields (out, seconds / 3600, 2, ':', seconds / 60 % 60, seconds % 60);
  if (nanoseconds == 0)
    return;

  for (; nanoseconds % 10 == 0; nanoseconds /= 10)
    width--;
  g_string_append_c (out, '.');
  append_digits (out, nanoseconds, width, 0);
}

static void
append_timestamp (GString *out, gint64 ticks, gint64 ticks_a_second, const char *zone)
{
  gint64 day = ticks_a_second * SECONDS_A_DAY;
  gint64 rest = ticks % day;

  if (ticks == G_MAXINT64 || ticks == -G_MAXINT64)
    {
      g_string_append (out, ticks < 0 ? "-infinity" : "infinity");
      return;
    }

  append_date (out, ticks / day - (rest < 0));
  g_string_append_c (out, ' ');
  append_time (out, rest < 0 ? rest + day : rest, ticks_a_second);
  g_string_append (out, zone);
}

/* Its top bit is flipped, so that it sorts as a signed number. */
static void
append_uuid (GString *out, DuckHuge value)
{
  guint64 upper = (guint64) value.upper ^ G_GUINT64_CONSTANT (1) << 63;

  for (guint i = 0; i < 32; i++)
    {
      if (i == 8 || i == 12 || i == 16 || i == 20)
        g_string_append_c (out, '-');
      g_string_append_c (
          out, "0123456789abcdef"[(i < 16 ? upper : value.lower) >> (60 - i % 16 * 4) & 15]);
    }
}

/* The first byte counts the bits that pad the second. */
static void
append_bits (GString *out, DbaCell stored)
{
  const guint8 *bytes = (const guint8 *) stored.text;

  for (gsize i = 8 + bytes[0]; i < (gsize) stored.length * 8; i++)
    g_string_append_c (out, '0' + (bytes[i / 8] >> (7 - i % 8) & 1));
}

/* Three bytes of sign and length, then the size from its highest byte; all inverted if negative. */
static void
append_varint (GString *out, DbaCell stored)
{
  const guint8 *bytes = (const guint8 *) stored.text;
  guint8 mask = bytes[0] & 0x80 ? 0 : 0xFF;
  g_autoptr (GArray) billions = g_array_new (FALSE, TRUE, sizeof (guint32));

  g_array_set_size (billions, 1);
  for (gsize i = 3; i < stored.length; i++)
    {
      guint64 carry = bytes[i] ^ mask;

      for (guint j = 0; j < billions->len || carry > 0; j++, carry /= 1000000000)
        {
          g_array_set_size (billions, MAX (billions->len, j + 1));
          carry += (guint64) g_array_index (billions, guint32, j) << 8;
          g_array_index (billions, guint32, j) = carry % 1000000000;
        }
    }

  g_string_append (out, mask != 0 ? "-" : "");
  for (guint j = billions->len; j-- > 0;)
    append_digits (out, g_array_index (billions, guint32, j), j + 1 == billions->len ? 1 : 9, 0);
}

void
dba_duckdb_append_scalar (GString *out, DuckTypeId id, gconstpointer data, guint64 index)
{
  switch (id)
    {
    case DUCK_BOOLEAN:
      g_string_append (out, AT (guint8) ? "true" : "false");
      break;
    case DUCK_FLOAT:
      dba_duckdb_append_real (out, AT (float), TRUE);
      break;
    case DUCK_DOUBLE:
      dba_duckdb_append_real (out, AT (double), FALSE);
      break;
    case DUCK_UHUGEINT:
      append_digits (out, dba_duckdb_get_integer (id, data, index), 1, 0);
      break;
    case DUCK_DATE:
      append_date (out, AT (gint32));
      break;
    case DUCK_TIME:
    case DUCK_TIME_NS:
      append_time (out, AT (gint64), id == DUCK_TIME ? 1000000 : 1000000000);
      break;
    case DUCK_TIME_TZ:
      append_value (out, dba_duckdb.create_time_tz_value (AT (guint64)));
      break;
    case DUCK_TIMESTAMP:
    case DUCK_TIMESTAMP_TZ:
      append_timestamp (out, AT (gint64), 1000000, id == DUCK_TIMESTAMP ? "" : "+00");
      break;
    case DUCK_TIMESTAMP_S:
      append_timestamp (out, AT (gint64), 1, "");
      break;
    case DUCK_TIMESTAMP_MS:
      append_timestamp (out, AT (gint64), 1000, "");
      break;
    case DUCK_TIMESTAMP_NS:
      append_timestamp (out, AT (gint64), 1000000000, "");
      break;
    case DUCK_INTERVAL:
      append_value (out, dba_duckdb.create_interval (AT (DuckInterval)));
      break;
    case DUCK_UUID:
      append_uuid (out, AT (DuckHuge));
      break;
    case DUCK_BIT:
      append_bits (out, dba_duckdb_get_bytes (data, index, DBA_KIND_BINARY));
      break;
    case DUCK_VARINT:
      append_varint (out, dba_duckdb_get_bytes (data, index, DBA_KIND_BINARY));
      break;
    default:
      dba_duckdb_append_decimal (out, dba_duckdb_get_integer (id, data, index), 0);
    }
}
