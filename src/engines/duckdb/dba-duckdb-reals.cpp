/* C has no way to the shortest digits but trying one length after another, which takes ten times
 * as long. */

#include "engines/duckdb/dba-duckdb-reals.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>

void
dba_duckdb_append_real (GString *out, double value, gboolean is_single)
{
  char text[40];
  const double size = std::fabs (value);
  const bool is_fixed = size == 0 || (size >= 1e-4 && size < 1e16);
  const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  const double number = std::isnan (value) ? size : value;
  char *end = is_single ? std::to_chars (text, std::end (text), (float) number, format).ptr
                        : std::to_chars (text, std::end (text), number, format).ptr;

  g_string_append_len (out, text, end - text);
  if (is_fixed && std::find (text, end, '.') == end)
    g_string_append (out, ".0");
}
