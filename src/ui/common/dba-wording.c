#include "ui/common/dba-wording.h"

#include <glib/gi18n.h>

char *
dba_wording_duration (gint64 elapsed_us)
{
  int seconds = elapsed_us / G_USEC_PER_SEC;

  if (elapsed_us < 1000)
    return g_strdup (_ ("<1 ms"));
  if (seconds == 0)
    return g_strdup_printf (_ ("%d ms"), (int) (elapsed_us / 1000));
  if (seconds < 60)
    return g_strdup_printf (_ ("%.1f s"), (double) elapsed_us / G_USEC_PER_SEC);

  return g_strdup_printf (_ ("%d min %d s"), seconds / 60, seconds % 60);
}

char *
dba_wording_row_count (gulong n_rows)
{
  return g_strdup_printf (ngettext ("%'lu row", "%'lu rows", n_rows), n_rows);
}

char *
dba_wording_rows (DbaResult *result)
{
  gulong n_rows = dba_result_get_n_rows (result);

  if (dba_result_get_state (result) != DBA_RESULT_COMPLETE)
    return g_strdup_printf (ngettext ("First %'lu row", "First %'lu rows", n_rows), n_rows);

  return dba_wording_row_count (n_rows);
}

static char *
format_tokens (const DbaUsage *usage)
{
  gint64 n_tokens = usage->input_tokens + usage->output_tokens;

  if (usage->input_tokens < 0 || usage->output_tokens < 0)
    return g_strdup (_ ("Tokens unknown"));
  if (n_tokens < 1000)
    return g_strdup_printf (ngettext ("%d token", "%d tokens", n_tokens), (int) n_tokens);
  if (n_tokens < 999950)
    return g_strdup_printf (_ ("%.1fk tokens"), n_tokens / 1e3);

  return g_strdup_printf (_ ("%.1fM tokens"), n_tokens / 1e6);
}

char *
dba_wording_usage (const DbaUsage *usage)
{
  g_autofree char *tokens = format_tokens (usage);

  if (usage->cost < 0)
    return g_strdup_printf (_ ("%s · cost unknown"), tokens);
  if (usage->cost > 0 && usage->cost < 0.01)
    return g_strdup_printf (_ ("%s · <$0.01"), tokens);

  return g_strdup_printf (_ ("%s · $%.2f"), tokens, usage->cost);
}

static int
get_day_number (GDateTime *moment)
{
  return (g_date_time_to_unix (moment) + g_date_time_get_utc_offset (moment) / G_USEC_PER_SEC)
         / (24 * 60 * 60);
}

char *
dba_wording_time (gint64 time, GDateTime *now)
{
  g_autoptr (GDateTime) utc = g_date_time_new_from_unix_utc (time / G_USEC_PER_SEC);
  g_autoptr (GDateTime) then = g_date_time_to_timezone (utc, g_date_time_get_timezone (now));
  int n_days = get_day_number (now) - get_day_number (then);

  if (n_days == 0)
    return g_date_time_format (then, _ ("%H:%M"));
  if (n_days == 1)
    return g_strdup (_ ("Yesterday"));
  if (n_days > 1 && n_days < 7)
    return g_date_time_format (then, "%A");
  if (g_date_time_get_year (then) == g_date_time_get_year (now))
    return g_date_time_format (then, _ ("%-d %b"));

  return g_date_time_format (then, _ ("%-d %b %Y"));
}
