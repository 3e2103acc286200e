#include "agent/dba-response.h"

#include "agent/dba-review.h"
#include "agent/dba-transcript.h"
#include "base/dba-json.h"
#include "base/dba-markdown.h"
#include "table/dba-row-writer.h"

#include <glib/gi18n.h>

#define MAX_SUMMARY_COLUMNS 12

static GStrv
list_warnings (const DbaResponse *self, const DbaStep *answer)
{
  g_autoptr (GStrvBuilder) warnings = g_strv_builder_new ();
  g_auto (GStrv) checks = dba_review_dup_messages (answer->review);
  const DbaToolResult *result = self->result;

  if (answer->message->cut_short)
    g_strv_builder_add (warnings, _ ("The answer ran into the model’s output limit."));

  /* fetch_row stops at one row, whatever the data limit. */
  if (result != NULL && dba_result_get_state (result->rows) == DBA_RESULT_TRUNCATED
      && !dba_json_get_boolean (result->data, "found", FALSE))
    g_strv_builder_add (warnings, _ ("There are more rows than the data limit lets through."));
  if (result != NULL && result->masked_columns != NULL && result->masked_columns[0] != NULL)
    {
      g_autofree char *names = g_strjoinv (", ", result->masked_columns);
      g_autofree char *warning = g_strdup_printf (_ ("Masked from the model: %s"), names);

      g_strv_builder_add (warnings, warning);
    }

  g_strv_builder_addv (warnings, (const char **) checks);
  if (self->parts->warnings != NULL)
    g_strv_builder_addv (warnings, (const char **) self->parts->warnings);

  return g_strv_builder_end (warnings);
}

static gboolean
has_any (const DbaResponse *self, DbaComponents wanted)
{
  for (const DbaComponentSet *set = dba_components_get_all (); set->id != NULL; set++)
    if (set->components & wanted)
      {
        g_autofree char *text = dba_parts_dup_text (self->parts, set->components);

        if (text != NULL || (set->components & DBA_COMPONENTS_ROWS && self->result != NULL))
          return TRUE;
      }

  return FALSE;
}

gboolean
dba_response_init (DbaResponse *self, GPtrArray *steps)
{
  static const DbaParts no_parts;
  const DbaStep *last = steps->len > 0 ? steps->pdata[steps->len - 1] : NULL;
  const DbaRoute *route = NULL;

  if (last == NULL || last->kind != DBA_STEP_REPLY || last->message->tool_calls->len > 0)
    return FALSE;

  *self = (DbaResponse){ steps, dba_transcript_find_turn (steps), .text = last->message->text };
  route = self->route = ((DbaStep *) steps->pdata[self->first])->route;
  self->parts = last->parts ?: &no_parts;
  self->given = route ? dba_route_get_given (route) : DBA_COMPONENT_SQL | DBA_COMPONENT_DATA;
  self->unfolded = route ? dba_route_get_unfolded (route) : DBA_COMPONENT_DATA;

  for (guint i = self->first; i < steps->len; i++)
    {
      const DbaToolResult *result = ((DbaStep *) steps->pdata[i])->result;

      if (result != NULL && result->rows != NULL && result->error_code == NULL)
        self->result = result;
      if (result != NULL
          && dba_json_get_array (dba_json_get_object (result->data, "tab"), "sections") != NULL)
        self->report = dba_json_get_string (result->data, "markdown");
    }

  self->query = self->result != NULL && self->given & DBA_COMPONENTS_ROWS ? self->result->sql
                                                                          : self->parts->sql;
  self->shows_text = route == NULL || route->format == NULL || route->format->shows_text
                     || !has_any (self, self->unfolded);
  self->warnings = list_warnings (self, last);

  return TRUE;
}

void
dba_response_clear (DbaResponse *self)
{
  g_clear_pointer (&self->warnings, g_strfreev);
}

static char *
make_block (const char *language, const char *text)
{
  GString *block = g_string_new (NULL);

  dba_markdown_append_block (block, language, text);
  return g_strchomp (g_string_free (block, FALSE));
}

char *
dba_response_dup_component (const DbaResponse *self, DbaComponents component)
{
  g_autofree char *program = NULL;

  if (component == DBA_COMPONENT_SQL)
    return self->query != NULL ? make_block ("sql", self->query) : NULL;
  if (!(component & DBA_COMPONENTS_ROWS) || self->result == NULL)
    return dba_parts_dup_markdown (self->parts, component);
  if (component == DBA_COMPONENT_DATA)
    return g_strchomp (
        dba_result_to_string (self->result->rows, dba_format_find ("markdown"), NULL));

  program = dba_result_to_string (self->result->rows, dba_format_find ("python"), NULL);
  return make_block ("python", program);
}

/* A query and its rows need no introduction, nor does what stands alone. */
gboolean
dba_response_needs_heading (const DbaResponse *self, DbaComponents component)
{
  return !(component & (DBA_COMPONENT_SQL | DBA_COMPONENTS_ROWS))
         && (self->shows_text || has_any (self, self->unfolded & ~component));
}

char *
dba_response_to_markdown (const DbaResponse *self)
{
  GString *out = g_string_new (NULL);

  if (self->shows_text)
    g_string_append_printf (out, "%s\n", self->text);

  for (const DbaComponentSet *set = dba_components_get_all (); set->id != NULL; set++)
    {
      g_autofree char *text = self->unfolded & set->components
                                  ? dba_response_dup_component (self, set->components)
                                  : NULL;

      if (text == NULL)
        continue;

      g_string_append (out, out->len > 0 ? "\n" : "");
      if (dba_response_needs_heading (self, set->components))
        g_string_append_printf (out, "## %s\n\n", _ (set->title));
      g_string_append_printf (out, "%s\n", text);
    }
  if (self->report != NULL)
    g_string_append_printf (out, "\n%s", self->report);

  return g_string_free (out, FALSE);
}

char *
dba_response_dup_data_summary (const DbaResponse *self)
{
  DbaResult *rows = self->result != NULL ? self->result->rows : NULL;
  g_autoptr (GString) summary = g_string_new (NULL);
  gulong n_rows = rows != NULL ? dba_result_get_n_rows (rows) : 0;
  guint n_columns = rows != NULL ? dba_result_get_n_columns (rows) : 0;

  if (rows == NULL)
    return NULL;

  g_string_printf (summary,
                   dba_result_get_state (rows) == DBA_RESULT_COMPLETE
                       ? ngettext ("%'lu row", "%'lu rows", n_rows)
                       : ngettext ("The first %'lu row", "The first %'lu rows", n_rows),
                   n_rows);
  g_string_append_printf (summary, ngettext (" of %u column", " of %u columns", n_columns),
                          n_columns);
  for (guint i = 0; i < MIN (n_columns, MAX_SUMMARY_COLUMNS); i++)
    g_string_append_printf (summary, "%s%s", i > 0 ? ", " : ": ",
                            dba_result_get_columns (rows)[i].name);
  g_string_append (summary, n_columns > MAX_SUMMARY_COLUMNS ? "…" : "");

  return g_utf8_make_valid (summary->str, -1);
}
