#include "sql/dba-preview.h"

static void
set_queries (DbaPreview *self, const char *counted, const char *sampled)
{
  self->count_sql = g_strdup_printf ("SELECT count(*) FROM (%s) AS affected", counted);
  self->sample_sql = g_strdup (sampled);
}

static guint
skip_modifiers (DbaPreview *self, const DbaTokens *tokens, guint at)
{
  for (;; at++)
    {
      gboolean after_or = dba_tokens_are (tokens, at - 1, "OR");

      if (!after_or && !dba_tokens_are (tokens, at, "OR LOW_PRIORITY HIGH_PRIORITY QUICK IGNORE"))
        return at;
      if (dba_tokens_are (tokens, at, "IGNORE REPLACE"))
        self->exact = FALSE;
      if (dba_tokens_are (tokens, at, "REPLACE"))
        self->replaces = TRUE;
    }
}

/* Where ON CONFLICT, ON DUPLICATE KEY or RETURNING starts. */
static guint
find_insert_end (DbaPreview *self, const DbaTokens *tokens, guint at)
{
  guint end = dba_tokens_find (tokens, at, tokens->length, "RETURNING");

  for (; (at = dba_tokens_find (tokens, at, end, "ON")) < end; at++)
    if (dba_tokens_are (tokens, at + 1, "CONFLICT DUPLICATE"))
      {
        self->exact = FALSE;
        self->replaces = self->replaces || dba_tokens_find (tokens, at, end, "UPDATE") < end;
        return at;
      }

  return end;
}

static guint
find_insert_source (const DbaTokens *tokens, guint at, guint end)
{
  /* The table's own name is passed over: it may be called value. */
  for (at += 1 + dba_tokens_are (tokens, at, "INTO"); at < end; at = dba_tokens_skip (tokens, at))
    if (dba_tokens_are (tokens, at, "SELECT WITH VALUES TABLE DEFAULT SET")
        || (dba_tokens_are (tokens, at, "VALUE") && !dba_tokens_are (tokens, at - 1, "SYSTEM USER"))
        || (dba_tokens_are (tokens, at, "(") && dba_tokens_are (tokens, at + 1, "SELECT WITH (")))
      return at;

  return end;
}

static void
preview_insert (DbaPreview *self, const DbaTokens *tokens, const char *with, guint at)
{
  guint end = find_insert_end (self, tokens, at);
  guint source = find_insert_source (tokens, at, end);
  g_autofree char *query = dba_tokens_dup_text (tokens, source, end);
  g_autofree char *select = NULL;

  if (dba_tokens_are (tokens, source, "DEFAULT SET"))
    self->n_rows = 1;
  else if (dba_tokens_are (tokens, source, "VALUES VALUE")
           && dba_tokens_find (tokens, source, end, "UNION EXCEPT INTERSECT LIMIT FETCH") == end)
    {
      self->n_rows = 0;
      for (at = source; at < end; at = dba_tokens_find (tokens, at + 1, end, ","))
        self->n_rows++;
    }
  else
    {
      select = *with != '\0' ? g_strdup_printf ("%s SELECT * FROM (%s) AS inserted", with, query)
                             : g_steal_pointer (&query);
      set_queries (self, select, select);
    }
}

/* [@from, @to) are the target's tokens, and the tables joined to it start at @joined. */
static void
preview_change (DbaPreview *self, const DbaTokens *tokens, const char *with, guint from, guint to,
                guint joined)
{
  guint end = tokens->length;
  guint returning = dba_tokens_find (tokens, to, end, "RETURNING");
  guint order = dba_tokens_find (tokens, to, end, "ORDER LIMIT");
  guint where = dba_tokens_find (tokens, to, MIN (returning, order), "WHERE");
  g_autofree char *target = dba_tokens_dup_text (tokens, from, MIN (to, where));
  g_autofree char *others = dba_tokens_dup_text (tokens, joined + 1, where);
  g_autofree char *condition = dba_tokens_dup_text (tokens, where, MIN (returning, order));
  g_autofree char *limit = dba_tokens_dup_text (tokens, order, returning > order ? returning : end);
  g_autofree char *rest = NULL;
  g_autofree char *counted = NULL;
  g_autofree char *sampled = NULL;

  /* In a join, a row of the target may be met several times. */
  if (dba_tokens_find (tokens, from, to, ", JOIN STRAIGHT_JOIN (") < to)
    self->exact = FALSE;
  self->lacks_where = *condition == '\0';

  if (*others != '\0')
    rest = g_strdup_printf ("%s WHERE EXISTS (SELECT 1 FROM %s %s) %s", target, others, condition,
                            limit);
  else
    rest = g_strdup_printf ("%s %s %s", target, condition, limit);

  counted = g_strdup_printf ("%s SELECT 1 AS one FROM %s", with, rest);
  sampled = g_strdup_printf ("%s SELECT * FROM %s", with, rest);
  set_queries (self, g_strstrip (counted), g_strstrip (sampled));
}

DbaPreview *
dba_preview_new (const DbaTokens *tokens)
{
  DbaPreview *self = g_new0 (DbaPreview, 1);
  guint verb = dba_tokens_find_verb (tokens, 0);
  guint end = tokens->length;
  g_autofree char *with = dba_tokens_dup_text (tokens, 0, verb);
  guint at = 0;
  guint to = 0;

  self->exact = TRUE;
  self->n_rows = -1;
  at = skip_modifiers (self, tokens, verb + 1);

  if (dba_tokens_are (tokens, verb, "INSERT"))
    preview_insert (self, tokens, with, at);
  else if (dba_tokens_are (tokens, verb, "UPDATE"))
    {
      self->kind = DBA_WRITE_UPDATE;
      to = dba_tokens_find (tokens, at, end, "SET");
      preview_change (self, tokens, with, at, to, dba_tokens_find (tokens, to, end, "FROM"));
    }
  else
    {
      self->kind = DBA_WRITE_DELETE;
      at = dba_tokens_find (tokens, at, end, "FROM") + 1;
      to = dba_tokens_find (tokens, at, end, "USING WHERE RETURNING ORDER LIMIT");

      /* MySQL repeats the target after USING, and may join it. */
      if (dba_tokens_are (tokens, to, "USING") && !dba_tokens_are (tokens, to + 1, "(")
          && tokens->dialect->delimiter_command)
        {
          at = to + 1;
          to = dba_tokens_find (tokens, at, end, "WHERE");
        }
      if (dba_tokens_find (tokens, at, to, "JOIN") < to)
        to = dba_tokens_find (tokens, at, end, "WHERE RETURNING ORDER LIMIT");
      preview_change (self, tokens, with, at, to, dba_tokens_are (tokens, to, "USING") ? to : end);
    }

  return self;
}

void
dba_preview_free (DbaPreview *self)
{
  g_free (self->count_sql);
  g_free (self->sample_sql);
  g_free (self);
}
