#include "engines/mysql/dba-mysql.h"

/* Enough for any number or time, which the client library formats to fit. */
#define FIRST_BUFFER_SIZE 512

struct _DbaMysqlPrepared
{
  MYSQL_STMT *statement;
  MYSQL_BIND *results;
  guint n_results;
};

DbaMysqlPrepared *
dba_mysql_prepared_new (MYSQL *mysql)
{
  DbaMysqlPrepared *self = g_new0 (DbaMysqlPrepared, 1);

  self->statement = mysql_stmt_init (mysql);
  if (self->statement == NULL)
    g_error ("Out of memory");

  return self;
}

MYSQL_STMT *
dba_mysql_prepared_get_statement (DbaMysqlPrepared *self)
{
  return self->statement;
}

void
dba_mysql_prepared_free (DbaMysqlPrepared *self)
{
  mysql_stmt_close (self->statement);
  for (guint i = 0; i < self->n_results; i++)
    g_free (self->results[i].buffer);
  g_free (self->results);
  g_free (self);
}

/* A number sent as a string would be compared as a double. */
static void
bind_parameter (MYSQL_BIND *bind, const DbaCell *cell, gint64 *integer)
{
  g_autofree char *number = cell->kind == DBA_KIND_NUMBER ? dba_cell_dup_text (cell) : NULL;

  *bind = (MYSQL_BIND){ .buffer = (char *) cell->text, .buffer_length = cell->length };
  *integer = cell->kind == DBA_KIND_BOOLEAN && cell->length > 0 && strchr ("1tT", *cell->text);

  if (cell->kind == DBA_KIND_BOOLEAN
      || (number != NULL
          && g_ascii_string_to_signed (number, 10, G_MININT64, G_MAXINT64, integer, NULL)))
    *bind = (MYSQL_BIND){ .buffer = integer, .buffer_type = MYSQL_TYPE_LONGLONG };
  else if (number != NULL && strspn (number, "+-.0123456789") == cell->length)
    bind->buffer_type = MYSQL_TYPE_NEWDECIMAL;
  else if (cell->kind == DBA_KIND_NULL)
    bind->buffer_type = MYSQL_TYPE_NULL;
  else
    bind->buffer_type = cell->kind == DBA_KIND_BINARY ? MYSQL_TYPE_BLOB : MYSQL_TYPE_STRING;
}

static gboolean
bind_results (DbaMysqlPrepared *self)
{
  self->n_results = mysql_stmt_field_count (self->statement);
  self->results = g_new0 (MYSQL_BIND, self->n_results);

  for (guint i = 0; i < self->n_results; i++)
    {
      MYSQL_BIND *bind = &self->results[i];

      bind->buffer_type = MYSQL_TYPE_STRING;
      bind->buffer = g_malloc (FIRST_BUFFER_SIZE);
      bind->buffer_length = FIRST_BUFFER_SIZE;
      bind->length = &bind->length_value;
      bind->is_null = &bind->is_null_value;
      bind->error = &bind->error_value;
    }

  return self->n_results == 0 || mysql_stmt_bind_result (self->statement, self->results) == 0;
}

gboolean
dba_mysql_prepared_execute (DbaMysqlPrepared *self, const DbaRun *run)
{
  g_autofree MYSQL_BIND *binds = g_new (MYSQL_BIND, run->n_parameters);
  g_autofree gint64 *integers = g_new (gint64, run->n_parameters);

  for (guint i = 0; i < run->n_parameters; i++)
    bind_parameter (&binds[i], &run->parameters[i], &integers[i]);

  return mysql_stmt_bind_param (self->statement, binds) == 0
         && mysql_stmt_execute (self->statement) == 0 && bind_results (self);
}

static gboolean
fetch_long_value (DbaMysqlPrepared *self, guint column)
{
  MYSQL_BIND *bind = &self->results[column];

  bind->buffer_length = bind->length_value + 1;
  bind->buffer = g_realloc (bind->buffer, bind->buffer_length);

  return mysql_stmt_fetch_column (self->statement, bind, column, 0) == 0;
}

gboolean
dba_mysql_prepared_skip (DbaMysqlPrepared *self)
{
  int status = mysql_stmt_fetch (self->statement);

  return status == 0 || status == MYSQL_DATA_TRUNCATED;
}

gboolean
dba_mysql_prepared_next (DbaMysqlPrepared *self, DbaRun *run)
{
  gboolean has_grown = FALSE;

  if (!dba_mysql_prepared_skip (self))
    return FALSE;

  for (guint i = 0; i < self->n_results; i++)
    {
      const MYSQL_BIND *bind = &self->results[i];
      gboolean is_long = bind->length_value > bind->buffer_length;

      run->row[i] = (DbaCell){ 0 };
      if (bind->is_null_value)
        continue;
      if (is_long && !fetch_long_value (self, i))
        return FALSE;

      has_grown |= is_long;
      run->row[i] = (DbaCell){ bind->buffer, bind->length_value, run->columns[i].kind };
    }

  /* Only now: in some releases of the client library, binding zeroes every column's length. */
  return !has_grown || mysql_stmt_bind_result (self->statement, self->results) == 0;
}
