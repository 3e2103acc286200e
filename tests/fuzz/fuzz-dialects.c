/* A libFuzzer target for the strict grammars, and the analysis that stands on them. */

#include "fuzz.h"
#include "support/test-sql-properties.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  dba_test_check_strict_properties ((const char *) data, size);
  return 0;
}
