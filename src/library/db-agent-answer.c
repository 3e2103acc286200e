#include "library/db-agent-private.h"

#include "agent/dba-response.h"

/**
 * DbAgentAnswer:
 *
 * What came of one question. Its rows are those of the last query that gave any, with their real
 * values. Use it from one thread at a time.
 */
struct _DbAgentAnswer
{
  GObject parent_instance;

  GPtrArray *steps; /* which the response borrows from */
  DbaResponse response;
  char *conversation;
  GStrv columns;
  DbaRowReader *reader; /* NULL without rows */
};

G_DEFINE_FINAL_TYPE (DbAgentAnswer, db_agent_answer, G_TYPE_OBJECT)

static void
db_agent_answer_finalize (GObject *object)
{
  DbAgentAnswer *self = DB_AGENT_ANSWER (object);

  g_clear_pointer (&self->reader, dba_row_reader_free);
  dba_response_clear (&self->response);
  g_clear_pointer (&self->steps, g_ptr_array_unref);
  g_strfreev (self->columns);
  g_free (self->conversation);

  G_OBJECT_CLASS (db_agent_answer_parent_class)->finalize (object);
}

static void
db_agent_answer_class_init (DbAgentAnswerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = db_agent_answer_finalize;
}

static void
db_agent_answer_init (DbAgentAnswer *self)
{
}

DbAgentAnswer *
dba_library_new_answer (DbaConversation *conversation)
{
  DbAgentAnswer *self = g_object_new (DB_AGENT_TYPE_ANSWER, NULL);
  DbaResult *rows = NULL;

  self->steps = dba_conversation_dup_steps (conversation);
  self->conversation = g_strdup (dba_conversation_get_id (conversation));
  dba_response_init (&self->response, self->steps);

  rows = self->response.result != NULL ? self->response.result->rows : NULL;
  self->reader = rows != NULL ? dba_row_reader_new (rows) : NULL;
  self->columns = rows != NULL ? dba_columns_dup_unique_names (dba_result_get_columns (rows),
                                                               dba_result_get_n_columns (rows))
                               : g_new0 (char *, 1);
  return self;
}

/**
 * db_agent_answer_get_text:
 * @self: an answer
 *
 * Returns: the answer in words, as Markdown
 */
const char *
db_agent_answer_get_text (DbAgentAnswer *self)
{
  g_return_val_if_fail (DB_AGENT_IS_ANSWER (self), NULL);

  return self->response.text;
}

/**
 * db_agent_answer_get_query:
 * @self: an answer
 *
 * Returns: (nullable): the statement behind it
 */
const char *
db_agent_answer_get_query (DbAgentAnswer *self)
{
  g_return_val_if_fail (DB_AGENT_IS_ANSWER (self), NULL);

  return self->response.query;
}

/**
 * db_agent_answer_get_warnings:
 * @self: an answer
 *
 * Returns: (array zero-terminated=1) (transfer none): what checking it found, and whether rows
 *   were cut or columns masked from the model
 */
const char *const *
db_agent_answer_get_warnings (DbAgentAnswer *self)
{
  g_return_val_if_fail (DB_AGENT_IS_ANSWER (self), NULL);

  return (const char *const *) self->response.warnings;
}

/**
 * db_agent_answer_get_columns:
 * @self: an answer
 *
 * Returns: (array zero-terminated=1) (transfer none): their names; none if no query gave rows
 */
const char *const *
db_agent_answer_get_columns (DbAgentAnswer *self)
{
  g_return_val_if_fail (DB_AGENT_IS_ANSWER (self), NULL);

  return (const char *const *) self->columns;
}

/**
 * db_agent_answer_get_n_rows:
 * @self: an answer
 *
 * Returns: how many rows were fetched
 */
guint64
db_agent_answer_get_n_rows (DbAgentAnswer *self)
{
  g_return_val_if_fail (DB_AGENT_IS_ANSWER (self), 0);

  return self->reader != NULL ? dba_result_get_n_rows (self->response.result->rows) : 0;
}

/**
 * db_agent_answer_dup_value:
 * @self: an answer
 * @row: from 0
 * @column: from 0
 *
 * A number has the engine's own digits. Binary data, and text that is not UTF-8 or has a NUL, is
 * given as `\x` and hexadecimal digits.
 *
 * Returns: (nullable) (transfer full): the value as text, or %NULL for SQL's NULL
 */
char *
db_agent_answer_dup_value (DbAgentAnswer *self, guint64 row, guint column)
{
  const DbaCell *cell = NULL;
  GString *hex = NULL;

  g_return_val_if_fail (row < db_agent_answer_get_n_rows (self), NULL);
  g_return_val_if_fail (column < g_strv_length (self->columns), NULL);

  cell = &dba_row_reader_get (self->reader, row)[column];
  if (cell->kind != DBA_KIND_BINARY && g_utf8_validate_len (cell->text, cell->length, NULL))
    return dba_cell_dup_text (cell);

  dba_cell_append_hex (cell, hex = g_string_new (NULL));
  return g_string_free (hex, FALSE);
}

/**
 * db_agent_answer_to_json:
 * @self: an answer
 *
 * Returns: (transfer full): what `dbagent ask --json` would print
 */
char *
db_agent_answer_to_json (DbAgentAnswer *self)
{
  g_return_val_if_fail (DB_AGENT_IS_ANSWER (self), NULL);
  g_return_val_if_fail (self->steps != NULL, NULL);

  return dba_response_to_json (&self->response, self->conversation);
}
