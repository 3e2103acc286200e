#include "base/dba-excerpt.h"

static const struct Case
{
  const char *path, *text, *expected;
} cases[] = {
  { "/excerpt/empty", "", "" },
  { "/excerpt/fits", "äöü", "äöü" },
  { "/excerpt/whole-characters", "a🧾äö", "a🧾ä…" },
  { "/excerpt/not-utf-8", "a\xff", "a\xef\xbf\xbd" },
};

static void
test_excerpt (gconstpointer data)
{
  const struct Case *c = data;
  g_autofree char *excerpt = dba_excerpt (c->text, 3);

  g_assert_cmpstr (excerpt, ==, c->expected);
}

int
main (int argc, char *argv[])
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_excerpt);

  return g_test_run ();
}
