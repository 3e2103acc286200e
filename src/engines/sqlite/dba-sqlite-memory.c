#include "engines/sqlite/dba-sqlite-memory.h"

#include "engines/sqlite/dba-sqlite.h"
#include "table/dba-sum.h"

extern const DbaEngine dba_sqlite_engine;

DbaConnection *
dba_scratch_new (GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaAddress) address = dba_address_new (&dba_sqlite_engine);
  g_autofree char *id = g_uuid_string_random ();
  g_autoptr (DbaConnection) connection = NULL;
  g_autoptr (DbaSession) keeper = NULL;

  address->database = g_strconcat ("/", id, NULL);
  dba_address_set_option (address, "vfs", "memdb");
  connection = dba_connection_new (address);

  /* The database lasts while a link to it is open, and the pool never closes this one. */
  keeper = dba_connection_begin (connection, DBA_SESSION_OWN, cancellable, error);
  return keeper != NULL ? g_steal_pointer (&connection) : NULL;
}

gboolean
dba_sqlite_is_memory (const DbaAddress *address)
{
  return dba_address_get_option (address, "vfs") != NULL;
}

typedef struct
{
  DbaSum digits;
  double rough; /* for infinities */
  gint64 n_values;
  gint64 n_reals;
} Total;

/* @sign is -1 for a value that leaves a window. */
static void
add_value (sqlite3_context *context, sqlite3_value *value, int sign)
{
  Total *total = sqlite3_aggregate_context (context, sizeof *total);
  int type = sqlite3_value_numeric_type (value);
  char buffer[1 + DBA_SQLITE_NUMBER_SIZE] = "-";
  DbaCell cell = { buffer + 1, 0, DBA_KIND_NUMBER };

  if (total == NULL || type == SQLITE_NULL)
    return;

  cell.length = type == SQLITE_INTEGER
                    ? dba_sqlite_format_integer (buffer + 1, sqlite3_value_int64 (value))
                    : dba_sqlite_format_real (buffer + 1, sqlite3_value_double (value));
  if (sign < 0)
    {
      int shift = buffer[1] == '-' ? 1 : -1;

      cell.text += shift;
      cell.length -= shift;
    }

  dba_sum_add (&total->digits, &cell);
  total->rough += sign * sqlite3_value_double (value);
  total->n_values += sign;
  total->n_reals += type != SQLITE_INTEGER ? sign : 0;
}

static void
step_cb (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  add_value (context, values[0], 1);
}

static void
inverse_cb (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  add_value (context, values[0], -1);
}

static void
value_cb (sqlite3_context *context)
{
  Total *total = sqlite3_aggregate_context (context, 0);
  g_autofree char *text = NULL;
  gint64 integer = 0;

  if (total == NULL || total->n_values == 0)
    return;

  text = dba_sum_dup_total (&total->digits);
  if (text == NULL || total->n_reals > 0)
    {
      sqlite3_result_double (context, text != NULL ? g_ascii_strtod (text, NULL) : total->rough);
      return;
    }

  text[strcspn (text, ".")] = '\0';
  if (g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
    sqlite3_result_int64 (context, integer);
  else
    sqlite3_result_error (context, "integer overflow", -1);
}

void
dba_sqlite_add_exact_sum (sqlite3 *db)
{
  sqlite3_create_window_function (db, "sum", 1, SQLITE_UTF8 | SQLITE_INNOCUOUS, NULL, step_cb,
                                  value_cb, value_cb, inverse_cb, NULL);
}
