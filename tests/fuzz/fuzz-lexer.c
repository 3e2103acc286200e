/* A libFuzzer target for the SQL lexer, and the splitter and parser that stand on it. */

#include "fuzz.h"
#include "support/test-sql-properties.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  dba_test_check_sql_properties ((const char *) data, size);
  return 0;
}
