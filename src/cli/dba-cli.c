/* What several commands start by doing. */

#include "cli/dba-cli.h"

#include "app/dba-core-several.h"
#include "app/dba-demo.h"
#include "app/dba-text.h"
#include "base/dba-error.h"
#include "cli/dba-mask-check.h"
#include "cli/dba-terminal.h"
#include "db/dba-sheet.h"

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>

#define MAX_INPUT_BYTES 100000000

char *
dba_cli_read_input (DbaCli *self, GError **error)
{
  g_autoptr (GInputStream) input = g_unix_input_stream_new (STDIN_FILENO, FALSE);

  return dba_text_read_stream (input, _ ("Standard input"), MAX_INPUT_BYTES, self->cancellable,
                               error);
}

char *
dba_cli_read_operand (DbaCli *self, GError **error)
{
  return g_str_equal (self->operands[0], "-") ? dba_cli_read_input (self, error)
                                              : g_strdup (self->operands[0]);
}

char *
dba_cli_read_question (DbaCli *self, GError **error)
{
  g_autofree char *question = dba_cli_read_operand (self, error);

  if (question == NULL || *g_strstrip (question) != '\0')
    return g_steal_pointer (&question);

  dba_fail_usage (error, _ ("The question is empty"));

  return NULL;
}

DbaConversation *
dba_cli_open_conversation (DbaCli *self, GError **error)
{
  const char *id = dba_options_get (self->options, "resume");

  return id != NULL ? dba_conversation_load (self->core, id, error)
                    : dba_conversation_new (self->core);
}

static gboolean
add_database (DbaCli *self, GPtrArray *guards, const char *database, GError **error)
{
  return dba_core_add_database (self->core, guards, database, self->cancellable, error);
}

static void
say_how_it_was_read (DbaGuard *guard)
{
  g_autoptr (DbaCsv) csv =
      dba_sheet_dup_surveyed (dba_connection_get_address (dba_guard_get_connection (guard)));
  g_auto (GStrv) notes = csv != NULL ? dba_csv_dup_notes (csv) : NULL;

  for (guint i = 0; notes != NULL && notes[i] != NULL; i++)
    dba_terminal_say ("%s: %s", dba_guard_get_name (guard), notes[i]);
}

GPtrArray *
dba_cli_open_databases (DbaCli *self, DbaConversation *conversation, GError **error)
{
  g_autoptr (GPtrArray) guards = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *demo = NULL;
  g_autofree char *last = NULL;
  g_auto (GStrv) others = NULL;

  for (const char *const *name = dba_options_get_all (self->options, "db"); *name != NULL; name++)
    if (!add_database (self, guards, *name, error))
      return NULL;

  if (dba_options_has (self->options, "demo")
      && ((demo = dba_demo_ensure (self->cancellable, error)) == NULL
          || !add_database (self, guards, demo, error)))
    return NULL;

  last = conversation != NULL ? dba_conversation_dup_database (conversation) : NULL;
  others = conversation != NULL ? dba_conversation_dup_others (conversation) : NULL;
  if (guards->len == 0
      && (!add_database (self, guards, last, error)
          || !dba_core_add_databases (self->core, guards, (const char *const *) others,
                                      self->cancellable, error)))
    return NULL;

  for (guint i = 0; i < guards->len; i++)
    say_how_it_was_read (guards->pdata[i]);
  dba_mask_check_run (self, guards);
  return g_steal_pointer (&guards);
}

DbaGuard *
dba_cli_open_database (DbaCli *self, GError **error)
{
  g_autoptr (GPtrArray) guards = dba_cli_open_databases (self, NULL, error);

  if (guards != NULL && guards->len > 1)
    dba_fail_usage (error, _ ("This command takes one database at a time"));

  return guards != NULL && guards->len == 1 ? g_object_ref (guards->pdata[0]) : NULL;
}
