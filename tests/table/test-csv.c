/* Files as people save them, and the table that each must give. */

#include "base/dba-error.h"
#include "support/test-database.h"
#include "support/test-guard.h"
#include "table/csv/dba-csv.h"

#define CLEAN "name:text price:decimal day:date / Öl|1234.50|2025-01-31 Tea|-0.75|2025-02-01"

/* The outcome is "name:type … / rows", or after "!" a part of the error or the open question. */
static const struct Case
{
  const char *name, *file, *outcome;
  DbaCsvOptions options;
} cases[] = {
  { "clean", "name,price,day\nÖl,1234.50,2025-01-31\nTea,-0.75,2025-02-01\n", CLEAN },
  { "no-last-newline", "name,price,day\nÖl,1234.50,2025-01-31\nTea,-0.75,2025-02-01", CLEAN },
  { "mark-and-crlf",
    "\xef\xbb\xbfname,price,day\r\nÖl,1234.50,2025-01-31\r\nTea,-0.75,2025-02-01\r\n", CLEAN },
  { "cr", "name,price,day\rÖl,1234.50,2025-01-31\rTea,-0.75,2025-02-01\r", CLEAN },
  { "tabs", "name\tprice\tday\nÖl\t1,234.50\t2025-01-31\nTea\t-0.75\t2025-02-01\n", CLEAN },
  { "german", "name;price;day\nÖl;1.234,50;31.01.2025\nTea;-0,75;01.02.2025\n", CLEAN },
  { "french", "name;price;day\nÖl;1\u202f234,50;31/01/2025\nTea;−0,75;01/02/2025\n", CLEAN },
  { "american", "name,price,day\nÖl,\"1,234.50\",1/31/2025\nTea,-.75,2/1/2025\n", CLEAN },
  { "brackets", "name,price,day\nÖl,1234.50,2025-01-31\nTea,(0.75),2025-02-01\n", CLEAN },
  { "trailing-minus", "name;price;day\nÖl;1234,50;2025-01-31\nTea;0,75-;2025-02-01\n", CLEAN },
  { "euros", "name;price;day\nÖl;1.234,50 €;31.01.2025\nTea;-0,75\u00a0€;01.02.2025\n", CLEAN },
  { "dollars", "name,price,day\nÖl,\"$1,234.50\",1/31/2025\nTea,-$0.75,2/1/2025\n", CLEAN },
  { "francs", "name;price;day\nÖl;CHF 1’234.50;31.01.2025\nTea;CHF -0.75;01.02.2025\n", CLEAN },
  { "kroner", "name;price;day\nÖl;1 234,50 kr.;31.01.2025\nTea;-0,75 kr.;01.02.2025\n", CLEAN },
  { "accounting", "a,b\n\" $(20) \",(5 €)\n\" $-   \",-   €\n($3),7\n",
    "a:integer b:integer / -20|-5 0|0 -3|7" },
  { "padded", "a,b\n\" 1,234.50 \",\" 8 \"\n", "a:decimal b:text / 1234.50| 8 " },
  { "percent", "a;b\n5,5 %;x\n+10%;y\n0;z\n", "a:decimal b:text / 5.5|x 10|y 0|z" },
  { "percent-among-fractions", "a\n5%\n0.5\n", "a:text / 5% 0.5" },
  { "two-currencies", "a\n$5\n€6\n", "a:text / $5 €6" },
  { "not-amounts", "a,b,c,d,e\nEUR12,5$5,$,5 kg,$$5\n",
    "a:text b:text c:text d:text e:text / EUR12|5$5|$|5 kg|$$5" },
  { "total", "name;price;day\nÖl;1234,50;31.01.2025\nTea;-0,75;01.02.2025\n;;\nSumme:;1233,75;\n",
    CLEAN },
  { "total-under-dates", "day,n\n2025-01-31,0.33\n2025-02-01,0.33\nTOTAL,0.67\n",
    "day:date n:decimal / 2025-01-31|0.33 2025-02-01|0.33" },
  { "total-is-a-name", "a,n\nBP,1\nEni,2\nTotal,4\n", "a:text n:integer / BP|1 Eni|2 Total|4" },
  { "sum-by-chance", "a,n\nx,1\ny,2\nz,3\n", "a:text n:integer / x|1 y|2 z|3" },
  { "exact-total",
    "a,n\nx,1\ny,2\nTotal,3\n",
    "a:text n:integer / x|1 y|2 Total|3",
    { .exact = TRUE } },
  { "title-over-one-column", "Prices\nAs of May\n\nprice\n1,5\n2\n", "price:decimal / 1.5 2" },
  { "gap-in-one-column", "price\n1\n\nn/a\n2\n", "price:text / 1 n/a 2" },
  { "not-negatives", "a,b,c\n(12),-,()\n", "a:text b:text c:text / (12)|-|()" },
  { "month-names", "name,price,day\nÖl,1234.50,31 Jan 2025\nTea,-0.75,\"Feb 1, 2025\"\n", CLEAN },
  { "spaces", "name , price , day\n Öl , 1234.50 , 2025-01-31\nTea, -0.75, 2025-02-01 \n", CLEAN },
  { "blank-rows", "\nname,price,day\n\nÖl,1234.50,2025-01-31\n,,\nTea,-0.75,2025-02-01\n\n,,\n",
    CLEAN },
  { "title", "Prices, 2025\n\nname,price,day\nÖl,1234.50,2025-01-31\nTea,-0.75,2025-02-01\n",
    CLEAN },
  { "padded-title", "Prices;;\nname;price;day\nÖl;1234,50;2025-01-31\nTea;-0,75;2025-02-01\n",
    CLEAN },
  { "preamble",
    "Account,12,\nAs of,2025-03-01,\n,,\nname,price,day\nÖl,1234.50,2025-01-31\n"
    "Tea,-0.75,2025-02-01\n",
    CLEAN },
  { "title-as-wide-as-the-table", "Sales, Q1\n\na,b\nx,1\n", "a:text b:integer / x|1" },
  { "title-above-years", "Sales,,\na,2024,2025\nx,1,2\n",
    "a:text 2024:integer 2025:integer / x|1|2" },
  { "words-after-a-gap", "a,b\nx,1\n\ny,-\nz,2\n", "a:text b:text / x|1 y|- z|2" },
  { "double-spaced", "a,b\n\ny,-\n\nz,2\n", "a:text b:text / y|- z|2" },
  { "bars", "name|price|day\nÖl|1,234.50|2025-01-31\nTea|-0.75|2025-02-01\n", CLEAN },
  { "one-column-of-bars", "tags\na|b\nc|d\n", "tags:text / a|b c|d" },
  { "empty-last-columns", "name,price,day,,\nÖl,1234.50,2025-01-31,,\nTea,-0.75,2025-02-01,,\n",
    CLEAN },
  { "windows-1252",
    "name,price,day\n\xd6l,1234.50,2025-01-31\nTea,-0.75,2025-02-01\n",
    CLEAN,
    { .encoding = "WINDOWS-1252" } },
  { "wrong-encoding", "name\nTea\n\xd6l\n",
    "!Line 3: The bytes here are not text in the encoding" },
  { "cut-character", "a\nb\n\xe2\x82", "!Line 3: The bytes here are not text" },
  { "unknown-encoding", "a\n1\n", "!There is no encoding “klingon”", { .encoding = "klingon" } },

  { "headers", "a,,A,a_2,\"b\nc\"\n1,2,3,4,5\n",
    "a:integer column_2:integer A_3:integer a_2:integer b c:integer / 1|2|3|4|5" },
  { "no-header",
    "1,x\n2,y\n",
    "column_1:integer column_2:text / 1|x 2|y",
    { .header_line = DBA_CSV_NO_HEADER } },
  { "only-header", "a,b\n", "a:text b:text / " },
  { "null-and-empty", "a,b,c\n1,,\"\"\n", "a:integer b:text c:text / 1|NULL|" },
  { "only-null-and-empty", "a,b\n,\"\"\n", "a:text b:text / NULL|" },
  { "all-quoted", "\"a\",\"b\"\n\"1\",\"\"\n\"2\",\"3\"\n", "a:integer b:integer / 1|NULL 2|3" },
  { "codes", "zip,phone,part\n0042,+4930123,12E3\n1000,+4930124,12E4\n",
    "zip:text phone:text part:text / 0042|+4930123|12E3 1000|+4930124|12E4" },
  { "digits", "a,b\n9007199254740993,92233720368547758070\n",
    "a:integer b:decimal / 9007199254740993|92233720368547758070" },
  { "inch-mark", "a,b\n5\" nail,1\n", "a:text b:integer / 5\" nail|1" },
  { "one-column-of-commas", "a\n1,5\n2,25\n", "a:decimal / 1.5 2.25" },
  { "times", "a,b,c\n2025-01-31T14:05,1/31/2025 2:05 PM,2025-01-31 14:05:09.25Z\n",
    "a:timestamp b:timestamp c:timestamptz / "
    "2025-01-31 14:05:00|2025-01-31 14:05:00|2025-01-31 14:05:09.25+00:00" },
  { "utc", "a\n2025-01-31 14:05:09 UTC\n", "a:timestamptz / 2025-01-31 14:05:09+00:00" },
  { "booleans", "a,sex\nTRUE,f\nfalse,f\n", "a:boolean sex:text / 1|f 0|f" },
  { "formula", "a,b\n'=1+1,'x\n", "a:text b:text / =1+1|'x" },
  { "formula-with-its-own-apostrophe", "a\n''=1\n", "a:text / '=1" },
  { "exact", "a,b\n'=1+1,1\n,\n", "a:text b:integer / '=1+1|1 NULL|NULL", { .exact = TRUE } },

  { "open-dates", "a\n01/02/2025\n",
    "!01/02/2025 on line 2 could have the day or the month first" },
  { "answered-dates",
    "a\n01/02/2025\n",
    "a:date / 2025-01-02",
    { .date_order = DBA_DATES_MONTH_FIRST } },
  { "points", "a\n01.02.2025\n", "a:date / 2025-02-01" },
  { "points-month-first", "a\n01.02.2025\n01.22.2025\n", "a:date / 2025-01-02 2025-01-22" },
  { "points-answered",
    "a\n01.02.2025\n",
    "a:date / 2025-01-02",
    { .date_order = DBA_DATES_MONTH_FIRST } },
  { "open-mark", "a;b\n1.234;x\n",
    "!1.234 on line 2 could have a decimal point or a decimal comma" },
  { "answered-mark", "a;b\n1.234;x\n", "a:integer b:text / 1234|x", { .decimal_mark = ',' } },
  { "mark-from-another-column", "a;b\n1.234;0,5\n", "a:integer b:decimal / 1234|0.5" },

  { "empty", "", "!The file is empty" },
  { "long-row", "a,b\n\"x\ny\",2\n3,4\n5,6,7\n", "!Line 5: The row has 3 values, where 2 are" },
  { "short-row", "a,b\n1,2\n3,4\n5\n", "!Line 4: The row has 1 value, where 2 are" },
  { "open-quote", "a,b\n1,2\n3,\"x\n4,y\n", "!Line 3: A quote is opened and never closed" },
  { "stray-quote", "a,b\n1,2\n3,\"x\"y\"\n", "!Line 3: A quoted value is not closed" },
};

static char *
describe (DbaCsv *csv, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (DbaResult) rows = NULL;
  g_autofree char *shown = NULL;

  for (guint i = 0; i < csv->n_columns; i++)
    {
      const DbaCsvColumn *column = &csv->columns[i];

      if (dba_csv_column_needs_answer (column, column->type))
        return dba_csv_column_dup_question (column);
      g_string_append_printf (text, "%s:%s ", column->name, dba_value_type_get_name (column->type));
    }
  if ((rows = dba_csv_fetch_head (csv, NULL, 10, NULL, error)) == NULL)
    return NULL;

  shown = dba_test_show_rows (rows);
  return g_strconcat (text->str, "/ ", shown, NULL);
}

static char *
read_file (const char *bytes, const DbaCsvOptions *options)
{
  g_autofree char *path = dba_test_build_scratch_path ("file.csv");
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaCsv) csv = NULL;
  char *outcome = NULL;

  g_assert_true (g_file_set_contents (path, bytes, -1, NULL));
  csv = dba_csv_new (path, options, NULL, &error);
  if (csv != NULL && dba_csv_survey (csv, NULL, NULL, &error))
    outcome = describe (csv, &error);

  return outcome ?: g_strdup (error->message);
}

static void
test_case (gconstpointer data)
{
  const struct Case *c = data;
  g_autofree char *outcome = read_file (c->file, &c->options);

  if (*c->outcome == '!')
    dba_test_assert_holds (outcome, c->outcome + 1);
  else
    g_assert_cmpstr (outcome, ==, c->outcome);
}

/* Values and characters straddle the chunks in which a file is read. */
static void
test_chunks (void)
{
  g_autofree char *path = dba_test_build_scratch_path ("file.csv");
  g_autoptr (GString) file = g_string_new ("n,text\r\n");
  g_autoptr (GString) value = g_string_new (NULL);
  g_autoptr (DbaCsv) csv = NULL;
  g_autoptr (DbaCsvReader) reader = NULL;

  for (guint i = 0; i < 600; i++)
    g_string_append_printf (file, "%u,\"%s\"\r\n", i, g_string_append (value, "€,\n")->str);
  g_assert_true (g_file_set_contents (path, file->str, -1, NULL));

  csv = dba_csv_new (path, &(DbaCsvOptions){ 0 }, NULL, NULL);
  reader = dba_csv_reader_new (csv, NULL, NULL, NULL, NULL);
  for (gsize i = 1; i <= 600; i++)
    {
      const DbaCell *row = dba_csv_reader_next (reader, NULL);

      g_assert_cmpmem (row[1].text, row[1].length, value->str, i * strlen ("€,\n"));
    }
  g_assert_null (dba_csv_reader_next (reader, NULL));
  g_assert_cmpuint (dba_csv_find_line (csv, 600, NULL), ==, 1 + 600 * 601 / 2);
}

/* The outcome is all of the notes. */
static const struct Case noted[] = {
  { "clean", "a,b,c\nx,1.5,31.01.2025\n", "" },
  { "header-like-a-row", "Ann,3.5\nBob,4.5\n",
    "Line 1 is read as the header and not as a row, though “3.5” looks like a value." },
  { "told-header", "Ann,3.5\nBob,4.5\n", "", { .header_line = 1 } },
  { "title-over-words", "Guests\n\nname\nAnn\n",
    "Line 1 is read as the header, though it may be a title. 1 blank row is left out." },
  { "day-first", "a\n01.02.2025\n", "In “a”, 01.02.2025 is read with the day first." },
  { "proven-order", "a\n01.02.2025\n13.02.2025\n", "" },
  { "short-year", "a\n01.02.25\n",
    "“a” reads as text, as 01.02.25 does not say which is the year. Save the dates with years of "
    "four digits." },
  { "units", "a,b\n£5,5%\n",
    "“a” is read as amounts in £. “b” is in percent, so 5% is read as 5." },
  { "day-numbers", "OrderDate,update,candidate,due date\n45123,45123,45123,7\n",
    "“OrderDate” is read as numbers. If they are a spreadsheet’s dates, format them as dates there "
    "and save it again." },
  { "two-currencies", "a\n$5\n€6\n", "“a” reads as text because of “€6” on line 3." },
  { "total", "a,n\nx,1\ny,2\nTotal,3\n",
    "Line 4 is the total of the rows above it, and is left out." },
  { "false-total", "a,n\nx,1\ny,2\nTotal,4\n",
    "Line 4 looks like a total, but is read as a row like the others." },
};

static void
test_notes (gconstpointer data)
{
  const struct Case *c = data;
  g_autofree char *path = dba_test_build_scratch_path ("file.csv");
  g_autoptr (DbaCsv) csv = NULL;
  g_auto (GStrv) notes = NULL;
  g_autofree char *all = NULL;

  g_assert_true (g_file_set_contents (path, c->file, -1, NULL));
  csv = dba_csv_new (path, &c->options, NULL, NULL);
  notes = dba_csv_dup_notes (csv);
  all = g_strjoinv (" ", notes);
  g_assert_cmpstr (all, ==, c->outcome);
}

static void
test_too_wide (void)
{
  g_autofree char *commas = g_strnfill (200000, ',');
  g_autofree char *file = g_strconcat ("a,b\n1,2\n3,4\n", commas, NULL);
  g_autofree char *outcome = read_file (file, &(DbaCsvOptions){ 0 });

  g_assert_cmpstr (outcome, ==, "Line 4: A row can have at most 2000 columns.");
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/csv/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (noted); i++)
    {
      g_autofree char *path = g_strconcat ("/csv/notes/", noted[i].name, NULL);

      g_test_add_data_func (path, &noted[i], test_notes);
    }
  g_test_add_func ("/csv/chunks", test_chunks);
  g_test_add_func ("/csv/too-wide", test_too_wide);

  return g_test_run ();
}
