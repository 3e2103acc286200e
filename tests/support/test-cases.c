#include "support/test-cases.h"

static void
case_free (gpointer data)
{
  DbaTestCase *self = data;

  g_string_free (self->text, TRUE);
  g_free (self->expected);
  g_strfreev (self->columns);
  g_ptr_array_unref (self->parameters);
  g_free (self);
}

static void
section_free (gpointer data)
{
  DbaTestSection *self = data;

  g_strfreev (self->heading);
  g_ptr_array_unref (self->cases);
  g_free (self);
}

static void
read_line (GPtrArray *cases, const char *line)
{
  DbaTestCase *last = cases->len > 0 ? cases->pdata[cases->len - 1] : NULL;
  const char *rest = line + MIN (strlen (line), 3);

  if (last != NULL && g_str_has_prefix (line, "->"))
    last->expected = g_strdup (rest);
  else if (last != NULL && g_str_has_prefix (line, "=> "))
    last->columns = g_strsplit (rest, "|", -1);
  else if (last != NULL && g_str_has_prefix (line, "<-"))
    g_ptr_array_add (last->parameters, g_strdup (rest));
  else if (last != NULL && *line == ' ')
    g_string_append_printf (last->text, "\n%s", line + strspn (line, " "));
  else
    {
      last = g_new0 (DbaTestCase, 1);
      last->text = g_string_new (line);
      last->parameters = g_ptr_array_new_with_free_func (g_free);
      g_ptr_array_add (cases, last);
    }
}

GPtrArray *
dba_test_sections_parse (const char *text)
{
  GPtrArray *sections = g_ptr_array_new_with_free_func (section_free);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  DbaTestSection *section = NULL;

  for (char **line = lines; *line != NULL; line++)
    if (g_str_has_prefix (*line, "== "))
      {
        section = g_new0 (DbaTestSection, 1);
        section->heading = g_strsplit (*line + 3, " ", 3);
        section->cases = g_ptr_array_new_with_free_func (case_free);
        g_ptr_array_add (sections, section);
      }
    else if (**line != '\0' && **line != '#')
      {
        g_assert_nonnull (section);
        read_line (section->cases, *line);
      }

  return sections;
}

GPtrArray *
dba_test_sections_list (GPtrArray *sections, const char *kind)
{
  GPtrArray *cases = NULL;

  for (guint i = 0; i < sections->len; i++)
    {
      DbaTestSection *section = sections->pdata[i];

      if (!g_str_equal (section->heading[0], kind))
        continue;

      cases = cases ?: g_ptr_array_new ();
      g_ptr_array_extend (cases, section->cases, NULL, NULL);
    }

  return cases;
}
