#include "app/dba-conversation-store.h"

#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-json.h"

#include <glib/gi18n.h>

/* Of each result. What is cut off shows as truncated, and its SQL can be run again. */
#define MAX_ROW_BYTES 2000000
#define MAX_TITLE_CHARS 200

static const char *
make_id (void)
{
  g_autofree char *id = g_strdup_printf ("%08x%04x", g_random_int (), g_random_int () & 0xffff);

  return g_intern_string (id);
}

void
dba_conversation_head_init (DbaConversationHead *self)
{
  *self = (DbaConversationHead){ .id = make_id () };
}

void
dba_conversation_head_copy (const DbaConversationHead *self, DbaConversationHead *copy)
{
  *copy = (DbaConversationHead){ self->id, g_strdup (self->title), g_strdup (self->database),
                                 self->revision };
}

void
dba_conversation_head_clear (DbaConversationHead *self)
{
  g_clear_pointer (&self->title, g_free);
  g_clear_pointer (&self->database, g_free);
}

static void
head_free (gpointer head)
{
  dba_conversation_head_clear (head);
  g_free (head);
}

static gpointer
read_head (sqlite3_stmt *row)
{
  DbaConversationHead *head = g_new (DbaConversationHead, 1);

  *head = (DbaConversationHead){ g_intern_string ((const char *) sqlite3_column_text (row, 0)),
                                 dba_store_dup_column (row, 1), dba_store_dup_column (row, 2),
                                 sqlite3_column_int64 (row, 3) };
  return head;
}

static GPtrArray *
select_head (DbaStore *store, const char *id, GError **error)
{
  return dba_store_select (store, read_head, head_free, error,
                           "SELECT id, title, database, revision FROM conversations"
                           " WHERE id = ?1 OR ?1 = 'last' ORDER BY time DESC LIMIT 1",
                           "s", id);
}

static void
step_free (gpointer step)
{
  if (step != NULL)
    dba_step_unref (step);
}

/* NULL for a step that cannot be read. */
static gpointer
read_step (sqlite3_stmt *row)
{
  const char *text = (const char *) sqlite3_column_text (row, 0);
  g_autoptr (JsonObject) object = dba_json_parse_object (text, -1, NULL);
  DbaStep *step = object != NULL ? dba_step_from_json (object) : NULL;
  const void *rows = sqlite3_column_blob (row, 1);

  if (step != NULL && step->result != NULL && rows != NULL)
    {
      g_autoptr (GBytes) bytes = g_bytes_new (rows, sqlite3_column_bytes (row, 1));

      step->result->rows = dba_result_deserialize (bytes, NULL);
    }

  return step;
}

static void
refuse_id (const char *id, GError **error)
{
  if (g_str_equal (id, "last"))
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                         _ ("No conversation has been saved yet"));
  else
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("There is no conversation “%s”"), id);
      dba_error_set_hint (error, _ ("“dbagent conversations list” shows the saved ones."));
    }
}

GPtrArray *
dba_conversation_store_read (DbaCore *core, const char *id, DbaConversationHead *head,
                             GError **error)
{
  DbaStore *store = dba_core_get_store (core, error);
  g_autoptr (GPtrArray) heads = store != NULL ? select_head (store, id, error) : NULL;
  g_autoptr (GPtrArray) steps = NULL;

  if (heads != NULL && heads->len == 0)
    refuse_id (id, error);
  if (heads == NULL || heads->len == 0)
    return NULL;

  /* A write between the two reads leaves us an old revision, which the next write notices. */
  dba_conversation_head_copy (heads->pdata[0], head);
  steps = dba_store_select (store, read_step, step_free, error,
                            "SELECT step, result_rows FROM steps WHERE conversation = ?"
                            " ORDER BY position",
                            "s", head->id);
  if (steps == NULL || !g_ptr_array_find (steps, NULL, NULL))
    return g_steal_pointer (&steps);

  g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED,
               _ ("The conversation “%s” has a step that this version cannot read"), head->title);
  return NULL;
}

static const char *
get_searchable (const DbaStep *step)
{
  if (step->result != NULL)
    return step->result->sql;

  return step->kind == DBA_STEP_QUESTION || step->kind == DBA_STEP_REPLY ? step->message->text
                                                                         : NULL;
}

static gboolean
write_step (DbaStore *store, const char *id, gint64 position, const DbaStep *step, GError **error)
{
  g_autoptr (JsonObject) object = dba_step_to_json (step);
  g_autofree char *text = dba_json_object_to_string (object);
  g_autoptr (GBytes) rows = NULL;

  if (step->result != NULL && step->result->rows != NULL)
    rows = dba_result_serialize (step->result->rows, MAX_ROW_BYTES);

  return dba_store_change (store, error, "INSERT INTO steps VALUES (?, ?, fold(?), ?, ?)", "sissb",
                           id, position, get_searchable (step), text, rows)
         >= 0;
}

static gboolean
write_all (DbaStore *store, DbaConversationHead *head, GPtrArray *steps, guint n_saved,
           GError **error)
{
  g_autoptr (GPtrArray) heads = select_head (store, head->id, error);
  DbaConversationHead *stored = heads != NULL && heads->len > 0 ? heads->pdata[0] : NULL;
  const DbaStep *last = steps->len > 0 ? steps->pdata[steps->len - 1] : NULL;

  if (heads == NULL)
    return FALSE;

  if ((stored != NULL ? stored->revision : 0) != head->revision)
    {
      head->id = make_id ();
      n_saved = 0;
    }
  else if (stored != NULL)
    {
      g_free (head->title);
      head->title = g_steal_pointer (&stored->title);
    }

  if (dba_store_change (store, error,
                        "INSERT INTO conversations VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (id)"
                        " DO UPDATE SET database = ?3, time = ?4, revision = ?5",
                        "sssii", head->id, head->title ?: "", head->database,
                        last != NULL ? last->time : g_get_real_time (), ++head->revision)
          < 0
      || dba_store_change (store, error,
                           "DELETE FROM steps WHERE conversation = ? AND position >= ?", "si",
                           head->id, (gint64) n_saved)
             < 0)
    return FALSE;

  for (guint i = n_saved; i < steps->len; i++)
    if (!write_step (store, head->id, i, steps->pdata[i], error))
      return FALSE;

  return TRUE;
}

gboolean
dba_conversation_store_write (DbaCore *core, DbaConversationHead *head, GPtrArray *steps,
                              guint n_saved, GError **error)
{
  DbaStore *store = dba_core_get_store (core, error);

  if (store == NULL || !dba_store_begin (store, error)
      || !dba_store_end (store, write_all (store, head, steps, n_saved, error), error))
    return FALSE;

  dba_core_emit (core, "conversations-changed");
  return TRUE;
}

static void
info_free (gpointer data)
{
  DbaConversationInfo *info = data;

  g_free (info->id);
  g_free (info->title);
  g_free (info->database);
  g_free (info);
}

static gpointer
read_info (sqlite3_stmt *row)
{
  DbaConversationInfo *info = g_new (DbaConversationInfo, 1);

  *info = (DbaConversationInfo){ dba_store_dup_column (row, 0), dba_store_dup_column (row, 1),
                                 dba_store_dup_column (row, 2), sqlite3_column_int64 (row, 3) };
  return info;
}

GPtrArray *
dba_conversations_list (DbaCore *core, const char *search, GError **error)
{
  DbaStore *store = dba_core_get_store (core, error);

  if (store == NULL)
    return NULL;

  return dba_store_select (store, read_info, info_free, error,
                           "SELECT id, title, database, time FROM conversations"
                           " WHERE ?1 IS NULL OR instr(fold(title), fold(trim(?1)))"
                           " OR EXISTS (SELECT 1 FROM steps"
                           "   WHERE conversation = id AND instr(search, fold(trim(?1))))"
                           " ORDER BY time DESC",
                           "s", search);
}

/* Runs a statement whose first parameter is a conversation's id and whose second is @title. */
static gboolean
change_one (DbaCore *core, const char *sql, const char *id, const char *title, GError **error)
{
  DbaStore *store = dba_core_get_store (core, error);
  g_autoptr (GPtrArray) heads = store != NULL ? select_head (store, id, error) : NULL;

  if (heads != NULL && heads->len == 0)
    refuse_id (id, error);
  if (heads == NULL || heads->len == 0
      || dba_store_change (store, error, sql, title != NULL ? "ss" : "s",
                           ((DbaConversationHead *) heads->pdata[0])->id, title)
             < 0)
    return FALSE;

  dba_core_emit (core, "conversations-changed");
  return TRUE;
}

gboolean
dba_conversations_rename (DbaCore *core, const char *id, const char *title, GError **error)
{
  g_autofree char *line = dba_text_shorten (title, MAX_TITLE_CHARS);

  if (*line != '\0')
    return change_one (core, "UPDATE conversations SET title = ?2 WHERE id = ?1", id, line, error);

  return dba_fail_usage (error, _ ("A title cannot be empty"));
}

gboolean
dba_conversations_delete (DbaCore *core, const char *id, GError **error)
{
  return change_one (core, "DELETE FROM conversations WHERE id = ?", id, NULL, error);
}
