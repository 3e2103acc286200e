#include "agent/dba-numerals.h"

#include <math.h>
#include <string.h>

#define MAX_DIGITS 40
#define MAX_WORD_BYTES 24

/* Lists of words have a space on each side of each. */
static const char months[] =
    " january february march april may june july august september october november december jan feb"
    " mar apr jun jul aug sep sept oct nov dec januar februar märz mai juni juli oktober dezember"
    " janvier février mars avril juin juillet août septembre octobre novembre décembre enero "
    "febrero"
    " marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre ";
static const char before_years[] = " in since from until during by year before after between ";
static const char before_labels[] =
    " top bottom first last next past step option point line column row table figure page section"
    " chapter version rank number week quarter ";
static const char after_times[] = " am pm o'clock uhr ";
static const char units[] = " x ms s h min d kb mb gb tb kib mib gib g kg km cm mm l pp ";
static const char about[] = " about around roughly approximately approx nearly almost some circa ";
static const char above[] = " over above exceeds exceeding ";
static const char below[] = " under below ";

static const struct
{
  const char *attached, *apart;
  double scale;
} scales[] = {
  { " k ", " k thousand tausend mil mille ", 1e3 },
  { " m mn ", " million millions millionen millones mio mn ", 1e6 },
  { " b bn ", " billion billions milliard milliards milliarden mrd bn ", 1e9 },
  { " t tn ", " trillion ", 1e12 },
};

typedef struct
{
  const char *text;
  GArray *numerals;
  guint newest_end;         /* a currency between two numerals goes to the first */
  const char *sentence_end; /* of the newest numeral, so that a long one is read once */
} Scanner;

/* A word beside a numeral. */
typedef struct
{
  const char *start, *end;
} Word;

static gunichar
get_before (const char *text, const char *at)
{
  return at > text ? g_utf8_get_char (g_utf8_prev_char (at)) : '\n';
}

static gboolean
is_gap (gunichar c)
{
  return g_unichar_type (c) == G_UNICODE_SPACE_SEPARATOR;
}

/* Chinese and Japanese put no space between a word and a number. */
static gboolean
is_letter (gunichar c)
{
  return g_unichar_isalpha (c) && !g_unichar_iswide (c);
}

static gboolean
is_currency (gunichar c)
{
  return g_unichar_type (c) == G_UNICODE_CURRENCY_SYMBOL;
}

static Word
read_word (const char *at)
{
  Word word = { at, at };

  while (is_letter (g_utf8_get_char (word.end)) || (word.end > at && *word.end == '\''))
    word.end = g_utf8_next_char (word.end);

  return word;
}

static Word
read_word_after (const char *at)
{
  return read_word (is_gap (g_utf8_get_char (at)) ? g_utf8_next_char (at) : at);
}

static Word
read_word_before (const char *text, const char *at)
{
  Word word = { 0 };

  while (is_gap (get_before (text, at)) || get_before (text, at) == '*')
    at = g_utf8_prev_char (at);
  for (word = (Word){ at, at }; is_letter (get_before (text, word.start));)
    word.start = g_utf8_prev_char (word.start);

  return word;
}

static gboolean
is_among (Word word, const char *list)
{
  g_autofree char *lower = NULL;
  g_autofree char *spaced = NULL;

  if (word.end == word.start || word.end - word.start > MAX_WORD_BYTES)
    return FALSE;

  lower = g_utf8_strdown (word.start, word.end - word.start);
  spaced = g_strconcat (" ", lower, " ", NULL);

  return strstr (list, spaced) != NULL;
}

static gsize
count_digits (const char *at)
{
  return strspn (at, "0123456789");
}

/* Past the digits at @start and the separators among them. */
static const char *
skip_number (const char *start)
{
  const char *at = start + count_digits (start);
  gboolean may_space = at - start <= 3;

  while (*at != '\0')
    {
      gunichar c = g_utf8_get_char (at);
      gsize n = count_digits (g_utf8_next_char (at));
      gboolean point = c == '.' || c == ',';

      if (n == 0 || !(point || (may_space && n == 3 && (is_gap (c) || c == '\'' || c == 0x2019))))
        break;
      may_space &= !point;
      at = g_utf8_next_char (at) + n;
    }

  return at;
}

/* Reads the digits with @point before their fraction, and any other mark between thousands. @unit
 * gets the worth of the last digit. */
static gboolean
read_value (Word number, char point, double *value, double *unit)
{
  char digits[2 * MAX_DIGITS + 1] = "";
  gsize length = 0;

  *unit = 1;
  for (const char *at = number.start; at < number.end;)
    {
      gboolean first = at == number.start && g_ascii_isdigit (*at);
      const char *group = first ? at : g_utf8_next_char (at);
      gsize n = count_digits (group);
      gboolean last = group + n == number.end;

      if (!first && *at == point && last)
        {
          digits[length++] = '.';
          *unit = pow (10, -(double) n);
        }
      else if (!first
               && (*at == point || digits[0] == '0' || length == 0
                   || count_digits (number.start) > 3
                   || !(n == 3 || (n == 2 && !last && *at == ','))))
        return FALSE;

      memcpy (digits + length, group, n);
      length += n;
      at = group + n;
    }

  *value = g_ascii_strtod (digits, NULL);

  return TRUE;
}

/* A round number may stand for more than its last digit allows: "about 60", "over 200", "1,200". */
static DbaMeaning
allow_rounding (const char *text, const char *start, double value, double unit)
{
  Word hedge = read_word_before (text, start);
  Word comparative = read_word_before (text, hedge.start);
  gboolean than = is_among (hedge, " than ");
  gunichar sign = get_before (text, start);
  double round = unit, slack = unit / 2;

  while (unit == 1 && value > 0 && fmod (value, round * 10) == 0 && round < value)
    round *= 10;

  if (is_among (hedge, above) || (than && is_among (comparative, " more ")))
    return (DbaMeaning){ value, value - slack, value + round };
  if (is_among (hedge, below) || (than && is_among (comparative, " less fewer ")))
    return (DbaMeaning){ value, value - MAX (MIN (round, value / 2), slack), value + slack };

  if (is_among (hedge, about) || sign == '~' || sign == 0x2248)
    slack = MAX (slack, MIN (round / 2, value / 10));
  else if (round >= 100 && value >= 10 * round)
    slack = round / 2;

  return (DbaMeaning){ value, value - slack, value + slack };
}

static void
add_meaning (DbaNumeral *numeral, DbaMeaning meaning, double factor)
{
  numeral->meanings[numeral->n_meanings++] =
      (DbaMeaning){ meaning.value * factor, meaning.low * factor, meaning.high * factor };
}

/* Takes in the currency and the sign. Returns: where it then starts. */
static const char *
read_prefix (const char *text, const char *at, DbaNumeral *numeral)
{
  for (guint i = 0; i < 2; i++)
    {
      gunichar c = get_before (text, at);
      gboolean minus = c == '-' || c == 0x2212;

      if (!is_currency (c)
          && !(minus && !g_unichar_isalnum (get_before (text, g_utf8_prev_char (at)))))
        break;
      numeral->negative |= minus;
      at = g_utf8_prev_char (at);
    }

  return at;
}

/* Takes in a scale, percent sign, currency or unit. Returns: where it then ends, or NULL if the
 * digits begin a word. */
static const char *
read_suffix (const char *at, DbaNumeral *numeral, gboolean *percent)
{
  Word word = read_word_after (at);
  gboolean attached = word.start == at;
  gunichar sign = g_utf8_get_char (word.start);

  *percent = sign == '%' || is_among (word, " percent ");
  if (*percent || (is_currency (sign) && !g_ascii_isdigit (*g_utf8_next_char (word.start))))
    return MAX (word.end, g_utf8_next_char (word.start));
  if (attached && (g_ascii_isdigit (*word.end) || *word.end == '_'))
    return NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (scales); i++)
    if (is_among (word, attached ? scales[i].attached : scales[i].apart))
      {
        numeral->scale = scales[i].scale;
        return word.end;
      }

  if (!attached || word.end == at)
    return at;

  return is_among (word, units) ? word.end : NULL;
}

/* Whether the digits belong to a name, an address, a date or a time: A-12, #7, 2024-03, 30-day. */
static gboolean
is_joined (const char *text, Word number, const char *start)
{
  gunichar before = get_before (text, start);
  gunichar earlier = start > text ? get_before (text, g_utf8_prev_char (start)) : '\n';
  gunichar later = *number.end != '\0' ? g_utf8_get_char (g_utf8_next_char (number.end)) : 0;

  if (is_letter (before))
    return !is_currency (g_utf8_get_char (start));
  if (before == '#' || before == '@' || *number.end == '@'
      || (before < 128 && strchr ("-/_.", before) != NULL && g_unichar_isalnum (earlier))
      || (before == ':' && g_unichar_isdigit (earlier)))
    return TRUE;

  return (*number.end == '-' && g_unichar_isalnum (later))
         || ((*number.end == '/' || *number.end == ':') && g_unichar_isdigit (later));
}

static gboolean
is_year (Word number)
{
  return number.end - number.start == 4
         && (g_str_has_prefix (number.start, "19") || g_str_has_prefix (number.start, "20"));
}

/* For bare digits: "March 5", "5. März", "5 de mayo", "5–7 May", "in 2024", "5 pm" and "top 10". */
static gboolean
is_date_or_label (const char *text, Word number)
{
  const char *from = number.start, *to = number.end + (*number.end == '.');
  Word before = { 0 }, after = { 0 };

  if (get_before (text, from) == 0x2013)
    for (from = g_utf8_prev_char (from); g_unichar_isdigit (get_before (text, from));)
      from = g_utf8_prev_char (from);
  if (g_utf8_get_char (to) == 0x2013)
    to = g_utf8_next_char (to) + count_digits (g_utf8_next_char (to));

  before = read_word_before (text, from);
  after = read_word_after (to);
  if (is_among (after, " de of "))
    after = read_word_after (after.end);

  if (is_year (number))
    return is_among (before, months) || is_among (before, before_years);

  return is_among (before, before_labels) || is_among (after, after_times)
         || (number.end - number.start <= 2 && g_ascii_strtoull (number.start, NULL, 10) <= 31
             && (is_among (before, months) || is_among (after, months)));
}

/* After a capital in mid-sentence, as in "on PostgreSQL 15", but not after a currency's code. */
static gboolean
follows_name (const char *text, const char *start)
{
  Word name = read_word_before (text, start);
  Word earlier = read_word_before (text, name.start);

  return name.end > name.start && g_unichar_isupper (g_utf8_get_char (name.start))
         && earlier.end > earlier.start
         && !(name.end - name.start == 3 && g_ascii_isupper (name.start[2]));
}

static gboolean
is_in_question (Scanner *self, const char *at)
{
  const char *end = MAX (self->sentence_end, at);

  while (*end != '\0' && *end != '\n' && *end != '?'
         && !((*end == '.' || *end == '!') && !g_ascii_isalnum (end[1])))
    end++;
  self->sentence_end = end;

  return *end == '?';
}

static void
scan_number (Scanner *self, Word number)
{
  DbaNumeral numeral = { .scale = 1 };
  gboolean percent = FALSE;
  const char *start = read_prefix (self->text, number.start, &numeral);
  const char *end = read_suffix (number.end, &numeral, &percent);
  gboolean bare = start == number.start && end == number.end;
  gboolean digits = number.start + count_digits (number.start) == number.end;

  if (end == NULL || number.end - number.start > MAX_DIGITS || is_joined (self->text, number, start)
      || (bare && digits && is_date_or_label (self->text, number)))
    return;

  for (const char *point = digits ? "." : ".,"; *point != '\0'; point++)
    {
      double value = 0, unit = 0;
      DbaMeaning meaning = { 0 };

      /* Nobody writes 2,000 for 2, and any result is likely to hold a 2. */
      if (!read_value (number, *point, &value, &unit)
          || (numeral.n_meanings > 0 && unit < 1 && number.end[-1] == '0'))
        continue;

      meaning = allow_rounding (self->text, start, value, unit);
      add_meaning (&numeral, meaning, numeral.scale);
      if (percent)
        add_meaning (&numeral, meaning, 0.01);
    }

  numeral.start = MAX (start - self->text, self->newest_end);
  numeral.end = end - self->text;
  numeral.doubtful = is_in_question (self, end) || (bare && digits && is_year (number))
                     || (bare && follows_name (self->text, start));
  if (numeral.n_meanings == 0)
    return;

  g_array_append_val (self->numerals, numeral);
  self->newest_end = numeral.end;
}

GArray *
dba_numerals_find (const char *text)
{
  Scanner scanner = { text, g_array_new (FALSE, FALSE, sizeof (DbaNumeral)), 0, text };

  g_return_val_if_fail (g_utf8_validate (text, -1, NULL), scanner.numerals);

  for (const char *at = text; *(at += strcspn (at, "0123456789")) != '\0';)
    {
      /* The fraction of ".5" has no digit before it. */
      gboolean headless = get_before (text, at) == '.' && is_gap (get_before (text, at - 1));
      Word number = { at - headless, skip_number (at) };

      scan_number (&scanner, number);
      at = number.end;
    }

  return scanner.numerals;
}
