#include "app/dba-suggest-private.h"

#include "app/dba-vocabulary.h"
#include "sql/dba-lexer.h"
#include "sql/dba-quote.h"
#include "sql/dba-split.h"

#include <string.h>

/* Completion for the languages that are not SQL. Each heading of their vocabulary is a regular
 * expression, and the first that matches the statement up to the word gives the list. If it has a
 * group "lead", such as the $ of $match, only what begins with that is offered, in its place.
 *
 *   @tables, @columns, @schemas   the catalog's names, in quotes where they need them
 *   "entry", "@tables"            always in quotes, unless a string is already open
 *   entry()                       a function */

/* Patterns see no more of a statement than this. */
#define MAX_CONTEXT_BYTES 2000
#define MAX_COLUMNS 5000

typedef struct
{
  const DbaDialect *dialect;
  DbaCatalog *catalog;
  GArray *tokens;   /* of the statement */
  gboolean in_text; /* a string, a quoted name or a request's path */
  char *lead;
  GPtrArray *out;
} Suggester;

static char *
escape (const char *name)
{
  GString *text = g_string_new (name);

  g_string_replace (text, "\\", "\\\\", 0);
  g_string_replace (text, "\"", "\\\"", 0);
  return g_string_free (text, FALSE);
}

static gboolean
needs_quotes (Suggester *self, const char *name)
{
  return !g_regex_match_simple ("\\A[A-Za-z_]\\w*\\z", name, G_REGEX_RAW, 0)
         || (!self->dialect->double_quoted_strings && dba_sql_is_keyword (name, -1));
}

static void
add (Suggester *self, DbaSuggestionKind kind, const char *name, gboolean quoted, const char *detail)
{
  g_autofree char *escaped = escape (name);
  const char *quote = quoted && !self->in_text ? "\"" : "";

  if (g_str_has_prefix (name, self->lead))
    dba_suggestions_add (self->out, kind, name + strlen (self->lead),
                         g_strconcat (quote, escaped, quote, NULL), detail)
        ->n_replaced = g_utf8_strlen (self->lead, -1);
}

static void
add_name (Suggester *self, DbaSuggestionKind kind, const char *name, gboolean quoted,
          const char *detail)
{
  add (self, kind, name, quoted || needs_quotes (self, name), detail);
}

/* Every name and string of the statement, and each part of a request's path. */
static GHashTable *
gather_names (Suggester *self)
{
  GHashTable *names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->tokens->len; i++)
    {
      g_autofree char *name =
          dba_token_dup_name (&g_array_index (self->tokens, DbaToken, i), self->dialect);
      g_autofree char **parts = g_strsplit_set (name, "/,", -1);

      for (char **part = parts; *part != NULL; part++)
        g_hash_table_add (names, *part);
    }

  return names;
}

static void
add_columns_of (Suggester *self, const DbaTable *table, gboolean quoted, GHashTable *seen)
{
  for (guint i = 0; i < table->columns->len && g_hash_table_size (seen) < MAX_COLUMNS; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      if (g_hash_table_add (seen, (gpointer) column->name))
        add_name (self, column->primary_key ? DBA_SUGGESTION_KEY_COLUMN : DBA_SUGGESTION_COLUMN,
                  column->name, quoted, column->type);
    }
}

/* Those of the tables that the statement names; until it names one, of all. */
static void
add_columns (Suggester *self, gboolean quoted)
{
  g_autoptr (GHashTable) names = gather_names (self);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (int all = FALSE; all <= TRUE && g_hash_table_size (seen) == 0; all++)
    for (guint i = 0; i < self->catalog->tables->len; i++)
      {
        const DbaTable *table = self->catalog->tables->pdata[i];

        if (all || g_hash_table_contains (names, table->name))
          add_columns_of (self, table, quoted, seen);
      }
}

static void
add_from_catalog (Suggester *self, const char *what, gboolean quoted)
{
  for (guint i = 0; g_str_equal (what, "@schemas") && i < self->catalog->schemas->len; i++)
    add_name (self, DBA_SUGGESTION_SCHEMA, self->catalog->schemas->pdata[i], quoted, NULL);

  for (guint i = 0; g_str_equal (what, "@tables") && i < self->catalog->tables->len; i++)
    {
      const DbaTable *table = self->catalog->tables->pdata[i];

      add_name (self, table->kind == DBA_TABLE_VIEW ? DBA_SUGGESTION_VIEW : DBA_SUGGESTION_TABLE,
                table->name, quoted, NULL);
    }

  if (g_str_equal (what, "@columns"))
    add_columns (self, quoted);
}

static void
add_entry (Suggester *self, const char *entry)
{
  gboolean quoted = *entry == '"';
  gboolean is_function = g_str_has_suffix (entry, "()");
  g_autofree char *name = g_strndup (entry + quoted, strlen (entry) - 2 * (quoted || is_function));

  if (*name != '@')
    add (self, is_function ? DBA_SUGGESTION_FUNCTION : DBA_SUGGESTION_KEYWORD, name, quoted, NULL);
  else if (self->catalog != NULL)
    add_from_catalog (self, name, quoted);
}

static void
add_matching_list (Suggester *self, const char *before)
{
  g_autoptr (GPtrArray) lists = dba_vocabulary_load (self->dialect->vocabulary);

  for (guint i = 0; i < lists->len && self->lead == NULL; i++)
    {
      const DbaWordList *list = lists->pdata[i];
      g_autoptr (GRegex) pattern = g_regex_new (list->heading, G_REGEX_CASELESS, 0, NULL);
      g_autoptr (GMatchInfo) match = NULL;

      if (!g_regex_match (pattern, before, 0, &match))
        continue;

      self->lead = g_match_info_fetch_named (match, "lead") ?: g_strdup ("");
      for (guint j = 0; j < list->entries->len; j++)
        add_entry (self, list->entries->pdata[j]);
    }
}

/* The text of the statement from its start to @word, or NULL if that is in a comment. */
static char *
read_before (Suggester *self, const char *word)
{
  g_autoptr (GString) before = g_string_new (NULL);
  const char *end = NULL;

  for (guint i = 0; i < self->tokens->len; i++)
    {
      const DbaToken *token = &g_array_index (self->tokens, DbaToken, i);

      if (token->start > word)
        break;
      if (end != NULL && token->start > end)
        g_string_append_c (before, memchr (end, '\n', token->start - end) != NULL ? '\n' : ' ');

      end = MIN (token->start + token->length, word);
      g_string_append_len (before, token->start, end - token->start);
      if (token->start + token->length <= word)
        continue;

      self->in_text = token->kind == DBA_TOKEN_STRING || token->kind == DBA_TOKEN_QUOTED_NAME
                      || (self->dialect->request_lines && i == 1 && token->kind == DBA_TOKEN_WORD);
      return g_utf8_make_valid (before->str + before->len - MIN (before->len, MAX_CONTEXT_BYTES),
                                -1);
    }

  return NULL;
}

/* Within a string that no pattern expects, its spaces and commas mean nothing. */
static gboolean
is_in_prose (Suggester *self, const char *before)
{
  return self->in_text
         && g_regex_match_simple ("[\"'][^\"'\\n]*[\\s,:({][^\"'\\n]*\\z", before, 0, 0);
}

void
dba_suggest_by_patterns (const DbaDialect *dialect, DbaCatalog *catalog, const char *text,
                         const char *word, GPtrArray *suggestions)
{
  g_autoptr (GArray) spans = dba_sql_split (dialect, text, -1);
  g_autoptr (GArray) tokens = NULL;
  g_autofree char *before = NULL;
  Suggester self = { dialect, catalog, .out = suggestions };

  for (guint i = 0; tokens == NULL && i < spans->len; i++)
    {
      const DbaSpan *span = &g_array_index (spans, DbaSpan, i);

      if (word < text + span->start + span->length)
        self.tokens = tokens = dba_lexer_tokenize (dialect, text + span->start, span->length);
    }

  before = tokens != NULL && dialect->vocabulary != NULL ? read_before (&self, word) : NULL;
  if (before != NULL && !is_in_prose (&self, before))
    add_matching_list (&self, before);
  g_free (self.lead);
}
