/* Rows with a table schema, as pandas.read_json (orient="table") takes them; and a Python program
 * round that. The schema follows the rows, since only their values show which types will hold. */

#include "base/dba-json.h"
#include "table/dba-moment.h"
#include "table/dba-number.h"
#include "table/formats/dba-format.h"

/* pandas' parser refuses longer numbers, or rounds them in a column with a null. It converts them
 * from text, but not to the integer type that holds nulls. */
#define MAX_BARE_DIGITS 15

/* pandas counts nanoseconds in 64 bits. */
#define MAX_SECONDS (G_MAXINT64 / 1000000000 - 1)

/* What a column's values have been. */
enum
{
  SEEN_NULL = 1 << 0,
  SEEN_INTEGER = 1 << 1,
  SEEN_REAL = 1 << 2,
  SEEN_BOOLEAN = 1 << 3,
  SEEN_LOCAL_TIME = 1 << 4,
  SEEN_ZONED_TIME = 1 << 5,
  SEEN_TEXT = 1 << 6,
  SEEN_LONG = 1 << 7, /* a number that was written as text */
};

typedef struct
{
  GStrv names;
  guint *seen;
} Frame;

static void
frame_free (gpointer data)
{
  Frame *frame = data;

  g_strfreev (frame->names);
  g_free (frame->seen);
  g_free (frame);
}

static void
begin_frame (DbaRowWriter *writer)
{
  Frame *frame = writer->state = g_new (Frame, 1);

  frame->names = dba_columns_dup_unique_names (writer->columns, writer->n_columns);
  frame->seen = g_new0 (guint, writer->n_columns);
  g_string_append (writer->out, "{\"data\":[");
}

static guint
append_number (GString *out, const DbaCell *cell)
{
  g_autofree char *text = dba_cell_dup_text (cell);
  char *end = NULL;
  guint seen = 0;
  DbaNumber number;

  if (!dba_number_parse (&number, cell->text, cell->length))
    {
      /* NaN and the infinities are numbers to pandas; money with its symbol is not. */
      dba_json_append_string (out, text, -1);
      g_ascii_strtod (text, &end);
      return end > text && *end == '\0' ? SEEN_REAL : SEEN_TEXT;
    }

  seen = g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, NULL, NULL) ? SEEN_INTEGER
                                                                                 : SEEN_REAL;
  if (number.n_whole > MAX_BARE_DIGITS)
    {
      dba_json_append_string (out, text, -1);
      return seen | SEEN_LONG;
    }

  dba_number_append (&number, out);
  return seen;
}

static guint
classify_time (const DbaCell *cell)
{
  DbaMoment moment;

  if (!dba_moment_parse (&moment, cell->text, cell->length) || !moment.has_date
      || ABS (moment.seconds) > MAX_SECONDS)
    return SEEN_TEXT;

  return moment.has_zone ? SEEN_ZONED_TIME : SEEN_LOCAL_TIME;
}

/* A JSON value stays its text, whose numbers may be more than pandas' parser takes. SQLite gives a
 * boolean column's values as numbers. */
static guint
append_cell (GString *out, const DbaColumn *column, const DbaCell *cell)
{
  DbaCell shown = { cell->text, cell->length, cell->kind };
  gboolean truth = FALSE;

  if ((cell->kind == DBA_KIND_BOOLEAN
       || (cell->kind == DBA_KIND_NUMBER && g_ascii_strncasecmp (column->type, "bool", 4) == 0))
      && dba_cell_to_boolean (cell, &truth))
    {
      g_string_append (out, truth ? "true" : "false");
      return SEEN_BOOLEAN;
    }
  if (cell->kind == DBA_KIND_NUMBER)
    return append_number (out, cell);

  shown.kind = cell->kind == DBA_KIND_JSON ? DBA_KIND_TEXT : cell->kind;
  dba_format_append_json_value (out, &shown);
  if (cell->kind == DBA_KIND_TIME)
    return classify_time (cell);

  return cell->kind == DBA_KIND_NULL ? SEEN_NULL : SEEN_TEXT;
}

static gboolean
add_row (DbaRowWriter *writer, const DbaCell *row, GError **error)
{
  Frame *frame = writer->state;

  g_string_append (writer->out, writer->n_rows > 0 ? ",\n  {" : "\n  {");
  for (guint i = 0; i < writer->n_columns; i++)
    {
      dba_json_append_string (g_string_append (writer->out, i > 0 ? "," : ""), frame->names[i], -1);
      frame->seen[i] |=
          append_cell (g_string_append_c (writer->out, ':'), &writer->columns[i], &row[i]);
    }
  g_string_append_c (writer->out, '}');

  return TRUE;
}

static gboolean
has_type (const DbaColumn *column, const char *pattern)
{
  return g_regex_match_simple (pattern, column->type, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* For a column that has no values. */
static guint
expect (const DbaColumn *column)
{
  switch (column->kind)
    {
    case DBA_KIND_NUMBER:
      return has_type (column, "int") ? SEEN_INTEGER : SEEN_REAL;
    case DBA_KIND_BOOLEAN:
      return SEEN_BOOLEAN;
    case DBA_KIND_TIME:
      return has_type (column, "date|timestamp") ? SEEN_LOCAL_TIME : SEEN_TEXT;
    default:
      return SEEN_TEXT;
    }
}

/* pandas 1 reads the types that can hold a null only from a field of the type "any". */
static const char *
choose_type (const DbaColumn *column, guint seen)
{
  gboolean has_null = seen & SEEN_NULL;
  guint values = (seen & ~(SEEN_NULL | SEEN_LONG)) ?: expect (column);

  if (values == SEEN_INTEGER && has_null && seen & SEEN_LONG)
    return "\"any\"";
  if (values == SEEN_INTEGER && !has_type (column, "float|double|real"))
    return has_null ? "\"any\",\"extDtype\":\"Int64\"" : "\"integer\"";
  if ((values & ~(SEEN_INTEGER | SEEN_REAL)) == 0)
    return "\"number\"";
  if (values == SEEN_BOOLEAN)
    return has_null ? "\"any\",\"extDtype\":\"boolean\"" : "\"boolean\"";
  if (values == SEEN_LOCAL_TIME)
    return "\"datetime\"";
  if (values == SEEN_ZONED_TIME)
    return "\"datetime\",\"tz\":\"UTC\"";

  return values & (SEEN_INTEGER | SEEN_REAL | SEEN_BOOLEAN) ? "\"any\"" : "\"string\"";
}

static gboolean
end_frame (DbaRowWriter *writer, GError **error)
{
  Frame *frame = writer->state;

  g_string_append (writer->out, "\n],\"schema\":{\"fields\":[");
  for (guint i = 0; i < writer->n_columns; i++)
    {
      g_string_append (writer->out, i > 0 ? ",\n  {\"name\":" : "\n  {\"name\":");
      dba_json_append_string (writer->out, frame->names[i], -1);
      g_string_append_printf (writer->out, ",\"type\":%s}",
                              choose_type (&writer->columns[i], frame->seen[i]));
    }
  g_string_append (writer->out, "\n]}}\n");

  return TRUE;
}

/* No value can end the string: JSON never has three bare quotes in a row, and Python pairs a raw
 * string's backslashes as JSON does. */
static void
begin_program (DbaRowWriter *writer)
{
  g_string_append (writer->out, "import io\n\nimport pandas as pd\n\n"
                                "df = pd.read_json(io.StringIO(r\"\"\"");
  begin_frame (writer);
}

static gboolean
end_program (DbaRowWriter *writer, GError **error)
{
  end_frame (writer, error);
  g_string_append (writer->out, "\"\"\"), orient=\"table\", precise_float=True)\n");

  return TRUE;
}

const DbaFormat dba_format_dataframe = {
  "dataframe", "json", begin_frame, add_row, end_frame, frame_free,
};

const DbaFormat dba_format_python = {
  "python", "py", begin_program, add_row, end_program, frame_free,
};
