#include "support/test-support.h"
#include "ui/markdown/dba-markdown.h"

#include <pango/pango.h>

#define CODE(text)                                                                                 \
  "<span face=\"monospace\" size=\"90%\" background=\"#808080\" bgalpha=\"16%\" "                  \
  "insert_hyphens=\"false\">" text "</span>"
#define LINK(url, text) "<a href=\"" url "\" title=\"" url "\">" text "</a>"

/* Blocks are written one to a line, as describe() does. */
static const struct Case
{
  const char *name, *markdown, *blocks;
} cases[] = {
  { "empty", "", "" },
  { "emphasis", "*a* **b** ~~c~~ `d`", "<i>a</i> <b>b</b> <s>c</s> " CODE ("d") },
  { "single-tildes", "~5 to ~10", "~5 to ~10" },
  { "underscores-in-names", "order_items and line_total", "order_items and line_total" },
  { "line-breaks", "one\ntwo\r\n\r\nthree", "one\ntwo\nthree" },
  { "heading", "## Sales\ntext", "H2 Sales\ntext" },
  { "rule", "a\n\n---\n\nb", "a\nRULE\nb" },
  { "quote", "> said\n\nafter", "> said\nafter" },
  { "bullets", "- a\n  - b\n\n  more\n- c", "1• a\n2◦ b\n1 more\n1• c" },
  { "numbers", "3. a\n3. b", "13. a\n14. b" },
  { "bare-number", "59.", "159. " },
  { "tasks", "- [x] done\n- [ ] open", "1☑ done\n1☐ open" },
  { "code", "```SQL title\nSELECT '<b>' & 1\n```", "CODE(sql) SELECT '<b>' & 1" },
  { "code-unfinished", "```sql\nSELECT 1", "CODE(sql) SELECT 1" },
  { "code-empty", "```", "CODE() " },
  { "table", "|n|total|\n|-|-|\n|Mira|$1,200.50|\n|x\\|y|",
    "TABLE(lr) n;total;Mira;$1,200.50;x|y;" },
  { "table-aligned", "|a|b|\n|:-|:-:|\n|1|2|", "TABLE(lc) a;b;1;2" },
  { "html-inline", "a <b>b</b> & <span size='99999'>",
    "a &lt;b&gt;b&lt;/b&gt; &amp; &lt;span size=&apos;99999&apos;&gt;" },
  { "html-block", "<div>\nx\n</div>", "&lt;div&gt;\nx\n&lt;/div&gt;" },
  { "entity", "&lt;i&gt;", "&lt;i&gt;" },
  { "link", "[docs](https://example.com/a)", LINK ("https://example.com/a", "docs") },
  { "link-bare", "see https://example.com",
    "see " LINK ("https://example.com", "https://example.com") },
  { "link-to-file", "[x](file:///tmp/x)", "x" },
  { "link-to-script", "[x](javascript:alert(1))", "x" },
  { "image", "![plot](https://example.com/p.png)", LINK ("https://example.com/p.png", "plot") },
  { "image-in-link", "[![p](https://example.com/p)](https://example.com/q)",
    LINK ("https://example.com/q", "p") },
  { "not-utf-8", "a\xff z", "a\xef\xbf\xbd z" },
};

static void
describe_table (GString *out, const DbaBlock *block)
{
  g_string_append (out, "TABLE(");
  for (guint i = 0; i < block->columns->len; i++)
    g_string_append_c (out,
                       "lcr"[(int) (2 * g_array_index (block->columns, DbaBlockColumn, i).xalign)]);
  g_string_append (out, ") ");
  for (guint i = 0; i < block->cells->len; i++)
    g_string_append_printf (out, "%s%s", i > 0 ? ";" : "", (char *) block->cells->pdata[i]);
}

static char *
describe (GPtrArray *blocks)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < blocks->len; i++)
    {
      const DbaBlock *block = blocks->pdata[i];

      g_string_append_printf (out, "%s%s", i > 0 ? "\n" : "", block->quoted ? "> " : "");
      if (block->indent > 0)
        g_string_append_printf (out, "%u%s ", block->indent, block->marker ?: "");
      if (block->kind == DBA_BLOCK_HEADING)
        g_string_append_printf (out, "H%u ", block->level);
      else if (block->kind == DBA_BLOCK_CODE)
        g_string_append_printf (out, "CODE(%s) ", block->language);
      else if (block->kind == DBA_BLOCK_TABLE)
        describe_table (out, block);
      g_string_append (out, block->kind == DBA_BLOCK_RULE ? "RULE" : block->text ?: "");
    }

  return g_string_free (out, FALSE);
}

static void
test_case (gconstpointer data)
{
  const struct Case *c = data;
  g_autoptr (GPtrArray) blocks = dba_markdown_parse (c->markdown);
  g_autofree char *described = describe (blocks);

  g_assert_cmpstr (described, ==, c->blocks);
}

/* The text that a label would show. Pango itself knows no links, so they become spans. */
static char *
strip_markup (const char *markup)
{
  g_autoptr (GRegex) link = g_regex_new ("<(/?)a( [^>]*)?>", 0, 0, NULL);
  g_autofree char *spans = g_regex_replace (link, markup, -1, 0, "<\\1span>", 0, NULL);
  g_autoptr (GError) error = NULL;
  char *text = NULL;

  pango_parse_markup (spans, -1, 0, NULL, &text, NULL, &error);
  g_assert_no_error (error);

  return text;
}

static void
assert_well_formed (const char *markdown)
{
  g_autoptr (GPtrArray) blocks = dba_markdown_parse (markdown);

  for (guint i = 0; i < blocks->len; i++)
    {
      const DbaBlock *block = blocks->pdata[i];

      if (block->kind == DBA_BLOCK_PARAGRAPH || block->kind == DBA_BLOCK_HEADING)
        g_free (strip_markup (block->text));
      for (guint j = 0; block->cells != NULL && j < block->cells->len; j++)
        g_free (strip_markup (block->cells->pdata[j]));
      if (block->cells != NULL)
        g_assert_cmpuint (block->cells->len % block->columns->len, ==, 0);
    }
}

/* A stream can stop anywhere, even inside a character. */
static void
test_every_prefix (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    for (gsize length = 0; length < strlen (cases[i].markdown); length++)
      {
        g_autofree char *prefix = g_strndup (cases[i].markdown, length);

        assert_well_formed (prefix);
      }
}

static void
test_random (void)
{
  const char *const parts[] = {
    "*",    "**",      "_",  "`", "```",   "~~",   "[",  "](https://e.example/?a&b\")",
    "![",   "<",       ">",  "&", "\n",    "\n\n", "- ", "1. ",
    "|",    "|-|-|\n", "# ", "é", "word ", "\x01", "\\", "<b>",
    "[ ] ", "    "
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (4);

  for (guint round = 0; round < 1500; round++)
    {
      g_autoptr (GString) markdown = g_string_new (NULL);

      for (guint i = 0; i < 40; i++)
        g_string_append (markdown, parts[g_rand_int_range (random, 0, G_N_ELEMENTS (parts))]);
      assert_well_formed (markdown->str);
    }
}

static char *
repeat (const char *before, const char *part, guint n, const char *after)
{
  GString *text = g_string_new (before);

  for (guint i = 0; i < n; i++)
    g_string_append (text, part);

  return g_string_free (g_string_append (text, after), FALSE);
}

static void
test_long_paragraph (void)
{
  g_autofree char *markdown = repeat ("**", "é€", 5000, "**");
  g_autofree char *expected = repeat ("", "é€", 5000, "");
  g_autoptr (GPtrArray) blocks = dba_markdown_parse (markdown);
  g_autoptr (GString) shown = g_string_new (NULL);

  g_assert_cmpuint (blocks->len, >, 10);
  for (guint i = 0; i < blocks->len; i++)
    {
      const DbaBlock *block = blocks->pdata[i];
      g_autofree char *text = strip_markup (block->text);

      g_assert_true (g_str_has_prefix (block->text, "<b>"));
      g_assert_cmpint (block->continues, ==, i > 0);
      g_string_append (shown, text);
    }
  g_assert_cmpstr (shown->str, ==, expected);
}

static void
test_long_code (void)
{
  g_autofree char *markdown = repeat ("```sql\n", "SELECT 1;\n\n", 900, "END\n```");
  g_autofree char *expected = repeat ("", "SELECT 1;\n\n", 900, "END");
  g_autoptr (GPtrArray) blocks = dba_markdown_parse (markdown);
  g_autoptr (GString) shown = g_string_new (NULL);

  g_assert_cmpuint (blocks->len, >, 5);
  for (guint i = 0; i < blocks->len; i++)
    g_string_append_printf (shown, "%s%s", i > 0 ? "\n" : "",
                            ((DbaBlock *) blocks->pdata[i])->text);
  g_assert_cmpstr (shown->str, ==, expected);
  g_assert_cmpstr (((DbaBlock *) blocks->pdata[0])->code, ==, expected);
}

static void
test_long_table (void)
{
  g_autofree char *markdown = repeat ("|a|b|\n|-|-|\n", "|1|2|\n", 500, "|1|the widest|");
  g_autoptr (GPtrArray) blocks = dba_markdown_parse (markdown);
  guint n_cells = 0;

  g_assert_cmpuint (blocks->len, >, 10);
  for (guint i = 0; i < blocks->len; i++)
    {
      const DbaBlock *block = blocks->pdata[i];

      g_assert_cmpuint (g_array_index (block->columns, DbaBlockColumn, 1).n_chars, ==, 10);
      n_cells += block->cells->len;
    }
  g_assert_cmpuint (n_cells, ==, 2 * 502);
}

static void
test_deep_nesting (void)
{
  g_autofree char *quotes = repeat ("", "> - ", 5000, "deep");
  g_autofree char *opening = repeat ("", "*a **a ", 2000, "b");
  g_autofree char *emphasis = repeat (opening, " a** a*", 2000, "");

  assert_well_formed (quotes);
  assert_well_formed (emphasis);
}

static char *
parse_with_marks (const char *markdown, const guint *ranges, guint n_marks)
{
  g_autoptr (GArray) marks = dba_marks_new ();
  g_autoptr (GPtrArray) blocks = NULL;

  for (guint i = 0; i < n_marks; i++)
    g_array_append_vals (
        marks, &(DbaMark){ ranges[2 * i], ranges[2 * i + 1], g_strdup ("a.b"), g_strdup ("<") }, 1);
  blocks = dba_markdown_parse_marked (markdown, marks);

  return describe (blocks);
}

#define MARK(text) "<a href=\"action:a.b\" title=\"&amp;lt;\" class=\"traced\">" text "</a>"

static void
test_marks (void)
{
  static const struct
  {
    const char *markdown;
    guint ranges[4];
    const char *expected;
  } marked[] = {
    { "**$5** or 1'0", { 2, 4, 10, 13 }, "<b>" MARK ("$5") "</b> or " MARK ("1&apos;0") },
    { "[5](http://a) 6",
      { 1, 2, 14, 15 },
      "<a href=\"http://a\" title=\"http://a\">5</a> " MARK ("6") },
    { "```\n5 6\n```", { 4, 5, 6, 7 }, "CODE() 5 6" },
    { "5 [x](action:a.b)", { 0, 1, 0, 1 }, MARK ("5") " x" },
    { "5 6", { 2, 3, 2, 900 }, "5 " MARK ("6") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (marked); i++)
    {
      g_autofree char *described = parse_with_marks (marked[i].markdown, marked[i].ranges, 2);

      g_assert_cmpstr (described, ==, marked[i].expected);
    }
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/markdown/blocks/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/markdown/every-prefix", test_every_prefix);
  g_test_add_func ("/markdown/marks", test_marks);
  g_test_add_func ("/markdown/random", test_random);
  g_test_add_func ("/markdown/long/paragraph", test_long_paragraph);
  g_test_add_func ("/markdown/long/code", test_long_code);
  g_test_add_func ("/markdown/long/table", test_long_table);
  g_test_add_func ("/markdown/deep-nesting", test_deep_nesting);

  return g_test_run ();
}
