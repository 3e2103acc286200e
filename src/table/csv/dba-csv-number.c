#include "table/csv/dba-csv-number.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define DIGITS "0123456789"
#define MINUS_SIGN "\xe2\x88\x92"

typedef struct
{
  const char *at;
  const char *end;
} Scanner;

static gboolean
take (Scanner *in, const char *text)
{
  gsize length = strlen (text);

  if ((gsize) (in->end - in->at) < length || memcmp (in->at, text, length) != 0)
    return FALSE;

  in->at += length;
  return TRUE;
}

static inline guint
copy_digits (DbaCsvNumber *self, Scanner *in)
{
  const char *start = in->at;
  char *out = self->text + self->length;

  while (in->at < in->end && (guint) (*in->at - '0') < 10)
    *out++ = *in->at++;
  self->length = out - self->text;

  return in->at - start;
}

/* With plain spaces and no decimals, it is as likely a telephone number. */
static gboolean
copy_groups (DbaCsvNumber *self, Scanner *in, char mark)
{
  const char *const separators[] = { mark == '.' ? "," : ".", "\xc2\xa0", "\xe2\x80\xaf", "'",
                                     "\xe2\x80\x99",          " " };

  for (gsize i = 0; i < G_N_ELEMENTS (separators) && !self->is_grouped; i++)
    while (take (in, separators[i]))
      {
        if ((!self->is_grouped
             && (self->digits > 3 || self->text[self->length - self->digits] == '0'))
            || copy_digits (self, in) != 3)
          return FALSE;

        self->digits += 3;
        self->is_grouped = TRUE;
        self->is_doubtful |= *separators[i] == ' ' && in->at == in->end;
      }

  return TRUE;
}

/* 12E3 is more often a part's number than twelve thousand. */
static gboolean
copy_exponent (DbaCsvNumber *self, Scanner *in)
{
  gboolean is_bare = *in->at++ == 'E' && self->scale == 0;
  double value = 0;

  self->text[self->length++] = 'e';
  if (in->at < in->end && (*in->at == '-' || *in->at == '+'))
    self->text[self->length++] = *in->at++;
  else
    self->is_doubtful |= is_bare;
  if (copy_digits (self, in) == 0)
    return FALSE;

  self->has_exponent = TRUE;
  self->text[self->length] = '\0';
  value = g_ascii_strtod (self->text, NULL);

  return isfinite (value) && (value != 0 || self->text[strspn (self->text, "-0.")] == 'e');
}

static gboolean
copy_word (DbaCsvNumber *self, const Scanner *in)
{
  static const char *const words[][2] = { { "NaN", "NaN" },
                                          { "Inf", "Infinity" },
                                          { "Infinity", "Infinity" } };
  gsize length = in->end - in->at;

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (length == strlen (words[i][0]) && g_ascii_strncasecmp (in->at, words[i][0], length) == 0)
      {
        self->length = g_stpcpy (self->text + self->length, words[i][1]) - self->text;
        self->has_exponent = self->is_doubtful = TRUE;
        return TRUE;
      }

  return FALSE;
}

/* Accounts write (20.00) and 20.00- for -20.00. */
static gboolean
take_ledger_minus (Scanner *in)
{
  if (in->end[-1] != '-' && (in->end[-1] != ')' || !take (in, "(")))
    return FALSE;

  in->end--;
  return TRUE;
}

static gboolean
parse_bare (DbaCsvNumber *self, const DbaCell *cell, char mark)
{
  Scanner in = { cell->text, cell->text + cell->length };
  gboolean is_ledger = FALSE;

  if (cell->length == 0 || cell->length > DBA_CSV_MAX_NUMBER_BYTES)
    return FALSE;

  self->length = self->scale = 0;
  self->has_exponent = self->is_grouped = self->is_doubtful = FALSE;
  is_ledger = take_ledger_minus (&in);
  if (is_ledger || take (&in, "-") || take (&in, MINUS_SIGN))
    self->text[self->length++] = '-';
  else
    self->is_doubtful = take (&in, "+");

  self->digits = copy_digits (self, &in);
  self->is_doubtful |= self->digits > 1 && self->text[self->length - self->digits] == '0';
  if (self->digits == 0 && (in.at == in.end || *in.at != mark))
    return copy_word (self, &in);
  if (in.at < in.end && *in.at != mark && !copy_groups (self, &in, mark))
    return FALSE;

  if (in.at < in.end && *in.at == mark)
    {
      if (self->digits == 0)
        self->text[self->length++] = '0';
      self->text[self->length++] = '.';
      in.at++;
      if ((self->scale = copy_digits (self, &in)) == 0)
        return FALSE;
    }
  if (in.at < in.end && g_ascii_tolower (*in.at) == 'e' && !copy_exponent (self, &in))
    return FALSE;

  /* (12) is as likely a footnote, or an area code. */
  self->is_doubtful |= is_ledger && self->scale == 0 && !self->is_grouped;
  self->text[self->length] = '\0';
  return in.at == in.end;
}

/* One of letters must stand apart, as EUR12 is more likely a code. */
static gboolean
is_unit (const char *unit, gboolean stands_apart)
{
  static const char *const words[] = { "AUD", "BRL", "CAD", "CHF", "CNY", "CZK", "DKK",
                                       "EUR", "GBP", "HUF", "INR", "JPY", "MXN", "NOK",
                                       "NZD", "PLN", "RON", "SEK", "USD", "ZAR", "Fr.",
                                       "Ft",  "Kč",  "kr",  "kr.", "lei", "zł",  NULL };
  const char *sign = unit + strspn (unit, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"); /* as in R$ */

  return g_str_equal (unit, "%") || (stands_apart && g_strv_contains (words, unit))
         || (sign - unit <= 2
             && g_unichar_type (g_utf8_get_char (sign)) == G_UNICODE_CURRENCY_SYMBOL
             && *g_utf8_next_char (sign) == '\0');
}

static gboolean
is_in_number (gunichar c)
{
  return c == 0x2212 || (c < 128 && c != 0 && strchr ("0123456789+-().,", (int) c) != NULL);
}

static const char *
skip_spaces (const char *at)
{
  while (g_unichar_isspace (g_utf8_get_char (at)))
    at = g_utf8_next_char (at);

  return at;
}

/* Moves the unit, with the space round it, out of -$5, $ (5), (5 €) or 5%. */
static gboolean
take_unit (char *text, char *unit)
{
  char *kept = text;
  const char *start = text;
  const char *end = NULL;
  const char *rest = NULL;

  /* Spaces and apostrophes also group digits. */
  for (gunichar c = 0; (c = g_utf8_get_char (start)) != 0; start = g_utf8_next_char (start))
    if (is_in_number (c))
      kept = (char *) g_utf8_next_char (start);
    else if (!g_unichar_isspace (c) && c != '\'' && c != 0x2019)
      break;

  for (end = start; *end != '\0' && skip_spaces (end) == end; end = g_utf8_next_char (end))
    if (is_in_number (g_utf8_get_char (end)) && (*end != '.' || !g_ascii_isalpha (end[-1])))
      break;

  rest = skip_spaces (end);
  if (end == start || end - start >= DBA_CSV_UNIT_BYTES
      || (strcspn (text, DIGITS) < (gsize) (start - text) && strpbrk (rest, DIGITS) != NULL))
    return FALSE;

  g_strlcpy (unit, start, end - start + 1);
  if (!is_unit (unit, kept != start || rest != end))
    return FALSE;

  memmove (kept, rest, strlen (rest) + 1);
  return TRUE;
}

static gboolean
parse_formatted (DbaCsvNumber *self, const DbaCell *cell, char mark)
{
  char text[DBA_CSV_MAX_NUMBER_BYTES + 1] = "";

  if (cell->length == 0 || cell->length > DBA_CSV_MAX_NUMBER_BYTES
      || !g_utf8_validate_len (cell->text, cell->length, NULL))
    return FALSE;

  /* A spreadsheet's accounting formats pad a number, inside the quotes that its commas call for,
   * and write a dash for zero. */
  if (!take_unit (g_strstrip (memcpy (text, cell->text, cell->length)), self->unit))
    {
      *self->unit = '\0';
      return parse_bare (self, &(DbaCell){ text, strlen (text), DBA_KIND_TEXT }, mark)
             && self->is_grouped;
    }
  if (g_str_equal (text, "-") && *self->unit != '%')
    *text = '0';
  if (!parse_bare (self, &(DbaCell){ text, strlen (text), DBA_KIND_TEXT }, mark))
    return FALSE;

  self->is_doubtful = FALSE;
  return !self->has_exponent;
}

gboolean
dba_csv_number_parse (DbaCsvNumber *self, const DbaCell *cell, char mark)
{
  *self->unit = '\0';
  return parse_bare (self, cell, mark) || parse_formatted (self, cell, mark);
}

gboolean
dba_csv_number_is_integer (const DbaCsvNumber *self)
{
  g_autofree char *whole = NULL;

  if (self->has_exponent
      || (self->scale > 0 && strspn (self->text + self->length - self->scale, "0") < self->scale))
    return FALSE;
  if (self->digits < 19)
    return TRUE;

  whole = g_strndup (self->text, strcspn (self->text, "."));
  return g_ascii_string_to_signed (whole, 10, G_MININT64, G_MAXINT64, NULL, NULL);
}

/* Copies the digits from the first to the last that is not a zero, and counts them. */
static guint
copy_significant (const char *text, char *out)
{
  guint n_copied = 0;
  guint n_significant = 0;

  for (text += strspn (text, "-0."); *text != '\0' && *text != 'e'; text++)
    if (*text != '.' && (out[n_copied++] = *text) != '0')
      n_significant = n_copied;

  return n_significant;
}

gboolean
dba_csv_number_fits_double (const DbaCsvNumber *self)
{
  char written[sizeof self->text];
  char printed[G_ASCII_DTOSTR_BUF_SIZE];
  char kept[G_ASCII_DTOSTR_BUF_SIZE];
  guint n = self->digits + self->scale > DBL_DIG ? copy_significant (self->text, written) : 0;

  if (n <= DBL_DIG || n > DBL_DIG + 2)
    return n <= DBL_DIG;

  g_ascii_formatd (printed, sizeof printed, n == DBL_DIG + 1 ? "%.15e" : "%.16e",
                   g_ascii_strtod (self->text, NULL));
  return copy_significant (printed, kept) == n && memcmp (kept, written, n) == 0;
}
