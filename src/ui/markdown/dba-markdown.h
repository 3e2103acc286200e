#pragma once

#include "ui/markdown/dba-marks.h"

typedef enum
{
  DBA_BLOCK_PARAGRAPH,
  DBA_BLOCK_HEADING,
  DBA_BLOCK_CODE,
  DBA_BLOCK_TABLE,
  DBA_BLOCK_RULE,
} DbaBlockKind;

typedef struct
{
  float xalign;
  guint n_chars;      /* of its longest cell */
  guint n_word_chars; /* of its longest word */
} DbaBlockColumn;

/* A piece of a document that is small enough to lay out within a frame. Lists and quotations are
 * flattened, and long paragraphs, code and tables come as several blocks. Reference-counted and
 * immutable. */
typedef struct
{
  DbaBlockKind kind;
  guint level;  /* of a heading */
  guint indent; /* how many lists it is in */
  gboolean quoted;
  gboolean continues; /* it carries on the block before it */
  gboolean continued; /* the next block carries it on */
  char *marker;       /* the bullet or number, where a list item begins; otherwise NULL */
  char *text;         /* Pango markup of our own making; for code, plain text */
  char *language;     /* of code; may be empty */
  char *code;         /* the whole listing, on its first block */
  GArray *columns;    /* of DbaBlockColumn */
  GPtrArray *cells;   /* of markup, row by row; the header first, unless the block continues */
} DbaBlock;

/* Any thread. HTML stays text, an image becomes its description, and only web and mail addresses
 * become links. Returns: (element-type DbaBlock) */
GPtrArray *dba_markdown_parse (const char *markdown);

/* The same with @marks, which may be NULL, as links. */
GPtrArray *dba_markdown_parse_marked (const char *markdown, GArray *marks);

DbaBlock *dba_block_ref (DbaBlock *self);
void dba_block_unref (DbaBlock *self);
gboolean dba_block_equal (const DbaBlock *a, const DbaBlock *b);
