/* A libFuzzer target for MongoDB's shell syntax. What is read must be a sound BSON command. */

#include "engines/mongodb/dba-mongodb-command.h"
#include "fuzz.h"

static void
check (const DbaStatement *statement)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaMongodbCommand) command = dba_mongodb_command_parse (statement, &error);

  check_outcome (command != NULL, &error);
  if (command == NULL)
    return;

  g_assert_true (bson_validate (command->body, BSON_VALIDATE_NONE, NULL));
  g_assert_nonnull (dba_mongodb_command_get_name (command));
  dba_mongodb_command_get_collection (command);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_utf8_make_valid ((const char *) data, (gssize) size);

  check (&(DbaStatement){ text });
  check (&(DbaStatement){ text, &(DbaCell){ "$a", 2, DBA_KIND_TEXT }, 1 });
  return 0;
}
