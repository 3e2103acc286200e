#pragma once

#include "table/dba-row-writer.h"

/* Rows of any engine as a Parquet file. DuckDB writes it, so dba_format_find() cannot know it. */
extern const DbaFormat dba_format_parquet;

/* As dba_format_find() and dba_format_find_for_file(), with Parquet. */
const DbaFormat *dba_export_format_find (const char *name);
const DbaFormat *dba_export_format_find_for_file (const char *file_name);
