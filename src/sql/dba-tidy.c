#include "sql/dba-tidy.h"

#include "sql/dba-split.h"
#include "sql/dba-words.h"

#include <string.h>

#define INDENT 2
#define MAX_DEPTH 32

/* A longer list has an item on each line. */
#define MAX_LIST_BYTES 64

#define TIDIED_VERBS "SELECT WITH INSERT UPDATE DELETE"
#define JOIN_WORDS "JOIN INNER LEFT RIGHT FULL CROSS NATURAL OUTER"
#define CLAUSES                                                                                    \
  "SELECT FROM WHERE GROUP HAVING WINDOW ORDER LIMIT UNION INTERSECT EXCEPT VALUES SET RETURNING " \
  "PREWHERE QUALIFY INSERT UPDATE DELETE " JOIN_WORDS
#define COMPARISONS "= < > <= >= <> !="

/* Reserved in every dialect, so none can be a table's name, whose case may matter. */
#define CAPITALISED                                                                                \
  "SELECT FROM WHERE GROUP HAVING ORDER BY LIMIT UNION VALUES SET INSERT INTO UPDATE DELETE JOIN " \
  "INNER LEFT RIGHT CROSS NATURAL OUTER ON USING AS AND OR NOT IN IS NULL LIKE BETWEEN EXISTS "    \
  "CASE WHEN THEN ELSE DISTINCT ALL ASC DESC WITH RECURSIVE"

/* These may be names, so they are capitalised only where they cannot be. */
#define CAPITALISED_AFTER_VALUE "END OVER OFFSET RETURNING INTERSECT EXCEPT"

typedef struct
{
  GArray *tokens;
  GString *out;
  const char *copied;   /* the end of the last token that was written */
  gboolean capitalises; /* not where a keyword may be a name whose case matters */
} Tidier;

static gboolean
is (Tidier *self, guint i, const char *words)
{
  return dba_words_match (self->tokens, i, words);
}

static const DbaToken *
get_token (Tidier *self, guint i)
{
  return &g_array_index (self->tokens, DbaToken, i);
}

static gboolean
follows_value (Tidier *self, guint i)
{
  DbaTokenKind kind = i > 0 ? get_token (self, i - 1)->kind : DBA_TOKEN_SPACE;

  return kind == DBA_TOKEN_STRING || kind == DBA_TOKEN_NUMBER || is (self, i - 1, ") NULL");
}

static gboolean
opens_clause (Tidier *self, guint i)
{
  if (!is (self, i, CLAUSES) || is (self, i - 1, ". AS FOR DO KEY WITHIN CHARACTER " JOIN_WORDS))
    return FALSE;
  if (is (self, i, "JOIN"))
    return !is (self, i - 1, "ARRAY ASOF SEMI ANTI ANY ALL HASH LOOP MERGE");
  if (is (self, i, "FROM"))
    return !is (self, i - 1, "DELETE DISTINCT");
  if (is (self, i, "VALUES"))
    return !is (self, i - 1, "= DEFAULT");

  return !is (self, i, "LEFT RIGHT") || !is (self, i + 1, "(");
}

static gboolean
is_long_list (Tidier *self, guint clause, guint end)
{
  gboolean has_comma = FALSE;
  gsize length = 0;
  int depth = 0;

  for (guint i = clause + 1; i < end && (depth > 0 || !opens_clause (self, i)); i++)
    {
      depth += is (self, i, "( [") - is (self, i, ") ]");
      has_comma |= depth == 0 && is (self, i, ",");
      length += get_token (self, i)->length;
    }

  return has_comma && length > MAX_LIST_BYTES;
}

static void
break_line (Tidier *self, int indent)
{
  g_string_append_printf (self->out, "\n%*s", indent, "");
}

/* The lexer cuts a symbol such as =>, @> or =~ in two. */
static gboolean
continues_symbol (Tidier *self, guint i)
{
  const DbaToken *token = i > 0 && i < self->tokens->len ? get_token (self, i) : NULL;

  return token != NULL && token->kind == DBA_TOKEN_OPERATOR && token[-1].kind == DBA_TOKEN_OPERATOR
         && token[-1].start + token[-1].length == token->start && !is (self, i, "+ -");
}

/* Whether two tokens touch can matter, as in N'text' or MySQL's count(*), so it mostly stays. */
static gboolean
wants_space (Tidier *self, guint i)
{
  if (is (self, i, ", )") || is (self, i - 1, "("))
    return FALSE;

  if (continues_symbol (self, i))
    return FALSE;

  return get_token (self, i)->start > self->copied || is (self, i - 1, ",")
         || (is (self, i - 1, COMPARISONS) && !continues_symbol (self, i - 1))
         || (is (self, i, COMPARISONS) && !continues_symbol (self, i + 1));
}

/* Writes a token, on a new line if @new_line is set. Space that holds a comment is kept whole, as
 * is that between two strings, which PostgreSQL joins across a line break. */
static void
write_token (Tidier *self, guint i, int indent, gboolean new_line)
{
  const DbaToken *token = get_token (self, i);
  gsize gap = token->start - self->copied;
  gboolean capitalise = (is (self, i, CAPITALISED) && !is (self, i - 1, "."))
                        || (is (self, i, CAPITALISED_AFTER_VALUE) && follows_value (self, i));

  if (i == 0 || strspn (self->copied, " \t\r\n") < gap
      || (token->kind == DBA_TOKEN_STRING && token[-1].kind == DBA_TOKEN_STRING))
    g_string_append_len (self->out, self->copied, gap);
  else if (new_line)
    break_line (self, indent);
  else if (wants_space (self, i))
    g_string_append_c (self->out, ' ');

  for (gsize j = 0; j < token->length; j++)
    g_string_append_c (self->out, capitalise && self->capitalises
                                      ? g_ascii_toupper (token->start[j])
                                      : token->start[j]);
  self->copied = token->start + token->length;
}

static void
write_query (Tidier *self, guint start, guint end, int indent)
{
  gboolean long_list = FALSE, in_between = FALSE;
  int line_indent = indent;
  int nesting = 0; /* of brackets and CASEs, within which lines are not broken */
  guint clause = start;

  for (guint i = start; i < end; i++)
    {
      gboolean new_line = nesting == 0;

      if (nesting == 0 && (i == start || opens_clause (self, i)))
        {
          clause = i;
          long_list = is (self, i, "SELECT SET VALUES RETURNING") && is_long_list (self, i, end);
          line_indent = indent;
        }
      else if (nesting == 0
               && ((is (self, i, "AND OR") && !in_between && !is (self, clause, "SELECT INSERT"))
                   || (long_list && !is (self, i, "DISTINCT ALL ON")
                       && (i == clause + 1 || is (self, i - 1, ", DISTINCT ALL")))))
        line_indent = indent + INDENT;
      else
        new_line = FALSE;

      write_token (self, i, line_indent, new_line);
      if (nesting == 0 && is (self, i, "BETWEEN AND"))
        in_between = is (self, i, "BETWEEN");

      if (is (self, i, "(") && is (self, i + 1, "SELECT WITH") && indent < MAX_DEPTH * INDENT)
        {
          guint closing = MIN (dba_words_find_closing (self->tokens, i), end);

          write_query (self, i + 1, closing, line_indent + INDENT);
          if (closing < end)
            write_token (self, closing, line_indent, TRUE);
          i = closing;
        }
      else
        nesting = MAX (nesting + is (self, i, "( [ CASE") - is (self, i, ") ] END"), 0);
    }
}

/* Space can decide what is a token: MySQL's "--" opens a comment only before some. */
static gboolean
has_same_tokens (const DbaDialect *dialect, const char *a, const char *b)
{
  g_autoptr (GArray) ours = dba_lexer_tokenize (dialect, a, -1);
  g_autoptr (GArray) theirs = dba_lexer_tokenize (dialect, b, -1);
  gboolean same = ours->len == theirs->len;

  for (guint i = 0; same && i < ours->len; i++)
    same = g_array_index (ours, DbaToken, i).length == g_array_index (theirs, DbaToken, i).length;

  return same;
}

char *
dba_sql_tidy (const DbaDialect *dialect, const char *script)
{
  g_autoptr (GArray) spans = dba_sql_split (dialect, script, -1);
  Tidier self = { .out = g_string_new (NULL),
                  .copied = script,
                  .capitalises = !dialect->keeps_case };

  for (guint i = 0; i < spans->len; i++)
    {
      DbaSpan span = g_array_index (spans, DbaSpan, i);
      g_autoptr (GArray) tokens = dba_lexer_tokenize (dialect, script + span.start, span.length);

      self.tokens = tokens;
      if (is (&self, 0, TIDIED_VERBS))
        write_query (&self, 0, tokens->len, 0);
    }

  g_string_append (self.out, self.copied);
  if (!has_same_tokens (dialect, script, self.out->str))
    g_string_assign (self.out, script);

  return g_string_free (self.out, FALSE);
}
