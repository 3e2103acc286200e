#include "ui/document/dba-document.h"

#include "base/dba-markdown.h"
#include "knowledge/dba-dictionary.h"
#include "knowledge/dba-insights.h"
#include "ui/document/dba-document-row.h"

#define MAX_INSIGHT_ITEMS 500

static void
topic_clear (gpointer data)
{
  DbaTopic *topic = data;

  g_free (topic->markdown);
  g_free (topic->heading);
  g_free (topic->words);
  g_ptr_array_unref (topic->rows);
}

static void
topic_unref (gpointer topic)
{
  g_atomic_rc_box_release_full (topic, topic_clear);
}

static DbaDocument *
document_new (void)
{
  DbaDocument *self = g_atomic_rc_box_new0 (DbaDocument);

  self->topics = g_ptr_array_new_with_free_func (topic_unref);
  self->rows = G_LIST_MODEL (g_list_store_new (DBA_TYPE_DOCUMENT_ROW));
  return self;
}

DbaDocument *
dba_document_ref (DbaDocument *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  DbaDocument *self = data;

  g_object_unref (self->rows);
  g_ptr_array_unref (self->topics);
  g_clear_pointer (&self->report, dba_report_unref);
}

void
dba_document_unref (DbaDocument *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

/* Without Markdown's escapes, and with an underscore as a space. */
static char *
fold (const char *text, gssize length)
{
  char *folded = g_utf8_casefold (text, length);
  char *to = folded;

  for (const char *from = folded; *from != '\0'; from++)
    if (*from != '\\')
      *to++ = *from == '_' ? ' ' : *from;
  *to = '\0';

  return folded;
}

static DbaTopic *
topic_new (const char *markdown)
{
  DbaTopic *topic = g_atomic_rc_box_new0 (DbaTopic);
  g_autoptr (GPtrArray) blocks = dba_markdown_parse (markdown);

  topic->markdown = g_strdup (markdown);
  topic->heading = fold (markdown, strcspn (markdown, "\n"));
  topic->words = fold (markdown, -1);
  topic->rows = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < blocks->len; i++)
    g_ptr_array_add (topic->rows, dba_document_row_new_block (blocks->pdata[i]));

  return topic;
}

/* Takes @topic. */
static void
add_topic (DbaDocument *self, DbaTopic *topic)
{
  g_ptr_array_add (self->topics, topic);
  g_list_store_splice (G_LIST_STORE (self->rows), g_list_model_get_n_items (self->rows), 0,
                       topic->rows->pdata, topic->rows->len);
}

static void
flush (DbaDocument *self, GString *markdown)
{
  add_topic (self, topic_new (markdown->str));
  g_string_truncate (markdown, 0);
}

static DbaCatalog *
load_catalog (DbaGuard *guard, GCancellable *cancellable, GError **error)
{
  return dba_connection_load_catalog (dba_guard_get_connection (guard), FALSE, cancellable, error);
}

DbaDocument *
dba_document_new_dictionary (DbaGuard *guard, const char *const *names, DbaProgress *progress,
                             GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCatalog) catalog = load_catalog (guard, cancellable, error);
  g_autoptr (GPtrArray) tables = NULL;
  g_autoptr (DbaDictionary) dictionary = NULL;
  g_autoptr (DbaDocument) self = document_new ();
  g_autoptr (GString) markdown = g_string_new (NULL);

  if (catalog == NULL || (tables = dba_dictionary_find_tables (catalog, names, error)) == NULL)
    return NULL;

  dictionary = dba_dictionary_new (guard, catalog, FALSE, cancellable);
  if (tables == catalog->tables)
    {
      dba_dictionary_append_opening (dictionary, markdown);
      flush (self, markdown);
    }

  for (guint i = 0; i < tables->len; i++)
    {
      if (!dba_progress_step (progress, i, tables->len, cancellable, error))
        return NULL;
      dba_dictionary_append_table (dictionary, markdown, tables->pdata[i]);
      flush (self, markdown);
    }

  return g_steal_pointer (&self);
}

DbaDocument *
dba_document_new_insights (DbaGuard *guard, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCatalog) catalog = load_catalog (guard, cancellable, error);
  g_autoptr (DbaLessons) lessons = dba_lessons_load (guard, NULL);
  g_autoptr (DbaSummaries) summaries = NULL;
  g_autoptr (GPtrArray) pieces = NULL;
  DbaDocument *self = NULL;

  if (catalog == NULL)
    return NULL;

  summaries = dba_summaries_load (guard, catalog);
  pieces = dba_insights_write (&(DbaInsights){ guard, summaries, lessons }, MAX_INSIGHT_ITEMS);
  self = document_new ();
  for (guint i = 0; i < pieces->len; i++)
    add_topic (self, topic_new (pieces->pdata[i]));

  return self;
}

DbaDocument *
dba_document_new_report (DbaReport *report)
{
  DbaDocument *self = document_new ();
  g_autoptr (GString) markdown = g_string_new (NULL);

  self->report = dba_report_ref (report);
  dba_report_append_opening (report, markdown);
  flush (self, markdown);

  for (guint i = 0; i < report->sections->len; i++)
    {
      const DbaReportSection *section = report->sections->pdata[i];
      DbaTopic *topic = NULL;

      /* A statement that has given no rows is shown in their place. */
      dba_report_append_words (report, i, g_string_truncate (markdown, 0));
      if (section->sql != NULL && section->reading == NULL)
        dba_markdown_append_block (markdown, "sql", section->sql);

      topic = topic_new (markdown->str);
      if (section->reading != NULL)
        g_ptr_array_add (topic->rows, dba_document_row_new_result (report, i));
      add_topic (self, topic);
    }

  return self;
}

static gboolean
has_all (const char *text, GStrv words)
{
  for (; *words != NULL; words++)
    if (strstr (text, *words) == NULL)
      return FALSE;

  return TRUE;
}

typedef enum
{
  MATCH_NAME,
  MATCH_HEADING,
  MATCH_TEXT,
  MATCH_NONE,
} Match;

static Match
match (const DbaTopic *topic, const char *query, GStrv words)
{
  if (g_str_equal (topic->heading + strspn (topic->heading, "# "), query))
    return MATCH_NAME;
  if (has_all (topic->heading, words))
    return MATCH_HEADING;

  return has_all (topic->words, words) ? MATCH_TEXT : MATCH_NONE;
}

DbaDocument *
dba_document_search (DbaDocument *self, const char *query)
{
  g_autofree char *folded = g_strstrip (fold (query, -1));
  g_auto (GStrv) words = g_strsplit_set (query, " .", -1);
  g_autofree Match *matches = g_new (Match, self->topics->len);
  DbaDocument *found = document_new ();

  /* customer_id stays one phrase. */
  for (char **word = words; *word != NULL; word++)
    {
      g_autofree char *typed = *word;

      *word = fold (typed, -1);
    }

  for (guint i = 0; i < self->topics->len; i++)
    matches[i] = match (self->topics->pdata[i], folded, words);
  for (Match wanted = MATCH_NAME; wanted < MATCH_NONE; wanted++)
    for (guint i = 0; i < self->topics->len; i++)
      if (matches[i] == wanted)
        add_topic (found, g_atomic_rc_box_acquire (self->topics->pdata[i]));

  return found;
}

char *
dba_document_to_markdown (DbaDocument *self, GPtrArray *charts)
{
  GString *out = NULL;

  if (self->report != NULL)
    return dba_report_to_markdown (self->report, charts);

  out = g_string_new (NULL);
  for (guint i = 0; i < self->topics->len; i++)
    g_string_append (out, ((DbaTopic *) self->topics->pdata[i])->markdown);

  /* Every topic ends in an empty line. */
  return g_string_free (g_string_truncate (out, out->len - (out->len > 0)), FALSE);
}
