#include "engines/influxdb/dba-go-duration.h"

#include <glib.h>
#include <math.h>

static const struct
{
  const char *unit;
  double ms;
} units[] = {
  { "ns", 1e-6 }, { "µs", 1e-3 }, { "us", 1e-3 }, { "ms", 1 },
  { "s", 1e3 },   { "m", 6e4 },   { "h", 36e5 },
};

double
dba_go_duration_to_ms (const char *text)
{
  double total = *text != '\0' ? 0 : NAN;

  while (*text != '\0')
    {
      char *end = NULL;
      double number = g_ascii_strtod (text, &end);
      gsize i = 0;

      while (i < G_N_ELEMENTS (units) && !g_str_has_prefix (end, units[i].unit))
        i++;
      if (end == text || i == G_N_ELEMENTS (units))
        return NAN;

      total += number * units[i].ms;
      text = end + strlen (units[i].unit);
    }

  return total;
}
