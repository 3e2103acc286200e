/* Each row is reduced to a 64-bit digest. Equal sums of digests are equal rows; to find the unequal
 * ones, the digests are sorted, as many at a time as fit a fixed budget. */

#include "table/dba-difference.h"

#include "table/dba-number.h"

#include <math.h>
#include <string.h>

#define ROWS_PER_PASS 500000
#define MIN_NOISY_DIGITS 14
#define MAX_NOISE 1e-13

typedef struct
{
  const DbaResultPair *pair;
  DbaResult *rows;
  DbaRowReader *reader;
} Side;

/* How much more often the first side has a row than the second. */
typedef struct
{
  guint64 digest;
  gint64 surplus;
} Tally;

static Side
open_side (const DbaResultPair *pair, guint index)
{
  return (Side){ pair, pair->rows[index], dba_row_reader_new (pair->rows[index]) };
}

static void
close_side (Side *self)
{
  dba_row_reader_free (self->reader);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Side, close_side)

/* The finaliser of SplitMix64, in which every bit moves every other. */
static guint64
stir (guint64 state, guint64 value)
{
  state += value + G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  state = (state ^ (state >> 30)) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9);
  state = (state ^ (state >> 27)) * G_GUINT64_CONSTANT (0x94d049bb133111eb);
  return state ^ (state >> 31);
}

static guint64
stir_bytes (guint64 state, const char *bytes, gsize length)
{
  state = stir (state, length);
  for (gsize at = 0; at < length; at += sizeof (guint64))
    {
      guint64 word = 0;

      memcpy (&word, bytes + at, MIN (sizeof word, length - at));
      state = stir (state, word);
    }

  return state;
}

static guint64
stir_number (guint64 state, const DbaNumber *number)
{
  gsize start = 0;
  gsize end = 0;

  dba_number_find_significant (number, &start, &end);
  if (start < end)
    state = stir (stir (state, number->negative), number->exponent + number->n_whole - start);
  for (gsize i = start; i < end; i++)
    state = stir (state, dba_number_get_digit (number, i));

  return stir (state, G_MAXUINT64);
}

/* The last digits of a float's sum depend on the order of its terms. A decimal's do not. */
static gboolean
is_noisy (const DbaNumber *number, const DbaColumn *column)
{
  gsize start = 0;
  gsize end = 0;

  dba_number_find_significant (number, &start, &end);
  return number->n_fraction > 0 && end - start >= MIN_NOISY_DIGITS
         && !strcasestr (column->type, "numeric") && !strcasestr (column->type, "decimal");
}

static guint64
stir_cell (const Side *side, guint64 state, const DbaCell *cell, const DbaColumn *column)
{
  char rounded[G_ASCII_DTOSTR_BUF_SIZE];
  DbaNumber number;
  double value = 0;

  if (cell->kind == DBA_KIND_NULL)
    return stir (state, DBA_KIND_NULL);
  if (cell->kind != DBA_KIND_NUMBER || !dba_number_parse (&number, cell->text, cell->length))
    return stir_bytes (stir (state, cell->kind == DBA_KIND_BINARY ? cell->kind : DBA_KIND_TEXT),
                       cell->text, cell->length);

  if (side->pair->rounds && is_noisy (&number, column) && dba_cell_to_double (cell, &value))
    {
      g_ascii_formatd (rounded, sizeof rounded, "%.12g", value);
      dba_number_parse (&number, rounded, strlen (rounded));
    }

  return stir_number (stir (state, DBA_KIND_NUMBER), &number);
}

static guint64
digest_row (const Side *side, guint64 row, GArray *chosen)
{
  const DbaColumn *columns = dba_result_get_columns (side->rows);
  const DbaCell *cells = dba_row_reader_get (side->reader, row);
  guint n_columns = chosen != NULL ? chosen->len : dba_result_get_n_columns (side->rows);
  guint64 digest = 0;

  for (guint i = 0; i < n_columns; i++)
    {
      guint at = chosen != NULL ? g_array_index (chosen, guint, i) : i;

      digest = stir_cell (side, digest, &cells[at], &columns[at]);
    }

  return digest;
}

static gboolean
is_noisy_cell (const DbaCell *cell, const DbaColumn *column)
{
  DbaNumber number;

  return dba_number_parse (&number, cell->text, cell->length) && is_noisy (&number, column);
}

/* Two floats on either side of a rounding boundary have different digests, however close. */
static gboolean
cells_agree (const Side *one, const DbaCell *a, const Side *other, const DbaCell *b, guint at)
{
  const DbaColumn *column = &dba_result_get_columns (one->rows)[at];
  const DbaColumn *other_column = &dba_result_get_columns (other->rows)[at];
  double x = 0;
  double y = 0;

  return stir_cell (one, 0, a, column) == stir_cell (other, 0, b, other_column)
         || (one->pair->rounds && a->kind == DBA_KIND_NUMBER && b->kind == DBA_KIND_NUMBER
             && (is_noisy_cell (a, column) || is_noisy_cell (b, other_column))
             && dba_cell_to_double (a, &x) && dba_cell_to_double (b, &y)
             && fabs (x - y) <= MAX_NOISE * MIN (fabs (x), fabs (y)));
}

static gboolean
rows_agree (const Side *one, guint64 row, const Side *other, guint64 other_row, GArray *chosen)
{
  const DbaCell *cells = dba_row_reader_get (one->reader, row);
  const DbaCell *other_cells = dba_row_reader_get (other->reader, other_row);
  guint n_columns = chosen != NULL ? chosen->len : dba_result_get_n_columns (one->rows);

  for (guint i = 0; i < n_columns; i++)
    {
      guint at = chosen != NULL ? g_array_index (chosen, guint, i) : i;

      if (!cells_agree (one, &cells[at], other, &other_cells[at], at))
        return FALSE;
    }

  return TRUE;
}

static gboolean
has_row (const Side *side, guint64 row, guint64 to)
{
  return row < to && row < dba_result_get_n_rows (side->rows)
         && !g_cancellable_is_cancelled (side->pair->cancellable);
}

static gboolean
is_as_long (const DbaResultPair *self)
{
  return dba_result_get_n_rows (self->rows[0]) == dba_result_get_n_rows (self->rows[1]);
}

gboolean
dba_result_pair_has_same_rows (const DbaResultPair *self, guint64 from, guint64 to)
{
  g_auto (Side) one = open_side (self, 0);
  g_auto (Side) other = open_side (self, 1);
  guint64 balance = 0;

  for (guint64 row = from; is_as_long (self) && has_row (&one, row, to); row++)
    balance += digest_row (&one, row, NULL) - digest_row (&other, row, NULL);

  return is_as_long (self) && balance == 0 && !g_cancellable_is_cancelled (self->cancellable);
}

gboolean
dba_result_pair_has_same_order (const DbaResultPair *self, GArray *columns)
{
  g_auto (Side) one = open_side (self, 0);
  g_auto (Side) other = open_side (self, 1);

  for (guint64 row = 0; is_as_long (self) && has_row (&one, row, G_MAXUINT64); row++)
    if (!rows_agree (&one, row, &other, row, columns))
      return FALSE;

  return is_as_long (self) && !g_cancellable_is_cancelled (self->cancellable);
}

guint64
dba_result_pair_count_ties (const DbaResultPair *self, GArray *columns, gboolean at_end)
{
  g_auto (Side) side = open_side (self, 0);
  guint64 last = dba_result_get_n_rows (side.rows) - 1;
  guint64 edge = has_row (&side, 0, 1) ? digest_row (&side, at_end ? last : 0, columns) : 0;
  guint64 n = 0;

  while (has_row (&side, n, G_MAXUINT64)
         && digest_row (&side, at_end ? last - n : n, columns) == edge)
    n++;

  return n;
}

static int
compare_tallies (gconstpointer a, gconstpointer b)
{
  const Tally *one = a;
  const Tally *other = b;

  return (one->digest > other->digest) - (one->digest < other->digest);
}

/* Sorts the tallies, adds up those of one digest, and drops those that cancel out. */
static void
settle (GArray *tallies)
{
  Tally *all = NULL;
  guint n = 0;

  g_array_sort (tallies, compare_tallies);
  all = (Tally *) tallies->data;
  for (guint i = 0; i < tallies->len; i++)
    {
      if (n > 0 && all[n - 1].digest == all[i].digest)
        all[n - 1].surplus += all[i].surplus;
      else
        all[n++] = all[i];
      n -= all[n - 1].surplus == 0;
    }

  g_array_set_size (tallies, n);
}

static void
tally_side (const Side *side, guint64 pass, guint64 n_passes, int sign, GArray *tallies)
{
  for (guint64 row = 0; has_row (side, row, G_MAXUINT64); row++)
    {
      Tally tally = { digest_row (side, row, NULL), sign };

      if (tally.digest % n_passes == pass)
        g_array_append_val (tallies, tally);
      /* Repeats of one row all fall into one pass. */
      if (row % ROWS_PER_PASS == ROWS_PER_PASS - 1 && tallies->len > 2 * ROWS_PER_PASS)
        settle (tallies);
    }
}

static gboolean
add_examples (const Side *side, GArray *tallies, int sign, DbaResult *examples, GError **error)
{
  for (guint64 row = 0; has_row (side, row, G_MAXUINT64)
                        && dba_result_get_n_rows (examples) < DBA_DIFFERENCE_EXAMPLES;
       row++)
    {
      Tally wanted = { digest_row (side, row, NULL) };
      guint at = 0;

      if (!g_array_binary_search (tallies, &wanted, compare_tallies, &at)
          || g_array_index (tallies, Tally, at).surplus * sign <= 0)
        continue;

      g_array_index (tallies, Tally, at).surplus -= sign;
      if (!dba_result_append (examples, dba_row_reader_get (side->reader, row), error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
make_pass (const DbaResultPair *self, guint64 pass, guint64 n_passes, DbaDifference *difference,
           GError **error)
{
  g_autoptr (GArray) tallies = g_array_new (FALSE, FALSE, sizeof (Tally));
  g_auto (Side) one = open_side (self, 0);
  g_auto (Side) other = open_side (self, 1);

  tally_side (&one, pass, n_passes, 1, tallies);
  tally_side (&other, pass, n_passes, -1, tallies);
  settle (tallies);
  for (guint i = 0; i < tallies->len; i++)
    {
      gint64 surplus = g_array_index (tallies, Tally, i).surplus;

      difference->n_rows[surplus < 0] += ABS (surplus);
    }

  return (tallies->len == 0
          || (add_examples (&one, tallies, 1, difference->examples[0], error)
              && add_examples (&other, tallies, -1, difference->examples[1], error)))
         && !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

gboolean
dba_result_pair_subtract (const DbaResultPair *self, DbaDifference *difference, GError **error)
{
  guint64 n_rows =
      MAX (dba_result_get_n_rows (self->rows[0]), dba_result_get_n_rows (self->rows[1]));
  guint64 n_passes = n_rows / ROWS_PER_PASS + 1;

  for (guint i = 0; i < 2; i++)
    difference->examples[i] = dba_result_new (dba_result_get_columns (self->rows[i]),
                                              dba_result_get_n_columns (self->rows[i]));
  for (guint64 pass = 0; pass < n_passes; pass++)
    if (!make_pass (self, pass, n_passes, difference, error))
      return FALSE;
  for (guint i = 0; i < 2; i++)
    dba_result_finish (difference->examples[i], DBA_RESULT_COMPLETE, 0);

  return TRUE;
}

gboolean
dba_difference_is_noise (const DbaDifference *self)
{
  DbaResultPair pair = { { self->examples[0], self->examples[1] }, TRUE };
  g_auto (Side) one = open_side (&pair, 0);
  g_auto (Side) other = open_side (&pair, 1);
  gboolean taken[DBA_DIFFERENCE_EXAMPLES] = { 0 };
  guint64 n_rows = self->n_rows[0];

  if (n_rows != self->n_rows[1] || n_rows > DBA_DIFFERENCE_EXAMPLES)
    return FALSE;

  for (guint64 row = 0; row < n_rows; row++)
    {
      guint64 at = 0;

      while (at < n_rows && (taken[at] || !rows_agree (&one, row, &other, at, NULL)))
        at++;
      if (at == n_rows)
        return FALSE;
      taken[at] = TRUE;
    }

  return TRUE;
}

void
dba_difference_clear (DbaDifference *self)
{
  g_clear_object (&self->examples[0]);
  g_clear_object (&self->examples[1]);
}
