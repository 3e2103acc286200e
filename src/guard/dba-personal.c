#include "guard/dba-personal.h"

#include <string.h>

/* Names are matched in lower case, as words that each end in _ and have no digits. */
#define ENDINGS "((number|num|no|nr|hash|digest|value|line|text|key|home|work|enc|encrypted)_)*$"

/* These may be stored as numbers. */
static const char number_names[] =
    "(^|_)(ssn|iban|cvv|cvc|nino|cpf|aadhaar|msisdn|passport|mobile|cell|tel|fax|pin|creditcard"
    "|(national|tax|passport|citizen)_?id|(social_?security|national_?insurance)(number)?"
    "|credit_card|drivers?_licen[cs]e)_" ENDINGS
    "|(^|_)((credit)?card|cc|tax|routing|bank_?account|national_?id)_?(number|num|no)_$";

static const char phone_names[] = "(^|_)(tele|cell|mobile|home|work)?phones?(number|num|no)?_";

static const char text_names[] =
    "(^|_)(address|addr|addressline|street|streetaddress|mail|token|secret|salt|pwd|pass"
    "|(api|access|private|secret)_?key|(access|auth|refresh)token)_" ENDINGS;

static const char strong_text_names[] = "e_?mails?(addr|address)?_|passw(or)?d|passphrase|passcode";

/* About such a value, without being one. */
static const char describing_names[] =
    "^(is|has|can|num|n|count|total|allow|use|show)_"
    "|_(id|count|type|kind|status|verified|confirmed|enabled|required|valid|sent|opened|flag|at|on"
    "|date|time|format|length|domain|provider|brand|model|name|subject|template|campaign|in|out"
    "|optin|consent|promotion|preference|frequency|policy|service|plan)_$";

static const char number_types[] = "^(tiny|small|medium|big)?int|numeric|decimal|real|double|float";
static const char other_types[] = "^(bool|bit\\b|date|time)";

static const char certain_values[] =
    "(?<![\\w.%+\\x80-\\xff-])[\\w.%+'\\x80-\\xff-]{1,64}+@"
    "(?:[a-zA-Z0-9\\x80-\\xff-]{1,63}+\\.){1,8}(?!png|jpg)[a-zA-Z]{2,24}"
    "|(?<![\\w.+:/-])(?:\\+[1-9](?:[ ().-]{0,2}\\d){9,14}|\\(\\d{3}\\) ?\\d{3}[ -]\\d{4}"
    "|\\d{3}([.-])\\d{3}\\1\\d{4}|\\d{3}-\\d\\d-\\d{4}|[2-6]\\d{3}([ -])\\d{4}\\2\\d{4}\\2\\d{4})"
    "(?![\\w-]|\\.\\d)"
    "|\\beyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]*+"
    "|\\b(?:sk-|[sr]k_live_|sk_test_|gh[pousr]_|xox[abp]-)[\\w-]{16,}+|\\bAKIA[A-Z0-9]{16}"
    "|\\$(?:2[aby]|argon2(?:id?|d)|scrypt)\\$[\\w$./+=,]{20,}+"
    "|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*+";

static const char possible_values[] =
    "^(?:\\+[1-9](?:[ ().-]{0,2}\\d){7,14}"
    "|(?!\\d\\d?[.-]\\d\\d?[.-]\\d{4})(?=.*[ -])\\(?0[1-9](?:[ ()/-]{0,2}\\d){7,10}"
    "|\\(\\d{2,4}\\) ?\\d{3,5}[ -]?\\d{4}|(?:1[ -])?\\d{3}[ -]\\d{3}[ -]\\d{4}(?: ?x\\d+)?"
    "|[A-Z]{2} ?\\d\\d ?\\d\\d ?\\d\\d ?[A-D]|[A-Z]{2}\\d\\d ?[A-Z0-9]{4}(?: ?\\d){7}[A-Z0-9 "
    "]{0,24})$"
    "|^\\d{1,5}[A-Za-z]? [^,\\d]{2,40} "
    "(?i:st|street|ave|avenue|rd|road|blvd|boulevard|lane|ln|drive"
    "|dr|way|court|ct|place|terrace)\\b"
    "|^\\d{1,4},? (?i:rue|avenue|boulevard) |^[^,\\d]{2,40}(?i:stra\xc3\x9f"
    "e|strasse|str\\.|weg|gasse) \\d";

/* Values are read as bytes, since a cell need not be UTF-8. */
static GRegex *
compile (GRegex **regex, const char *pattern)
{
  if (g_once_init_enter (regex))
    g_once_init_leave (regex, g_regex_new (pattern, G_REGEX_OPTIMIZE | G_REGEX_RAW, 0, NULL));

  return *regex;
}

#define REGEX(pattern)                                                                             \
  ({                                                                                               \
    static GRegex *regex;                                                                          \
    compile (&regex, pattern);                                                                     \
  })

#define MATCHES(pattern, text) g_regex_match (REGEX (pattern), text, 0, NULL)

/* homePhone2 gives home_phone_, and SSNNumber ssn_number_. */
static char *
split_words (const char *name)
{
  GString *words = g_string_new (NULL);

  for (const char *p = name; *p != '\0'; p++)
    {
      gboolean ends_word =
          !g_ascii_isalpha (p[1])
          || (g_ascii_isupper (p[1]) && (g_ascii_islower (*p) || g_ascii_islower (p[2])));

      if (!g_ascii_isalpha (*p))
        continue;
      g_string_append_c (words, g_ascii_tolower (*p));
      if (ends_word)
        g_string_append_c (words, '_');
    }

  return g_string_free (words, FALSE);
}

gboolean
dba_personal_name_matches (const char *column, const char *type)
{
  g_autofree char *words = split_words (column);
  g_autofree char *lower_type = g_ascii_strdown (type, -1);
  gboolean describes = MATCHES (describing_names, words);

  if (MATCHES (other_types, lower_type) || g_str_has_prefix (words, "is_")
      || g_str_has_prefix (words, "has_"))
    return FALSE;
  if (MATCHES (number_names, words) || (!describes && MATCHES (phone_names, words)))
    return TRUE;

  return !describes && !MATCHES (number_types, lower_type)
         && (MATCHES (text_names, words) || MATCHES (strong_text_names, words));
}

/* By its length, its first digit and Luhn's check digit. */
static gboolean
is_card_number (const DbaCell *cell)
{
  guint n_digits = 0;
  guint sum = 0;

  if (cell->length < 14 || cell->length > 23 || cell->text[0] < '2' || cell->text[0] > '6')
    return FALSE;

  for (guint i = cell->length; i-- > 0;)
    {
      int digit = g_ascii_digit_value (cell->text[i]);

      if (digit < 0 && cell->text[i] != ' ' && cell->text[i] != '-')
        return FALSE;
      if (digit >= 0)
        sum += n_digits++ % 2 == 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0);
    }

  return n_digits >= 14 && n_digits <= 19 && sum % 10 == 0;
}

static gboolean
is_long_text (const DbaCell *cell)
{
  return (cell->kind == DBA_KIND_TEXT || cell->kind == DBA_KIND_JSON) && cell->length >= 6;
}

gboolean
dba_personal_find (const DbaCell *cell, int *start, int *end)
{
  g_autoptr (GMatchInfo) match = NULL;

  return is_long_text (cell)
         && g_regex_match_full (REGEX (certain_values), cell->text, cell->length, *end, 0, &match,
                                NULL)
         && g_match_info_fetch_pos (match, 0, start, end);
}

gboolean
dba_personal_is_in_text (const char *text)
{
  int start = 0;
  int end = 0;

  return dba_personal_find (&(DbaCell){ text, strlen (text), DBA_KIND_TEXT }, &start, &end);
}

void
dba_personal_tally_add (DbaPersonalTally *self, const DbaCell *cell)
{
  int start = 0;
  int end = 0;

  if (cell->kind == DBA_KIND_NULL || cell->length == 0)
    return;

  self->n_values++;
  if (dba_personal_find (cell, &start, &end))
    self->n_certain++;
  else if (is_card_number (cell)
           || (is_long_text (cell)
               && g_regex_match_full (REGEX (possible_values), cell->text, cell->length, 0, 0, NULL,
                                      NULL)))
    self->n_possible++;
}

gboolean
dba_personal_tally_is_personal (const DbaPersonalTally *self)
{
  return self->n_values > 0
         && (self->n_certain * 10 >= self->n_values
             || (self->n_certain + self->n_possible) * 2 > self->n_values);
}
