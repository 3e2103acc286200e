#pragma once

#include "tools/dba-suspect.h"

/* For languages of keys and values. The column in "key: literal", "key: {$eq: literal}" or
 * "key: {$in: [literal, …]}" for the literal at @index, of a table that the query names; or NULL.
 */
const DbaTableColumn *dba_suspect_find_keyed (const DbaSuspect *self, guint index,
                                              const DbaTable **table);
