#include "agent/dba-review.h"

#include "base/dba-json.h"

static const char *const support_names[] = {
  [DBA_SUPPORT_NONE] = "none",
  [DBA_SUPPORT_CELL] = "cell",
  [DBA_SUPPORT_ROW_COUNT] = "row_count",
  [DBA_SUPPORT_TOTAL] = "total",
  NULL,
};

static const char *const warning_names[] = {
  [DBA_WARNING_MULTIPLIED_SUM] = "multiplied_sum",
  [DBA_WARNING_CUT_OFF] = "cut_off",
  [DBA_WARNING_NO_QUERY] = "no_query",
  [DBA_WARNING_UNMEASURED] = "unmeasured",
  [DBA_WARNING_UNSUPPORTED] = "unsupported",
  NULL,
};

static void
clear_warning (gpointer data)
{
  g_free (((DbaWarning *) data)->message);
}

DbaReview *
dba_review_new_empty (void)
{
  DbaReview *self = g_new0 (DbaReview, 1);

  self->figures = g_array_new (FALSE, FALSE, sizeof (DbaFigure));
  self->warnings = g_array_new (FALSE, FALSE, sizeof (DbaWarning));
  g_array_set_clear_func (self->warnings, clear_warning);

  return self;
}

void
dba_review_free (DbaReview *self)
{
  g_array_unref (self->figures);
  g_array_unref (self->warnings);
  g_free (self);
}

void
dba_review_add_warning (DbaReview *self, DbaWarningKind kind, char *message)
{
  DbaWarning warning = { kind, message };

  g_array_append_val (self->warnings, warning);
}

GStrv
dba_review_dup_messages (const DbaReview *self)
{
  g_autoptr (GStrvBuilder) messages = g_strv_builder_new ();

  for (guint i = 0; self != NULL && i < self->warnings->len; i++)
    g_strv_builder_add (messages, g_array_index (self->warnings, DbaWarning, i).message);

  return g_strv_builder_end (messages);
}

const char *
dba_warning_kind_get_name (DbaWarningKind kind)
{
  return warning_names[kind];
}

JsonObject *
dba_review_to_json (const DbaReview *self)
{
  JsonObject *object = json_object_new ();
  JsonArray *figures = dba_json_add_array (object, "figures");
  JsonArray *warnings = dba_json_add_array (object, "warnings");

  for (guint i = 0; i < self->figures->len; i++)
    {
      const DbaFigure *figure = &g_array_index (self->figures, DbaFigure, i);
      JsonObject *stored = dba_json_array_add_object (figures);

      json_object_set_int_member (stored, "start", figure->start);
      json_object_set_int_member (stored, "end", figure->end);
      dba_json_set_string (stored, "support", support_names[figure->support]);
      json_object_set_int_member (stored, "step", figure->step);
      json_object_set_int_member (stored, "row", figure->row);
      json_object_set_int_member (stored, "column", figure->column);
    }

  for (guint i = 0; i < self->warnings->len; i++)
    {
      const DbaWarning *warning = &g_array_index (self->warnings, DbaWarning, i);
      JsonObject *stored = dba_json_array_add_object (warnings);

      dba_json_set_string (stored, "kind", warning_names[warning->kind]);
      dba_json_set_string (stored, "message", warning->message);
    }

  return object;
}

/* The index of the member's value among @names, or -1. */
static int
find_name (JsonObject *object, const char *member, const char *const *names)
{
  for (int i = 0; names[i] != NULL; i++)
    if (g_strcmp0 (names[i], dba_json_get_string (object, member)) == 0)
      return i;

  return -1;
}

DbaReview *
dba_review_from_json (JsonObject *object)
{
  JsonArray *figures = dba_json_get_array (object, "figures");
  JsonArray *warnings = dba_json_get_array (object, "warnings");
  DbaReview *self = NULL;

  if (object == NULL)
    return NULL;

  self = dba_review_new_empty ();
  for (guint i = 0; i < dba_json_array_get_length (figures); i++)
    {
      JsonObject *stored = dba_json_array_get_object (figures, i);
      int support = find_name (stored, "support", support_names);
      DbaFigure figure = {
        .start = dba_json_get_int (stored, "start", 0),
        .end = dba_json_get_int (stored, "end", 0),
        .support = support,
        .step = dba_json_get_int (stored, "step", 0),
        .row = dba_json_get_int (stored, "row", 0),
        .column = dba_json_get_int (stored, "column", 0),
      };

      if (support >= 0)
        g_array_append_val (self->figures, figure);
    }

  for (guint i = 0; i < dba_json_array_get_length (warnings); i++)
    {
      JsonObject *stored = dba_json_array_get_object (warnings, i);
      const char *message = dba_json_get_string (stored, "message");
      int kind = find_name (stored, "kind", warning_names);

      if (kind >= 0 && message != NULL)
        dba_review_add_warning (self, kind, g_strdup (message));
    }

  return self;
}
