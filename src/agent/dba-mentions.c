#include "agent/dba-mentions.h"

#include "agent/dba-wording.h"
#include "knowledge/dba-name-words.h"
#include "sql/dba-openings.h"
#include "sql/dba-words.h"

#define MAX_NAME_WORDS 8

#define VERB "(?:SELECT|WITH|INSERT|UPDATE|DELETE|EXPLAIN|VALUES|CREATE|ALTER|DROP)\\b"

/* Outside quotes a verb alone may be English, and in lower case so may these. */
#define START                                                                                      \
  "(?:(?:EXPLAIN\\s+(?:\\w+\\s+){0,2})?SELECT\\s|WITH\\s+(?:RECURSIVE\\s+)?\\S+\\s*(?:AS\\s*)?\\(" \
  "|INSERT\\s+INTO\\s|UPDATE\\s+\\S+\\s+SET\\s|DELETE\\s+FROM\\s"                                  \
  "|(?:CREATE|ALTER|DROP)\\s+(?:UNIQUE\\s+)?(?:TABLE|INDEX|VIEW)\\s)"

/* @pattern has one group. Its matches are counted in bytes. */
static char *
capture (const char *pattern, const char *text, gsize *start, gsize *end)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int from = 0;
  int to = 0;

  if (!g_regex_match (regex, text, 0, &match))
    return NULL;

  g_match_info_fetch_pos (match, 0, &from, &to);
  *start = from;
  *end = to;
  return g_strstrip (g_match_info_fetch (match, 1));
}

static char *
find_fenced (const char *text, gsize *start, gsize *end)
{
  return capture ("```(?:(?i:\\w*sql\\w*)\\s+|\\s*(?=(?i:" VERB
                  "))|(?:\\w*\\s+)?(?=" DBA_NATIVE_OPENING "))"
                  "(\\S.*?)(?:```|\\z)",
                  text, start, end);
}

char *
dba_mentions_find_fenced_sql (const char *text)
{
  gsize start = 0;
  gsize end = 0;

  return find_fenced (text, &start, &end);
}

/* A question may go on after the statement: past its semicolon, on a last line of its own, or with
 * a few words and a question mark. */
static gsize
measure_statement (const char *sql)
{
  g_autoptr (GArray) tokens = dba_lexer_tokenize (DBA_DIALECT_ANY_STRINGS, sql, -1);
  g_autofree char *tail = NULL;
  gsize start = strlen (sql);
  gsize end = 0;

  for (guint i = 0; i < tokens->len; i++)
    if (dba_words_match (tokens, i, ";")
        && !dba_words_match (tokens, i + 1, "select with insert update delete create alter drop"))
      return g_array_index (tokens, DbaToken, i).start + 1 - sql;

  tail = capture ("(\\n\\n(?!\\s|(?i:from|where|and|or|join|group|order|limit|having)\\b)"
                  "[^\\n=]*[[:alpha:]][.?]"
                  "|\\n(?i:is|why|what|how|can|does)\\b[^\\n]*"
                  "|\\s(?:(?:is|so|too)\\s)*(?:valid|correct|right|ok|okay|slow|faster)[.?]"
                  "|(?<=[[:alnum:]')}])\\?)\\s*\\z",
                  sql, &start, &end);
  return start;
}

char *
dba_mentions_find_sql (const char *question, gsize *start, gsize *end)
{
  char *sql = find_fenced (question, start, end)
                  ?: capture ("`((?:(?i:" VERB ")\\s|(?=" DBA_NATIVE_OPENING "))[^`]+)`", question, start, end)
                  ?: capture ("[\"“](" VERB "\\s[^\"“”]+)[\"”][^\"”]*\\z", question, start, end);
  g_autofree char *rest = NULL;

  if (sql != NULL)
    return sql;

  /* After "valid?" or "check this query:", even a mistyped first word begins the statement. */
  rest = capture ("(?:(?<![\\w-])(?=" START "|" DBA_NATIVE_OPENING ")"
                  "|(?:[:?\\n]|\\b(?i:sql|query|validate|check|optimi[sz]e|explain|analy[sz]e))"
                  "\\s*\\K(?=(?i:" START "))"
                  "|\\b(?=(?i:select)\\s+(?:\\*|\\w+\\())"
                  "|\\b(?i:valid|validate|check|syntax)\\b[\\w ]{0,30}[:?]\\s*\\K"
                  "(?=(?i:sel\\w*|sle\\w*)\\s))(.*)",
                  question, start, end);
  if (rest == NULL)
    return NULL;

  *end = *start + measure_statement (rest);
  return g_strchomp (g_strndup (rest, *end - *start));
}

static void
add_once (GPtrArray *tables, const DbaTable *table)
{
  if (table != NULL && !g_ptr_array_find (tables, table, NULL))
    g_ptr_array_add (tables, (gpointer) table);
}

/* By the key of a name, bare or after its schema. Of two tables with one key, it has the default
 * schema's. A schema's own key has no table. */
static GHashTable *
index_names (DbaCatalog *catalog)
{
  GHashTable *names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < catalog->schemas->len; i++)
    g_hash_table_insert (names, dba_name_words_dup_key (catalog->schemas->pdata[i]), NULL);

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      DbaTable *table = catalog->tables->pdata[i];
      g_autofree char *qualified = g_strconcat (table->schema, " ", table->name, NULL);
      g_autofree char *key = dba_name_words_dup_key (table->name);

      if (g_hash_table_lookup (names, key) == NULL
          || g_strcmp0 (table->schema, catalog->default_schema) == 0)
        g_hash_table_insert (names, g_steal_pointer (&key), table);
      g_hash_table_insert (names, dba_name_words_dup_key (qualified), table);
    }

  return names;
}

/* Returns: how many of @words make up the longest name that starts with them. */
static guint
match_name (GHashTable *names, char **words, const DbaTable **table)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint length = 0;

  for (guint i = 0; i < MAX_NAME_WORDS && words[i] != NULL; i++)
    {
      g_autofree char *key = dba_name_words_dup_key (g_string_append (text, words[i])->str);

      if (g_hash_table_contains (names, key))
        {
          *table = g_hash_table_lookup (names, key);
          length = i + 1;
        }
    }

  return length;
}

/* "Show the types of its columns" is not about a table called show, type or column. */
static gboolean
is_mere_word (char **words, guint at)
{
  gboolean is_only_object = at == 1 && words[2] == NULL && !g_str_equal (words[1], "tables");

  return dba_wording_is_listed ("@filler", words[at]) && !is_only_object
         && g_strcmp0 (words[at + 1], "table") != 0
         && (at == 0 || !g_str_equal (words[at - 1], "table"));
}

/* A schema that is called "data" or "public" has to be called a schema too. */
gboolean
dba_mentions_has_schema (char **words, const char *schema)
{
  g_autofree char *joined = g_strjoinv (" ", words);
  g_autofree char *text = g_strconcat (" ", joined, " ", NULL);
  g_autoptr (GString) name = g_string_new (" ");
  g_autofree char *bare = NULL;
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;

  dba_name_words_append (name, schema);
  bare = g_strstrip (g_strdup (name->str));
  if (!dba_wording_is_listed ("@filler", bare))
    return *bare != '\0' && strstr (text, name->str) != NULL;

  before = g_strconcat (name->str, "schema ", NULL);
  after = g_strconcat (" schema", name->str, NULL);
  return strstr (text, before) != NULL || strstr (text, after) != NULL;
}

void
dba_mentions_add_named_tables (GPtrArray *tables, DbaCatalog *catalog, char **words,
                               GPtrArray *others)
{
  g_autoptr (GHashTable) names = index_names (catalog);

  for (guint at = 0; words[at] != NULL;)
    {
      const DbaTable *table = NULL;
      guint length = match_name (names, words + at, &table);

      if (length > 1 || (length == 1 && !is_mere_word (words, at)))
        add_once (tables, table);
      else if (others != NULL)
        g_ptr_array_add (others, words[at]);
      at += MAX (length, 1);
    }
}
