#include "knowledge/dba-documents.h"

#include "base/dba-files.h"
#include "support/test-guard.h"

#include <glib/gstdio.h>
#include <sys/stat.h>

#define RUNBOOK                                                                                    \
  "# Runbook\n\nRead this first.\n\n## Refunds\n\nA manager signs above 500.\n\n"                  \
  "```sh\n# not a heading\nrefund --all\n```\n\nLate parcels\n---\nPhone the carrier.\n"

static void
put (const char *name, const char *text)
{
  g_autofree char *path = dba_test_build_scratch_path (name);

  g_assert_true (dba_files_make_parents (path, NULL));
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static void
link_to (const char *name, const char *target)
{
  g_autofree char *path = dba_test_build_scratch_path (name);

  g_assert_no_errno (symlink (target, path));
}

static void
assert_finds (DbaGuard *guard, const char *words, const char *expected)
{
  g_autofree char *folder = dba_test_build_scratch_path ("docs");
  g_autoptr (GPtrArray) found = dba_documents_search (guard, folder, words, 5, NULL, NULL);
  g_autoptr (GString) sources = g_string_new (NULL);

  for (guint i = 0; i < found->len; i++)
    {
      const DbaExtract *extract = found->pdata[i];

      g_string_append_printf (sources, "[%s:%u %s]", extract->file, extract->line,
                              extract->heading);
    }
  g_assert_cmpstr (sources->str, ==, expected);
}

static void
test_search_follows_files (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_guard_new ("t", database->connection, NULL, NULL);
  g_autofree char *plain = dba_test_build_scratch_path ("docs/old/plain.TXT");

  put ("docs/runbook.md", RUNBOOK);
  put ("docs/old/plain.TXT", "\xef\xbb\xbf# Plain\r\nWe refunded nobody.\r\n");
  put ("docs/site.md", "---\nlayout: page\n---\n# 返品\n\n返品は三十日以内です。\n");
  assert_finds (guard, "Who signs a refund?", "[runbook.md:7 Runbook > Refunds][old/plain.TXT:1 ]");
  assert_finds (guard, "carriers", "[runbook.md:16 Runbook > Late parcels]");
  assert_finds (guard, "返品", "[site.md:6 返品]");
  assert_finds (guard, "layout", "[site.md:2 ]");
  assert_finds (guard, "what is the", "");
  assert_finds (guard, "\"carrier* NEAR( text: -", "[runbook.md:16 Runbook > Late parcels]");

  put ("docs/runbook.md", "# Couriers\nWrite to them.");
  g_assert_no_errno (g_unlink (plain));
  assert_finds (guard, "carrier refund", "");
  assert_finds (guard, "courier", "[runbook.md:2 Couriers]");
}

static void
test_stays_in_the_folder (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_guard_new ("t", database->connection, NULL, NULL);
  g_autofree char *folder = dba_test_build_scratch_path ("docs");
  g_autofree char *pipe_path = dba_test_build_scratch_path ("docs/pipe.md");
  g_autofree char *big = g_strnfill (2000001, 'x');
  g_autoptr (DbaSurvey) survey = NULL;

  put ("outside/a.md", "walrus");
  put ("docs/.hidden/a.md", "walrus");
  put ("docs/code.c", "walrus");
  put ("docs/latin.md", "walrus caf\xe9");
  put ("docs/big.md", big);
  put ("docs/fine.md", "walrus");
  link_to ("docs/file.md", "../outside/a.md");
  link_to ("docs/folder", "../outside");
  link_to ("docs/loop", ".");
  g_assert_no_errno (mkfifo (pipe_path, 0600));

  assert_finds (guard, "walrus", "[fine.md:1 ]");
  survey = dba_documents_survey (guard, folder, NULL, NULL);
  g_assert_cmpuint (survey->n_files, ==, 1);
  g_assert_cmpuint (survey->skipped->len, ==, 2);
  dba_test_assert_holds (survey->skipped->pdata[0], "big.md: It is larger than 2.0");
  g_assert_cmpstr (survey->skipped->pdata[1], ==, "latin.md: It is not UTF-8 text");
}

static void
test_long_section_is_cut_whole (void)
{
  static const char *const pieces[] = { "One two.\n\n", "line\n", "word ", "é" };

  for (gsize i = 0; i < G_N_ELEMENTS (pieces); i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GString) joined = g_string_new (NULL);
      g_autoptr (GPtrArray) extracts = NULL;

      while (text->len < 5000)
        g_string_append (text, pieces[i]);
      extracts = dba_extracts_cut ("a.md", text->str, TRUE);
      for (guint k = 0; k < extracts->len; k++)
        {
          const char *piece = ((DbaExtract *) extracts->pdata[k])->text;

          g_assert_cmpuint (strlen (piece), <=, 1500);
          g_assert_true (g_utf8_validate (piece, -1, NULL));
          g_string_append (joined, piece);
        }

      for (const char *space = " \n"; *space != '\0'; space++)
        {
          g_string_replace (text, (char[]){ *space, '\0' }, "", 0);
          g_string_replace (joined, (char[]){ *space, '\0' }, "", 0);
        }
      g_assert_cmpstr (joined->str, ==, text->str);
    }
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  dba_test_add_database ("/documents/follows-files", "sqlite", test_search_follows_files);
  dba_test_add_database ("/documents/stays-in-the-folder", "sqlite", test_stays_in_the_folder);
  g_test_add_func ("/documents/long-section", test_long_section_is_cut_whole);

  return g_test_run ();
}
