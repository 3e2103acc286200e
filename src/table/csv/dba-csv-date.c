#include "table/csv/dba-csv-date.h"

#include <string.h>

typedef struct
{
  const char *at;
  const char *end;
} Scanner;

static inline char
peek (const Scanner *in)
{
  return in->at < in->end ? *in->at : '\0';
}

static inline gboolean
take (Scanner *in, char c)
{
  if (peek (in) != c)
    return FALSE;

  in->at++;
  return TRUE;
}

/* -1 unless there are that many digits. */
static inline int
take_number (Scanner *in, int least, int most)
{
  int value = 0;
  int n = 0;

  for (; n < most && (guint) (peek (in) - '0') < 10; n++)
    value = 10 * value + (*in->at++ - '0');

  return n >= least ? value : -1;
}

static int
take_month_name (Scanner *in)
{
  static const char *const names[] = { "january",   "february", "march",    "april",
                                       "may",       "june",     "july",     "august",
                                       "september", "october",  "november", "december" };
  const char *start = in->at;
  gsize length = 0;

  for (; g_ascii_isalpha (peek (in)); in->at++)
    length++;
  for (int i = 0; length >= 3 && i < 12; i++)
    if (length <= strlen (names[i]) && g_ascii_strncasecmp (start, names[i], length) == 0)
      return i + 1;

  return -1;
}

static inline void
put (DbaCsvDate *self, char before, int two_digits)
{
  if (before != '\0')
    self->text[self->length++] = before;
  self->text[self->length++] = '0' + two_digits / 10;
  self->text[self->length++] = '0' + two_digits % 10;
}

static gboolean
put_day (DbaCsvDate *self, int year, int month, int day)
{
  if (year < 1 || month < 1 || month > 12 || day < 1
      || (day > 28 && day > g_date_get_days_in_month (month, year)))
    return FALSE;

  put (self, '\0', year / 100);
  put (self, '\0', year % 100);
  put (self, '-', month);
  put (self, '-', day);
  return TRUE;
}

/* Jan 31, 2025 */
static gboolean
read_named_day (DbaCsvDate *self, Scanner *in)
{
  int month = take_month_name (in);
  int day = take (in, ' ') ? take_number (in, 1, 2) : -1;

  take (in, ',');
  return take (in, ' ') && put_day (self, take_number (in, 4, 4), month, day);
}

static gboolean
read_day (DbaCsvDate *self, Scanner *in, DbaDateOrder order)
{
  const char *start = in->at;
  int first = take_number (in, 1, 4);
  gsize n_digits = in->at - start;
  char separator = peek (in);
  gboolean is_named = FALSE;
  int second = 0;

  if (first < 0)
    return read_named_day (self, in);
  if (n_digits == 3 || separator == '\0' || strchr ("-/. ", separator) == NULL)
    return FALSE;

  in->at++;
  is_named = g_ascii_isalpha (peek (in));
  second = is_named ? take_month_name (in) : take_number (in, 1, 2);
  if (!take (in, separator) || (separator == ' ' && !is_named))
    return FALSE;

  /* 2024.1.3 is a release. */
  if (n_digits == 4)
    return put_day (self, first, second, take_number (in, 1, 2))
           && (separator != '.' || in->at - start == DBA_CSV_DAY_BYTES);

  self->needs_order = !is_named && first != second;
  if (self->needs_order && order == DBA_DATES_MONTH_FIRST)
    return put_day (self, take_number (in, 4, 4), first, second);

  return put_day (self, take_number (in, 4, 4), second, first);
}

static int
read_half_of_day (Scanner *in, int hour)
{
  Scanner rest = *in;
  char half = '\0';

  take (&rest, ' ');
  half = g_ascii_toupper (peek (&rest));
  if (rest.end - rest.at < 2 || (half != 'A' && half != 'P') || g_ascii_toupper (rest.at[1]) != 'M')
    return hour;

  in->at = rest.at + 2;
  return hour >= 1 && hour <= 12 ? hour % 12 + (half == 'P' ? 12 : 0) : -1;
}

static gboolean
read_zone (DbaCsvDate *self, Scanner *in)
{
  char sign = '+';
  int hours = 0;
  int minutes = 0;

  take (in, ' ');
  if (in->end - in->at == 3 && memcmp (in->at, "UTC", 3) == 0)
    in->at = in->end;
  else if (!take (in, 'Z'))
    {
      sign = peek (in);
      if (!take (in, '+') && !take (in, '-'))
        return FALSE;

      hours = take_number (in, 2, 2);
      if (take (in, ':') || in->at < in->end)
        minutes = take_number (in, 2, 2);
    }
  if (hours < 0 || hours > 15 || minutes < 0 || minutes > 59)
    return FALSE;

  put (self, sign, hours);
  put (self, ':', minutes);
  self->has_zone = TRUE;
  return TRUE;
}

static gboolean
read_time (DbaCsvDate *self, Scanner *in)
{
  int hour = take_number (in, 1, 2);
  int minute = take (in, ':') ? take_number (in, 2, 2) : -1;
  gboolean has_second = take (in, ':');
  int second = has_second ? take_number (in, 2, 2) : 0;
  const char *fraction = in->at;

  if (has_second && take (in, '.'))
    {
      if (take_number (in, 1, 6) < 0)
        return FALSE;
      self->scale = in->at - fraction - 1;
    }
  if (in->at < in->end)
    hour = read_half_of_day (in, hour);
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59)
    return FALSE;

  put (self, ' ', hour);
  put (self, ':', minute);
  put (self, ':', second);
  for (guint i = 0; self->scale > 0 && i <= self->scale; i++)
    self->text[self->length++] = fraction[i];
  self->has_time = TRUE;

  return in->at == in->end || read_zone (self, in);
}

gboolean
dba_csv_date_parse (DbaCsvDate *self, const DbaCell *cell, DbaDateOrder order)
{
  Scanner in = { cell->text, cell->text + cell->length };

  self->length = self->scale = 0;
  self->has_time = self->has_zone = self->needs_order = FALSE;
  if (cell->length < strlen ("1/1/2025") || !read_day (self, &in, order))
    return FALSE;
  if (in.at == in.end)
    return TRUE;

  take (&in, ',');
  return (take (&in, ' ') || take (&in, 'T')) && read_time (self, &in) && in.at == in.end;
}
