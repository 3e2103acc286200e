#pragma once

#include <glib.h>

/* The words that completion offers in one language, from data/vocabulary. A file is made of lists,
 * each under a [heading], with commas and line feeds between its entries. */
typedef struct
{
  char *heading;
  GPtrArray *entries; /* of text */
} DbaWordList;

/* Returns: (element-type DbaWordList): in the order of the file. */
GPtrArray *dba_vocabulary_load (const char *name);
