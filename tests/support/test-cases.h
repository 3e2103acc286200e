#pragma once

#include <glib.h>

/* A file of tests/engines/cases; its README has the format. */

typedef struct
{
  GString *text;
  char *expected;        /* or NULL */
  GStrv columns;         /* or NULL */
  GPtrArray *parameters; /* of text */
} DbaTestCase;

typedef struct
{
  GStrv heading;    /* the kind, and up to two more words */
  GPtrArray *cases; /* of DbaTestCase */
} DbaTestSection;

/* Returns: (element-type DbaTestSection) */
GPtrArray *dba_test_sections_parse (const char *text);

/* Lends the DbaTestCases of every section of that kind, or NULL if there is none. */
GPtrArray *dba_test_sections_list (GPtrArray *sections, const char *kind);
