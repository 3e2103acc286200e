#include "sql/dba-lexer.h"

#include <string.h>

/* Each scan_*() starts at a token's first byte, and leaves self->at after its last. */

static char
peek (const DbaLexer *self, gsize offset)
{
  return (gsize) (self->end - self->at) > offset ? self->at[offset] : '\0';
}

static gboolean
is_one_of (char c, const char *set)
{
  return c != '\0' && strchr (set, c) != NULL;
}

static gboolean
looks_at (const DbaLexer *self, const char *text, gsize length)
{
  return (gsize) (self->end - self->at) >= length && memcmp (self->at, text, length) == 0;
}

static gboolean
is_space (char c)
{
  return g_ascii_isspace (c) || c == '\v';
}

static gboolean
is_digit (char c)
{
  return g_ascii_isdigit (c);
}

static gboolean
is_hex_digit (char c)
{
  return g_ascii_isxdigit (c);
}

static gboolean
starts_word (char c)
{
  return g_ascii_isalpha (c) || c == '_' || (guchar) c >= 0x80;
}

static gboolean
continues_word (char c)
{
  return starts_word (c) || is_digit (c) || c == '$';
}

static void
skip_while (DbaLexer *self, gboolean (*accept) (char))
{
  while (self->at < self->end && accept (*self->at))
    self->at++;
}

static gboolean
starts_line_comment (const DbaLexer *self)
{
  if (peek (self, 0) == '#')
    return self->dialect->hash_comments
           && (!self->dialect->hash_needs_space || is_one_of (peek (self, 1), " !"));
  if (looks_at (self, "//", 2))
    return self->dialect->slash_comments;
  if (!looks_at (self, "--", 2) || self->dialect->dashes_are_plain)
    return FALSE;

  return !self->dialect->dashes_need_space || peek (self, 2) == ' '
         || g_ascii_iscntrl (peek (self, 2));
}

static DbaTokenKind
scan_line_comment (DbaLexer *self)
{
  const char *ends = self->dialect->return_ends_comment ? "\n\r" : "\n";

  while (self->at < self->end && !is_one_of (*self->at, ends))
    self->at++;

  return DBA_TOKEN_COMMENT;
}

static DbaTokenKind
scan_block_comment (DbaLexer *self, DbaToken *token)
{
  gboolean executable = self->dialect->executable_comments
                        && (looks_at (self, "/*!", 3) || looks_at (self, "/*M!", 4));
  gsize depth = 0;

  do
    {
      if (looks_at (self, "/*", 2) && (depth == 0 || self->dialect->nested_comments))
        depth++, self->at++;
      else if (looks_at (self, "*/", 2))
        depth--, self->at++;
      self->at++;
    }
  while (depth > 0 && self->at < self->end);

  token->unterminated = depth > 0;
  return executable ? DBA_TOKEN_EXECUTABLE_COMMENT : DBA_TOKEN_COMMENT;
}

static DbaTokenKind
scan_quoted (DbaLexer *self, DbaToken *token, DbaTokenKind kind, gboolean backslashes)
{
  char close = *self->at == '[' ? ']' : *self->at;
  gboolean doubles = close == ']' ? self->dialect->doubled_brackets
                                  : close != '/' && !self->dialect->triple_quotes;

  for (self->at++; self->at < self->end;)
    {
      char c = *self->at++;

      if (c == close && (!doubles || peek (self, 0) != close))
        return kind;
      if ((c == close || (backslashes && c == '\\')) && self->at < self->end)
        self->at++;
    }

  token->unterminated = TRUE;
  return kind;
}

static DbaTokenKind
scan_triple_quoted (DbaLexer *self, DbaToken *token)
{
  const char *quotes = self->at;

  for (self->at += 3; self->at < self->end && !looks_at (self, quotes, 3);)
    self->at += *self->at == '\\' && self->end - self->at > 1 ? 2 : 1;

  token->unterminated = self->at == self->end;
  self->at += token->unterminated ? 0 : 3;
  return DBA_TOKEN_STRING;
}

/* After the q. Whatever character follows the quote ends the text, or its mirror image does. */
static DbaTokenKind
scan_q_quoted (DbaLexer *self, DbaToken *token)
{
  static const char pairs[] = "[]{}()<>";
  const char *open = self->at + 1;
  gsize n = open < self->end ? MIN (g_utf8_skip[(guchar) *open], self->end - open) : 0;
  char ending[8] = "";
  const char *close = NULL;

  memcpy (ending, open, n);
  if (is_one_of (*ending, "[{(<"))
    *ending = strchr (pairs, *ending)[1];
  ending[n] = '\'';
  close = memmem (open + n, self->end - open - n, ending, n + 1);

  token->unterminated = close == NULL;
  self->at = close != NULL ? close + n + 1 : self->end;
  return DBA_TOKEN_STRING;
}

static gboolean
is_string_quote (const DbaLexer *self, gsize offset)
{
  return is_one_of (peek (self, offset), self->dialect->double_quoted_strings ? "'\"" : "'");
}

/* The number of letters here that belong to the string after them. */
static gsize
measure_string_prefix (const DbaLexer *self)
{
  const DbaDialect *dialect = self->dialect;
  char first = g_ascii_tolower (peek (self, 0));
  char second = g_ascii_tolower (peek (self, 1));

  if (dialect->triple_quotes && is_one_of (first, "rb"))
    return is_string_quote (self, 1)                                                  ? 1
           : is_one_of (second, "rb") && second != first && is_string_quote (self, 2) ? 2
                                                                                      : 0;
  if (dialect->q_strings && first == 'n' && second == 'q' && peek (self, 2) == '\'')
    return 2;

  return second == '\''
         && ((first == 'x' && !dialect->triple_quotes) || (first == 'e' && dialect->dollar_quotes)
             || (first == 'n' && dialect->national_strings)
             || (first == 'q' && dialect->q_strings));
}

static DbaTokenKind
scan_string (DbaLexer *self, DbaToken *token)
{
  gsize n = measure_string_prefix (self);
  char prefix = n > 0 ? g_ascii_tolower (self->at[n - 1]) : '\0';

  self->at += n;
  if (prefix == 'q')
    return scan_q_quoted (self, token);
  if (self->dialect->triple_quotes && peek (self, 1) == *self->at && peek (self, 2) == *self->at)
    return scan_triple_quoted (self, token);

  return scan_quoted (self, token, DBA_TOKEN_STRING,
                      prefix == 'e' || (prefix != 'x' && self->dialect->backslash_escapes));
}

/* The length of the $tag$ here, or 0. */
static gsize
measure_dollar_tag (const DbaLexer *self)
{
  gsize n = 1;

  while (starts_word (peek (self, n)) || (n > 1 && is_digit (peek (self, n))))
    n++;

  return peek (self, n) == '$' ? n + 1 : 0;
}

static DbaTokenKind
scan_dollar_quoted (DbaLexer *self, DbaToken *token)
{
  gsize n = measure_dollar_tag (self);
  const char *close = memmem (self->at + n, self->end - self->at - n, self->at, n);

  token->unterminated = close == NULL;
  self->at = close != NULL ? close + n : self->end;
  return DBA_TOKEN_STRING;
}

static gboolean
skip_exponent (DbaLexer *self)
{
  gsize n = is_one_of (peek (self, 1), "+-") ? 2 : 1;

  if (!is_one_of (peek (self, 0), "eE") || !is_digit (peek (self, n)))
    return FALSE;

  self->at += n;
  skip_while (self, is_digit);
  return TRUE;
}

static void
skip_digits (DbaLexer *self)
{
  skip_while (self, is_digit);
  while (self->dialect->digit_separators && peek (self, 0) == '_' && is_digit (peek (self, 1)))
    {
      self->at++;
      skip_while (self, is_digit);
    }
}

static DbaTokenKind
scan_number (DbaLexer *self)
{
  if (peek (self, 0) == '0' && is_one_of (peek (self, 1), "xXb") && is_hex_digit (peek (self, 2)))
    {
      self->at += 2;
      skip_while (self, is_hex_digit);
    }
  else
    {
      gboolean has_point = FALSE;

      skip_digits (self);
      has_point = peek (self, 0) == '.';
      self->at += has_point;
      skip_digits (self);
      if (skip_exponent (self) || has_point)
        return DBA_TOKEN_NUMBER;
    }

  if (!self->dialect->digits_start_names || !continues_word (peek (self, 0)))
    return DBA_TOKEN_NUMBER;

  skip_while (self, continues_word);
  return DBA_TOKEN_WORD;
}

static gboolean
continues_tcl_suffix (char c)
{
  return c != ')' && !is_space (c);
}

static DbaTokenKind
scan_parameter (DbaLexer *self)
{
  gboolean named = *self->at++ != '?';

  skip_while (self, named ? continues_word : is_digit);
  if (named && self->dialect->sigil_parameters && peek (self, 0) == '(')
    {
      skip_while (self, continues_tcl_suffix);
      self->at += peek (self, 0) == ')';
    }

  return DBA_TOKEN_PARAMETER;
}

/* The length of the {name:Type} here, or 0. */
static gsize
measure_brace_parameter (const DbaLexer *self)
{
  gsize n = 1;

  while (n < 200 && (continues_word (peek (self, n)) || peek (self, n) == ' '))
    n++;
  if (n == 1 || peek (self, n++) != ':')
    return 0;
  while (n < 400 && (continues_word (peek (self, n)) || is_one_of (peek (self, n), " (),")))
    n++;

  return peek (self, n) == '}' ? n + 1 : 0;
}

static DbaTokenKind
scan_word (DbaLexer *self)
{
  const char *signs = !self->dialect->hash_names ? "" : self->dialect->variables ? "#@" : "#";

  while (continues_word (peek (self, 0)) || is_one_of (peek (self, 0), signs))
    self->at++;

  return DBA_TOKEN_WORD;
}

static gboolean
continues_variable (char c)
{
  return continues_word (c) || c == '.';
}

static DbaTokenKind
scan_variable (DbaLexer *self)
{
  self->at += peek (self, 1) == '@' ? 2 : 1;
  skip_while (self, continues_variable);
  return DBA_TOKEN_VARIABLE;
}

static DbaTokenKind
scan_free_operator (DbaLexer *self)
{
  const char *start = self->at;
  const char *kept = start + 1;
  gboolean exotic = FALSE;

  /* As in PostgreSQL, a<-1 is a < -1, but ?- is one operator. No name is longer than 63 bytes. */
  while (is_one_of (peek (self, 0), "+-*/<>=~!@#%^&|`?") && !looks_at (self, "--", 2)
         && !looks_at (self, "/*", 2) && self->at - start < 63)
    {
      char c = *self->at++;

      exotic = exotic || is_one_of (c, "~!@#%^&|`?");
      if (exotic || !is_one_of (c, "+-"))
        kept = self->at;
    }

  self->at = kept;
  return DBA_TOKEN_OPERATOR;
}

static DbaTokenKind
scan_operator (DbaLexer *self)
{
  static const char *const long_ones[] = { "<=>", "->>", "->", "::", ":=", "<=", ">=",
                                           "<>",  "!=",  "==", "||", "&&", "<<", ">>" };

  if (self->dialect->free_operators && *self->at != ':')
    return scan_free_operator (self);

  /* {key::name} has no cast. */
  for (gsize i = 0; i < G_N_ELEMENTS (long_ones) && !self->dialect->colon_ends_keys; i++)
    if (looks_at (self, long_ones[i], strlen (long_ones[i])))
      {
        self->at += strlen (long_ones[i]);
        return DBA_TOKEN_OPERATOR;
      }

  self->at++;
  return DBA_TOKEN_OPERATOR;
}

static gboolean
is_value_due (const DbaLexer *self)
{
  const char *end = self->at;

  while (end > self->start && is_space (end[-1]))
    end--;

  return end > self->start && is_one_of (end[-1], ":,([");
}

/* The colon of a slice, a[1:n], or of a label, again:LOOP, touches what comes before it. */
static gboolean
starts_parameter (const DbaLexer *self)
{
  char c = peek (self, 0);
  char before = self->at > self->start ? self->at[-1] : ' ';

  if (c == '?')
    return !self->dialect->free_operators;
  if (c == '@' && self->dialect->at_parameters)
    return before != '@' && starts_word (peek (self, 1));
  if (c == ':' && self->dialect->colon_ends_keys)
    return starts_word (peek (self, 1)) && is_value_due (self);
  if (c == ':' && before == '"' && self->dialect->struct_literals)
    return FALSE;
  if (self->dialect->sigil_parameters)
    return is_one_of (c, ":@$#") && continues_word (peek (self, 1));
  if (c == '$')
    return self->dialect->dollar_quotes && is_digit (peek (self, 1));

  return c == ':' && starts_word (peek (self, 1)) && !continues_word (before)
         && !is_one_of (before, "[])'");
}

static gboolean
continues_path (char c)
{
  return !is_space (c) && c != ';' && c != '{';
}

static gboolean
follows_method (const DbaLexer *self)
{
  const char *end = self->at;
  DbaToken word = { DBA_TOKEN_WORD };

  while (end > self->start && is_one_of (end[-1], " \t"))
    end--;
  for (word.start = end; word.start > self->start && g_ascii_isalpha (word.start[-1]);)
    word.start--;
  word.length = end - word.start;

  return end < self->at && dba_token_is_any (&word, DBA_REQUEST_METHODS);
}

static DbaTokenKind
scan (DbaLexer *self, DbaToken *token)
{
  const DbaDialect *dialect = self->dialect;
  char c = peek (self, 0);

  if (is_space (c))
    {
      skip_while (self, is_space);
      return DBA_TOKEN_SPACE;
    }
  if (dialect->request_lines && continues_path (c) && follows_method (self))
    {
      skip_while (self, continues_path);
      return DBA_TOKEN_WORD;
    }
  if (starts_line_comment (self))
    return scan_line_comment (self);
  if (looks_at (self, "/*", 2))
    return scan_block_comment (self, token);
  if (is_string_quote (self, 0) || measure_string_prefix (self) > 0)
    return scan_string (self, token);
  if (c == '/' && dialect->regex_literals && !self->after_value)
    return scan_quoted (self, token, DBA_TOKEN_STRING, TRUE);
  if (c == '"' || (c == '`' && dialect->backtick_names) || (c == '[' && dialect->bracket_names))
    return scan_quoted (self, token, DBA_TOKEN_QUOTED_NAME, dialect->escapes_in_names);
  if (c == '{' && dialect->brace_parameters && measure_brace_parameter (self) > 0)
    {
      self->at += measure_brace_parameter (self);
      return DBA_TOKEN_PARAMETER;
    }
  if (c == '$' && (dialect->dollar_quotes || dialect->heredocs) && measure_dollar_tag (self) > 0)
    return scan_dollar_quoted (self, token);
  if (is_digit (c) || (c == '.' && is_digit (peek (self, 1))))
    return scan_number (self);
  if (starts_parameter (self))
    return scan_parameter (self);
  if (c == '@' && dialect->variables)
    return scan_variable (self);
  if (starts_word (c) || (c == '$' && dialect->digits_start_names)
      || (c == '#' && dialect->hash_names))
    return scan_word (self);
  if (!is_one_of (c, "()[],.;"))
    return scan_operator (self);

  self->at++;
  return DBA_TOKEN_PUNCTUATION;
}

void
dba_lexer_init (DbaLexer *self, const DbaDialect *dialect, const char *text, gssize length)
{
  self->dialect = dialect;
  self->after_value = FALSE;
  self->start = self->at = text;
  self->end = text + (length < 0 ? strlen (text) : (gsize) length);
}

static gboolean
ends_value (const DbaToken *token)
{
  if (token->kind == DBA_TOKEN_OPERATOR || token->kind == DBA_TOKEN_PUNCTUATION)
    return dba_token_is_any (token, ") ] }");

  return !dba_token_is_any (token, "SELECT FROM BY AND OR NOT IF THEN ELSE RETURN");
}

gboolean
dba_lexer_next (DbaLexer *self, DbaToken *token)
{
  if (self->at >= self->end)
    return FALSE;

  *token = (DbaToken){ .start = self->at };
  token->kind = scan (self, token);
  token->length = self->at - token->start;
  if (self->dialect->regex_literals && token->kind != DBA_TOKEN_SPACE
      && token->kind != DBA_TOKEN_COMMENT)
    self->after_value = ends_value (token);

  return TRUE;
}

GArray *
dba_lexer_tokenize (const DbaDialect *dialect, const char *text, gssize length)
{
  GArray *tokens = g_array_new (FALSE, FALSE, sizeof (DbaToken));
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, dialect, text, length);
  while (dba_lexer_next (&lexer, &token))
    if (token.kind != DBA_TOKEN_SPACE && token.kind != DBA_TOKEN_COMMENT)
      g_array_append_val (tokens, token);

  return tokens;
}

static gboolean
token_equals (const DbaToken *token, const char *text, gsize length)
{
  return token->length == length && g_ascii_strncasecmp (token->start, text, length) == 0
         && (token->kind == DBA_TOKEN_WORD || token->kind == DBA_TOKEN_OPERATOR
             || token->kind == DBA_TOKEN_PUNCTUATION);
}

gboolean
dba_token_is (const DbaToken *token, const char *text)
{
  return token_equals (token, text, strlen (text));
}

gboolean
dba_token_is_any (const DbaToken *token, const char *words)
{
  while (*words != '\0')
    {
      const char *end = strchrnul (words, ' ');

      if (token_equals (token, words, end - words))
        return TRUE;
      words = *end != '\0' ? end + 1 : end;
    }

  return FALSE;
}

gboolean
dba_token_is_name (const DbaToken *token)
{
  return token->kind == DBA_TOKEN_WORD || token->kind == DBA_TOKEN_QUOTED_NAME;
}

char *
dba_token_dup_name (const DbaToken *token, const DbaDialect *dialect)
{
  const char *end = token->start + token->length - !token->unterminated;
  const char *open = token->start;
  GString *name = NULL;

  if (token->kind == DBA_TOKEN_STRING && dialect->national_strings && is_one_of (*open, "nN"))
    open++;
  if (token->kind == DBA_TOKEN_WORD && dialect->folds_to_upper)
    return g_utf8_validate_len (open, token->length, NULL) ? g_utf8_strup (open, token->length)
                                                           : g_ascii_strup (open, token->length);
  if (token->kind == DBA_TOKEN_WORD && dialect->folds_to_lower)
    return g_ascii_strdown (token->start, token->length);
  if (token->length == 0 || !is_one_of (*open, "\"'`[")
      || (token->kind != DBA_TOKEN_QUOTED_NAME && token->kind != DBA_TOKEN_STRING))
    return g_strndup (token->start, token->length);

  name = g_string_sized_new (token->length);
  for (const char *p = open + 1; p < end; p++)
    {
      /* Other escapes stay as they are written. */
      if (dialect->escapes_in_names && *p == '\\' && p + 1 < end && is_one_of (p[1], "\\`\"'"))
        g_string_append_c (name, *++p);
      else
        {
          g_string_append_c (name, *p);
          p += *p == (*open == '[' ? ']' : *open) && !dialect->triple_quotes;
        }
    }

  return g_string_free (name, FALSE);
}
