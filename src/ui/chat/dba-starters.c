#include "ui/chat/dba-starters.h"

#include <glib/gi18n.h>

#define MAX_QUESTIONS 4

/* Words in the names of columns that are worth adding up, or grouping by; the likelier first. */
static const char *const amounts[] = { "revenue", "total", "amount", "sales", "quantity", NULL };
static const char *const groups[] = { "status", "category", "country", "region", "type",
                                      "kind",   "genre",    "state",   "city",   NULL };

/* "InvoiceLine" and "invoice_line" both read "invoice line". */
static char *
spell_out (const char *name)
{
  GString *words = g_string_new (NULL);
  gunichar previous = 0;

  for (const char *at = name; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      if (g_unichar_isupper (c) && g_unichar_islower (previous))
        g_string_append_c (words, ' ');
      g_string_append_unichar (words, c == '_' ? ' ' : g_unichar_tolower (c));
      previous = c;
    }

  return g_string_free (words, FALSE);
}

/* A table is named for one of its rows as often as for all of them. Other languages' names, where
 * they can be told, are left as they are. */
static char *
spell_plural (const char *name)
{
  g_autofree char *words = spell_out (name);

  if (g_regex_match_simple ("[^a-z ]|([^s]s|data|staff|history|people)$", words, 0, 0))
    return g_steal_pointer (&words);
  if (g_regex_match_simple ("[^aeiou]y$", words, 0, 0))
    return g_strdup_printf ("%.*sies", (int) strlen (words) - 1, words);

  return g_strconcat (words, g_regex_match_simple ("(s|x|ch|sh)$", words, 0, 0) ? "es" : "s", NULL);
}

/* The table that the rows belong to, which is likeliest to be one of people; or NULL. */
static const char *
find_parent (const DbaTable *table)
{
  const char *first = NULL;

  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      const char *target = ((DbaForeignKey *) table->foreign_keys->pdata[i])->target_table;

      if (g_ascii_strcasecmp (target, table->name) == 0)
        continue;
      if (g_regex_match_simple ("customer|client|user|account", target, G_REGEX_CASELESS, 0))
        return target;
      first = first ?: target;
    }

  return first;
}

/* The column's name in words, or NULL. */
static char *
find_column (const DbaTable *table, DbaKind kind, const char *const *hints)
{
  for (guint h = 0; h == 0 || (hints != NULL && hints[h] != NULL); h++)
    for (guint i = 0; i < table->columns->len; i++)
      {
        const DbaTableColumn *column = table->columns->pdata[i];
        g_autofree char *words = column->kind == kind ? spell_out (column->name) : NULL;

        if (words != NULL && (hints == NULL || g_str_has_suffix (words, hints[h])))
          return g_steal_pointer (&words);
      }

  return NULL;
}

/* A table of events, with a date, an amount and a key to whom they befell, asks the most. A date
 * alone does not lift a view over a table, as extensions bring such views. */
static double
rate_table (const DbaTable *table)
{
  g_autofree char *date = find_column (table, DBA_KIND_TIME, NULL);
  g_autofree char *amount = find_column (table, DBA_KIND_NUMBER, amounts);

  if (table->row_estimate == 0)
    return 0;

  return 1 + 4 * (date != NULL) + 3 * (amount != NULL) + (table->foreign_keys->len > 0)
         + (table->kind == DBA_TABLE_TABLE) * 5
         + g_bit_storage (MAX (table->row_estimate, 1)) / 64.0;
}

static const DbaTable *
find_main_table (DbaCatalog *catalog)
{
  const DbaTable *best = NULL;
  double best_rating = -1;

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      double rating = rate_table (catalog->tables->pdata[i]);

      if (rating > best_rating)
        {
          best = catalog->tables->pdata[i];
          best_rating = rating;
        }
    }

  return best;
}

static void
add_questions (GPtrArray *questions, const DbaTable *table)
{
  const char *target = find_parent (table);
  g_autofree char *name = spell_plural (table->name);
  g_autofree char *parent = target != NULL ? spell_plural (target) : NULL;
  g_autofree char *date = find_column (table, DBA_KIND_TIME, NULL);
  g_autofree char *amount = find_column (table, DBA_KIND_NUMBER, amounts);
  g_autofree char *group = find_column (table, DBA_KIND_TEXT, groups);

  if (parent != NULL && amount != NULL)
    /* Translators: a table, a column and another table: customers, total, orders. */
    g_ptr_array_add (questions,
                     g_strdup_printf (_ ("Rank %s by the %s of their %s"), parent, amount, name));
  else if (parent != NULL)
    /* Translators: two tables: customers, orders. */
    g_ptr_array_add (questions, g_strdup_printf (_ ("Rank %s by number of %s"), parent, name));

  if (date != NULL)
    /* Translators: a table. */
    g_ptr_array_add (questions, g_strdup_printf (_ ("Chart %s by month"), name));
  if (group != NULL)
    /* Translators: a table and a column: orders, status. */
    g_ptr_array_add (questions, g_strdup_printf (_ ("Break down %s by %s"), name, group));
  if (questions->len < MAX_QUESTIONS)
    /* Translators: a table. */
    g_ptr_array_add (questions, g_strdup_printf (_ ("Show a few rows from %s"), table->name));
}

GStrv
dba_chat_suggest_questions (DbaCatalog *catalog)
{
  GPtrArray *questions = g_ptr_array_new ();
  const DbaTable *table = find_main_table (catalog);

  if (table != NULL)
    {
      g_ptr_array_add (questions, g_strdup (_ ("What is in this database?")));
      add_questions (questions, table);
    }
  g_ptr_array_add (questions, NULL);

  return (GStrv) g_ptr_array_free (questions, FALSE);
}
