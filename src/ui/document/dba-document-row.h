#pragma once

#include "knowledge/dba-report.h"
#include "ui/common/dba-lazy-list.h"
#include "ui/markdown/dba-markdown.h"

/* An item of a document's list: a block of Markdown, or the result of a report's section. It may be
 * made on any thread. */
#define DBA_TYPE_DOCUMENT_ROW (dba_document_row_get_type ())
G_DECLARE_FINAL_TYPE (DbaDocumentRow, dba_document_row, DBA, DOCUMENT_ROW, GObject)

DbaDocumentRow *dba_document_row_new_block (DbaBlock *block);
DbaDocumentRow *dba_document_row_new_result (DbaReport *report, guint index);

extern const DbaRowFactory dba_document_row_factory;
