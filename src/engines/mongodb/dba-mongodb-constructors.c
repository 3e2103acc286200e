/* The values that JSON has no words for, as the shell and extended JSON write them. */

#include "engines/mongodb/dba-mongodb-reader.h"

#include "table/dba-moment.h"
#include "table/dba-number.h"

#include <glib/gi18n.h>
#include <math.h>

/* Each gives an absent value for arguments that do not fit. */
typedef DbaBson (*Constructor) (DbaMongodbReader *reader, DbaBson first, DbaBson second);

static const DbaBson absent;

DbaBson
dba_mongodb_make_integer (gint64 value)
{
  return value >= G_MININT32 && value <= G_MAXINT32
             ? (DbaBson){ BSON_TYPE_INT32, .value.v_int32 = value }
             : (DbaBson){ BSON_TYPE_INT64, .value.v_int64 = value };
}

static DbaBson
parse_decimal (const char *text)
{
  DbaBson value = { BSON_TYPE_DECIMAL128 };

  return bson_decimal128_from_string (text, &value.value.v_decimal128) ? value : absent;
}

DbaBson
dba_mongodb_make_number (DbaMongodbReader *reader, const char *text)
{
  DbaBson value = absent;
  gint64 whole = 0;
  DbaNumber number;

  if (g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &whole, NULL))
    return dba_mongodb_make_integer (whole);

  if (strpbrk (text, ".eEaI") == NULL)
    value = parse_decimal (text);
  else if (dba_number_parse (&number, text, strlen (text))
           || dba_bson_key_is_any (text, "NaN Infinity -Infinity"))
    value = (DbaBson){ BSON_TYPE_DOUBLE, .value.v_double = g_ascii_strtod (text, NULL) };

  return dba_bson_exists (value)
             ? value
             : dba_mongodb_reader_fail (reader, _ ("“%s” is not a number that MongoDB can hold"),
                                        text);
}

/* Text, or the digits of a number. */
static const char *
get_digits (DbaMongodbReader *reader, DbaBson value)
{
  g_autoptr (GString) buffer = g_string_new (NULL);

  return dba_bson_to_cell (value, buffer).kind == DBA_KIND_NUMBER
             ? g_string_chunk_insert (reader->strings, buffer->str)
             : dba_bson_as_text (value) ?: "";
}

static DbaBson
make_long (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  DbaBson value = { BSON_TYPE_INT64 };

  return g_ascii_string_to_signed (get_digits (reader, first), 10, G_MININT64, G_MAXINT64,
                                   &value.value.v_int64, NULL)
             ? value
             : absent;
}

static DbaBson
make_int (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  DbaBson value =
      dba_mongodb_make_integer (dba_bson_as_int (make_long (reader, first, second), G_MAXINT64));

  return value.value_type == BSON_TYPE_INT32 ? value : absent;
}

static DbaBson
make_double (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  const char *text = get_digits (reader, first);
  char *end = NULL;
  DbaBson value = { BSON_TYPE_DOUBLE, .value.v_double = g_ascii_strtod (text, &end) };

  return end > text && *end == '\0' ? value : absent;
}

static DbaBson
make_decimal (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  return parse_decimal (get_digits (reader, first));
}

static DbaBson
make_object_id (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  const char *text = dba_bson_as_text (first) ?: "";
  DbaBson value = { BSON_TYPE_OID };

  if (!dba_bson_exists (first))
    bson_oid_init (&value.value.v_oid, NULL);
  else if (bson_oid_is_valid (text, strlen (text)))
    bson_oid_init_from_string (&value.value.v_oid, text);
  else
    return absent;

  return value;
}

static DbaBson
make_now (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  return dba_mongodb_make_integer (g_get_real_time () / 1000);
}

/* A time without a zone is in UTC. */
static DbaBson
make_date (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  DbaBson given = dba_bson_exists (first) ? first : make_now (reader, first, second);
  DbaBson value = { BSON_TYPE_DATE_TIME, .value.v_datetime = dba_bson_as_int (given, G_MININT64) };
  const char *text = dba_bson_as_text (given);
  DbaMoment moment;

  if (text != NULL && dba_moment_parse (&moment, text, strlen (text)) && moment.has_date)
    value.value.v_datetime = moment.seconds * 1000 + moment.nanoseconds / 1000000;

  return value.value.v_datetime != G_MININT64 && !dba_bson_exists (second) ? value : absent;
}

static DbaBson
make_bytes (DbaMongodbReader *reader, bson_subtype_t subtype, gconstpointer bytes, gsize length)
{
  char *kept = g_string_chunk_insert_len (reader->strings, bytes ?: "", length);

  return (DbaBson){ BSON_TYPE_BINARY, .value.v_binary = { .data = (guint8 *) kept,
                                                          .data_len = length,
                                                          .subtype = subtype } };
}

static DbaBson
make_binary (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  gint64 subtype = dba_bson_as_int (first, -1);
  const char *text = dba_bson_as_text (second);
  g_autofree guchar *bytes = NULL;
  gsize length = 0;

  if (subtype < 0 || subtype > 255 || text == NULL
      || !g_regex_match_simple ("^[A-Za-z0-9+/]*+={0,2}\\z", text, 0, 0) || strlen (text) % 4 != 0)
    return absent;

  bytes = g_base64_decode (text, &length);
  return make_bytes (reader, subtype, bytes, length);
}

static DbaBson
make_uuid (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  const char *text = dba_bson_as_text (first);
  guint8 bytes[16];

  if (text == NULL || !g_uuid_string_is_valid (text))
    return absent;

  for (gsize i = 0; i < sizeof bytes; i++, text += 2)
    {
      text += *text == '-';
      bytes[i] = g_ascii_xdigit_value (text[0]) * 16 + g_ascii_xdigit_value (text[1]);
    }

  return make_bytes (reader, BSON_SUBTYPE_UUID, bytes, sizeof bytes);
}

static DbaBson
make_timestamp (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  gint64 time = dba_bson_get_int (first, "t", dba_bson_as_int (first, -1));
  gint64 step = dba_bson_get_int (first, "i", dba_bson_as_int (second, -1));

  return time >= 0 && time <= G_MAXUINT32 && step >= 0 && step <= G_MAXUINT32
             ? (DbaBson){ BSON_TYPE_TIMESTAMP, .value.v_timestamp = { time, step } }
             : absent;
}

static DbaBson
make_pattern (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  const char *pattern = dba_bson_as_text (first);
  const char *flags = dba_bson_exists (second) ? dba_bson_as_text (second) : "";

  return pattern != NULL && flags != NULL && flags[strspn (flags, "gimsux")] == '\0'
             ? (DbaBson){ BSON_TYPE_REGEX, .value.v_regex = { (char *) pattern, (char *) flags } }
             : absent;
}

static DbaBson
make_min_key (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  return (DbaBson){ BSON_TYPE_MINKEY };
}

static DbaBson
make_max_key (DbaMongodbReader *reader, DbaBson first, DbaBson second)
{
  return (DbaBson){ BSON_TYPE_MAXKEY };
}

static const struct
{
  const char *names;
  Constructor make;
  const char *example;
} constructors[] = {
  { "ObjectId ObjectID $oid", make_object_id, "ObjectId(\"507f1f77bcf86cd799439011\")" },
  { "ISODate Date $date", make_date, "ISODate(\"2024-01-31T09:30:00Z\")" },
  { "Date.now", make_now, "Date.now()" },
  { "NumberLong Long $numberLong", make_long, "NumberLong(\"42\")" },
  { "NumberInt Int32 $numberInt", make_int, "NumberInt(42)" },
  { "Double $numberDouble", make_double, "Double(4.2)" },
  { "NumberDecimal Decimal128 $numberDecimal", make_decimal, "NumberDecimal(\"4.20\")" },
  { "BinData $binary", make_binary, "BinData(0, \"AQID\")" },
  { "UUID $uuid", make_uuid, "UUID(\"3b241101-e2bb-4255-8caf-4136c566a962\")" },
  { "Timestamp $timestamp", make_timestamp, "Timestamp(1706693400, 1)" },
  { "RegExp $regularExpression", make_pattern, "/^pattern/i" },
  { "MinKey $minKey", make_min_key, "MinKey()" },
  { "MaxKey $maxKey", make_max_key, "MaxKey()" },
};

static int
find_constructor (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (constructors); i++)
    if (dba_bson_key_is_any (name, constructors[i].names))
      return i;

  return -1;
}

/* What is made of null is null, and what is made of a parameter with no value yet is as unknown. */
static DbaBson
construct (DbaMongodbReader *reader, const char *name, DbaBson first, DbaBson second)
{
  int index = find_constructor (name);
  DbaBson value = absent;

  if (index < 0)
    return dba_mongodb_reader_fail (
        reader, _ ("%s() is not a value, and JavaScript does not run here"), name);

  if (first.value_type == BSON_TYPE_NULL || first.value_type == BSON_TYPE_UNDEFINED)
    return first;

  value = constructors[index].make (reader, first, second);
  return dba_bson_exists (value)
             ? value
             : dba_mongodb_reader_fail (reader, _ ("%s cannot take that value. Write it like %s"),
                                        name, constructors[index].example);
}

DbaBson
dba_mongodb_construct (DbaMongodbReader *reader, const char *name, GArray *arguments)
{
  const DbaBson *given = (DbaBson *) arguments->data;

  return construct (reader, name, arguments->len > 0 ? given[0] : absent,
                    arguments->len > 1 ? given[1] : absent);
}

DbaBson
dba_mongodb_unwrap (DbaMongodbReader *reader, DbaBson document)
{
  DbaBsonWalk walk = { .value = document };
  const char *name = dba_bson_step (&walk) ? walk.key : "";
  DbaBson inner = walk.value;
  guint64 subtype = G_MAXINT;

  if (*name != '$' || find_constructor (name) < 0 || dba_bson_step (&walk))
    return document;

  if (g_str_equal (name, "$regularExpression"))
    return construct (reader, name, dba_bson_get (inner, "pattern"),
                      dba_bson_get (inner, "options"));
  if (!g_str_equal (name, "$binary"))
    return construct (reader, name, inner, absent);

  g_ascii_string_to_unsigned (dba_bson_get_text (inner, "subType") ?: "", 16, 0, 255, &subtype,
                              NULL);
  return construct (reader, name, dba_mongodb_make_integer (subtype),
                    dba_bson_get (inner, "base64"));
}

DbaBson
dba_mongodb_make_parameter (DbaMongodbReader *reader, const DbaCell *cell)
{
  char *text = g_string_chunk_insert_len (reader->strings, cell->text ?: "", cell->length);
  DbaBson value = { BSON_TYPE_UTF8, .value.v_utf8 = { .str = text, .len = cell->length } };
  gboolean truth = FALSE;

  if (cell->kind == DBA_KIND_NULL)
    return (DbaBson){ BSON_TYPE_NULL };
  if (cell->kind == DBA_KIND_BINARY)
    return make_bytes (reader, BSON_SUBTYPE_BINARY, cell->text, cell->length);
  if (!bson_utf8_validate (text, cell->length, true))
    return dba_mongodb_reader_fail (reader, _ ("A parameter is not valid UTF-8"));
  if (cell->kind == DBA_KIND_NUMBER)
    return dba_mongodb_make_number (reader, text);
  if (cell->kind == DBA_KIND_TIME)
    return construct (reader, "ISODate", value, absent);
  if (cell->kind == DBA_KIND_BOOLEAN && dba_cell_to_boolean (cell, &truth))
    return (DbaBson){ BSON_TYPE_BOOL, .value.v_bool = truth };

  return value;
}
