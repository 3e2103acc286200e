#pragma once

#include "knowledge/dba-lessons.h"

/* A schema as a model reads it. Names are written as they must be in SQL. */

void dba_schema_text_append_name (GString *out, DbaCatalog *catalog, const DbaTable *table);

/* The table as one line shaped like CREATE TABLE, with its keys, comments and size. */
void dba_schema_text_append_table (GString *out, DbaCatalog *catalog, const DbaTable *table);

/* The same with the notes of @lessons, which are from dba_lessons_load_visible(), or NULL. */
void dba_schema_text_append_noted_table (GString *out, DbaCatalog *catalog, const DbaTable *table,
                                         DbaLessons *lessons);

/* "orders(customer_id) -> customers(id)" */
void dba_schema_text_append_key (GString *out, DbaCatalog *catalog, const DbaTable *table,
                                 const DbaForeignKey *key);

/* A comment from the database, on one line and cut to a fair length. @comment may be NULL. */
void dba_schema_text_append_comment (GString *out, const char *comment);

/* What dba_lessons_get_note() gave, on one line and whole. @note may be NULL. */
void dba_schema_text_append_note (GString *out, const char *note);

/* "table", "view", "materialized view" or "foreign table" */
const char *dba_schema_text_get_kind (const DbaTable *table);
