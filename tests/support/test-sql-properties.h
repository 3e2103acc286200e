#pragma once

#include <glib.h>

/* Asserts what must hold of the lexer, the splitter and the guard's parser for any bytes at all, in
 * every dialect. The property test and the fuzzer share it. */
void dba_test_check_sql_properties (const char *bytes, gsize length);

/* The same for the dialects with a strict grammar, through their whole analysis. */
void dba_test_check_strict_properties (const char *bytes, gsize length);
