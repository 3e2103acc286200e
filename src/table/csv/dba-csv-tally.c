#include "table/csv/dba-csv-tally.h"

#include <string.h>

/* With this many values of plain text, nothing more is to be learnt about a column. */
#define ENOUGH_ODD 16
#define EXCERPT_CHARS 40

enum
{
  SEEN_DOUBTFUL = 1 << 0, /* 0042, or "" */
  SEEN_COMMA = 1 << 1,
  SEEN_TIME = 1 << 2,
  SEEN_ZONE = 1 << 3,
  SEEN_NO_ZONE = 1 << 4,
  SEEN_TRUE = 1 << 5,
  SEEN_FALSE = 1 << 6,
  SEEN_TWOFOLD = 1 << 7,
  SEEN_SCALE = 1 << 8, /* this and the next are twice, for each mark */
  SEEN_INEXACT = 1 << 10,
  SEEN_LARGE = 1 << 12,
  SEEN_VALUE = 1 << 14,
  SEEN_BARE = 1 << 15, /* a number other than 0 that has no unit */
};

char *
dba_csv_dup_excerpt (const DbaCell *cell)
{
  GString *text = g_string_new (NULL);

  dba_cell_append_display (cell, text, EXCERPT_CHARS);
  return g_string_free (text, FALSE);
}

static void
keep (DbaCsvExample *example, const DbaCell *cell, guint64 line)
{
  if (example->line == 0)
    *example = (DbaCsvExample){ line, dba_csv_dup_excerpt (cell) };
}

void
dba_csv_tally_clear (DbaCsvTally *self)
{
  g_free (self->twofold.text);
  g_free (self->odd.text);
  *self = (DbaCsvTally){ 0 };
}

gboolean
dba_csv_parse_boolean (const DbaCell *cell, gboolean loosely, gboolean *value)
{
  static const char *const words[] = { "false", "true", "f", "t", "no", "yes", "n", "y", "0", "1" };

  for (gsize i = 0; cell->length <= 5 && i < (loosely ? G_N_ELEMENTS (words) : 4); i++)
    if (cell->length == strlen (words[i])
        && g_ascii_strncasecmp (cell->text, words[i], cell->length) == 0)
      {
        *value = i % 2;
        return loosely || cell->length > 1 || *cell->text == *words[i];
      }

  return FALSE;
}

gboolean
dba_csv_is_binary (const DbaCell *cell)
{
  if (cell->length < 2 || cell->length % 2 != 0 || memcmp (cell->text, "\\x", 2) != 0)
    return FALSE;

  for (guint32 i = 2; i < cell->length; i++)
    if (!g_ascii_isxdigit (cell->text[i]))
      return FALSE;

  return TRUE;
}

static void
widen (DbaCsvTally *self, gboolean by_comma, const DbaCsvNumber *number)
{
  DbaCsvRange *range = &self->ranges[by_comma];

  range->digits = MAX (range->digits, number->digits);
  range->scale = MAX (range->scale, number->scale);
  range->has_exponent |= number->has_exponent;
  if (number->digits + number->scale > 15)
    {
      range->exceeds_integer |= !dba_csv_number_is_integer (number);
      range->exceeds_double = range->exceeds_double || !dba_csv_number_fits_double (number);
    }

  self->seen |= ((range->scale > 0 ? SEEN_SCALE : 0) | (range->has_exponent ? SEEN_INEXACT : 0)
                 | (range->exceeds_integer ? SEEN_LARGE : 0))
                    << by_comma
                | (number->is_doubtful ? SEEN_DOUBTFUL : 0);
}

/* Two currencies do not add up, and 0.5 among percentages may mean 50%. */
static gboolean
parse_alike (DbaCsvTally *self, DbaCsvNumber *number, const DbaCell *cell, char mark)
{
  if (!dba_csv_number_parse (number, cell, mark))
    return FALSE;

  if (*number->unit == '\0' && !(self->seen & SEEN_BARE) && strpbrk (number->text, "123456789"))
    self->seen |= SEEN_BARE;
  else if (*number->unit != '\0' && *self->unit == '\0' && (~self->ruled_out & DBA_READS_NUMBER))
    g_strlcpy (self->unit, number->unit, sizeof self->unit);

  return (*number->unit == '\0' || g_str_equal (number->unit, self->unit))
         && (*self->unit != '%' || !(self->seen & SEEN_BARE));
}

static guint
add_number (DbaCsvTally *self, const DbaCell *cell, guint64 line)
{
  DbaCsvNumber number;
  guint readings = 0;

  if (parse_alike (self, &number, cell, '.'))
    {
      readings = DBA_READS_POINT;
      widen (self, FALSE, &number);
      if (number.is_doubtful && number.has_exponent)
        keep (&self->odd, cell, line);
      if (number.scale == 0 && !number.is_grouped)
        {
          widen (self, TRUE, &number);
          return DBA_READS_NUMBER;
        }
    }
  if ((readings == 0 || !(self->ruled_out & DBA_READS_COMMA))
      && parse_alike (self, &number, cell, ','))
    {
      readings |= DBA_READS_COMMA;
      widen (self, TRUE, &number);
    }

  if (readings != 0 && memchr (cell->text, ',', cell->length) != NULL)
    self->seen |= SEEN_COMMA;
  if (readings == DBA_READS_NUMBER
      && (memchr (cell->text, ',', cell->length) || memchr (cell->text, '.', cell->length)))
    {
      self->seen |= SEEN_TWOFOLD;
      keep (&self->twofold, cell, line);
    }

  return readings;
}

static guint
add_date (DbaCsvTally *self, const DbaCell *cell, guint64 line)
{
  DbaCsvDate date;
  DbaCsvDate other;
  guint readings = dba_csv_date_parse (&date, cell, DBA_DATES_DAY_FIRST) ? DBA_READS_DAY_FIRST : 0;

  if (!date.needs_order)
    readings = readings != 0 ? DBA_READS_DATE : 0;
  else if (dba_csv_date_parse (&other, cell, DBA_DATES_MONTH_FIRST))
    {
      readings |= DBA_READS_MONTH_FIRST;
      date = other;
    }
  if (readings == 0)
    return 0;

  self->seen |= (date.has_time ? SEEN_TIME : 0) | (date.has_zone ? SEEN_ZONE : SEEN_NO_ZONE);
  self->time_scale = MAX (self->time_scale, date.scale);
  if (readings == DBA_READS_DATE && date.needs_order)
    {
      self->seen |= SEEN_TWOFOLD;
      keep (&self->twofold, cell, line);
    }

  return readings;
}

/* A column of nothing but "f" is more likely a sex or a grade. */
static guint
add_word (DbaCsvTally *self, const DbaCell *cell)
{
  gboolean value = FALSE;

  if (!dba_csv_parse_boolean (cell, FALSE, &value))
    return dba_csv_is_binary (cell) ? DBA_READS_BINARY : 0;

  self->seen |= cell->length > 1 ? SEEN_TRUE | SEEN_FALSE : value ? SEEN_TRUE : SEEN_FALSE;
  return DBA_READS_BOOLEAN;
}

gboolean
dba_csv_tally_add (DbaCsvTally *self, const DbaCell *cell, guint64 line)
{
  guint ruled_out = self->ruled_out;
  guint seen = self->seen;
  guint readings = 0;

  if (self->n_odd >= ENOUGH_ODD)
    return FALSE;

  /* Only text can be empty and not NULL. */
  if (cell->length == 0)
    {
      self->seen |= SEEN_DOUBTFUL;
      return self->seen != seen;
    }

  if (ruled_out & DBA_READS_NUMBER)
    readings = add_date (self, cell, line) ?: add_number (self, cell, line);
  else
    readings = add_number (self, cell, line) ?: add_date (self, cell, line);
  readings = readings ?: add_word (self, cell);

  self->seen |= SEEN_VALUE;
  self->n_values++;
  self->n_odd += readings == 0;
  self->ruled_out |= ~readings;
  if (self->ruled_out == G_MAXUINT && ruled_out != G_MAXUINT)
    keep (&self->odd, cell, line);

  return self->ruled_out != ruled_out || self->seen != seen;
}

/* 1.234.567 proves nothing: it may be a release, or part of an address. */
char
dba_csv_tally_get_mark (const DbaCsvTally *self)
{
  guint readings = ~self->ruled_out & DBA_READS_NUMBER;

  if (readings == DBA_READS_POINT)
    return '.';

  return readings == DBA_READS_COMMA && dba_csv_tally_has_comma (self) ? ',' : '\0';
}

gboolean
dba_csv_tally_has_comma (const DbaCsvTally *self)
{
  return (self->seen & SEEN_COMMA) != 0;
}

static gboolean
has_seen (const DbaCsvTally *self, guint flags)
{
  return (self->seen & flags) == flags;
}

DbaValueType
dba_csv_tally_get_type (const DbaCsvTally *self, char mark)
{
  const DbaCsvRange *range = &self->ranges[mark == ','];
  guint readings = ~self->ruled_out;

  if (self->n_values == 0 || has_seen (self, SEEN_DOUBTFUL))
    return DBA_VALUE_TEXT;

  if (readings & (mark == ',' ? DBA_READS_COMMA : DBA_READS_POINT))
    {
      if (range->has_exponent)
        return range->exceeds_double ? DBA_VALUE_TEXT : DBA_VALUE_REAL;
      return range->scale > 0 || range->exceeds_integer ? DBA_VALUE_DECIMAL : DBA_VALUE_INTEGER;
    }
  if ((readings & DBA_READS_DATE) && has_seen (self, SEEN_ZONE))
    return has_seen (self, SEEN_NO_ZONE) ? DBA_VALUE_TEXT : DBA_VALUE_ZONED;
  if (readings & DBA_READS_DATE)
    return has_seen (self, SEEN_TIME) ? DBA_VALUE_TIMESTAMP : DBA_VALUE_DATE;
  if ((readings & DBA_READS_BOOLEAN) && has_seen (self, SEEN_TRUE | SEEN_FALSE))
    return DBA_VALUE_BOOLEAN;

  return readings & DBA_READS_BINARY ? DBA_VALUE_BINARY : DBA_VALUE_TEXT;
}

gboolean
dba_csv_tally_is_spoilt (const DbaCsvTally *self)
{
  return self->odd.line != 0
         && (*self->unit != '\0' || (self->n_odd < ENOUGH_ODD && 2 * self->n_odd < self->n_values));
}
