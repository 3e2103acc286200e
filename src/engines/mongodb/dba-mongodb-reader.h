#pragma once

#include "engines/mongodb/dba-bson.h"

/* Reads the values of a statement: JSON, extended JSON and the shell's literals. Nothing is
 * evaluated but arithmetic on numbers. The values live as long as the reader. After its first
 * failure it is at the end of the text, and gives only absent values. */
typedef struct
{
  const char *text;
  const char *at;
  GError *error;

  const DbaCell *parameters; /* with none, each ? is of the type undefined */
  guint n_parameters;
  guint n_placeholders;

  /* Only in our own templates, where #1 is the second of these and ...#1 its members. */
  GArray *arguments;

  guint depth;
  gboolean in_expression; /* where text that begins with $ would name a field */
  GPtrArray *documents;
  GStringChunk *strings;
} DbaMongodbReader;

void dba_mongodb_reader_init (DbaMongodbReader *self, const char *text);
void dba_mongodb_reader_clear (DbaMongodbReader *self);

/* Each skips space and comments first. */
char dba_mongodb_reader_peek (DbaMongodbReader *self);
gboolean dba_mongodb_reader_take (DbaMongodbReader *self, const char *symbol);
void dba_mongodb_reader_expect (DbaMongodbReader *self, const char *symbol);
const char *dba_mongodb_reader_take_word (DbaMongodbReader *self); /* or NULL */
DbaBson dba_mongodb_reader_read_value (DbaMongodbReader *self);

/* The values up to @closer, between commas. Returns: (element-type DbaBson) */
GArray *dba_mongodb_reader_read_list (DbaMongodbReader *self, const char *closer);

/* These give a value that lives as long as the reader. The first takes @document. */
DbaBson dba_mongodb_reader_keep (DbaMongodbReader *self, bson_t *document);
DbaBson dba_mongodb_reader_keep_list (DbaMongodbReader *self, GArray *values);

/* Gives an absent value. */
DbaBson dba_mongodb_reader_fail (DbaMongodbReader *self, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

/* In dba-mongodb-constructors.c. */

/* ObjectId("…") and its like. */
DbaBson dba_mongodb_construct (DbaMongodbReader *reader, const char *name, GArray *arguments);

/* The value that {"$oid": "…"} and its like stand for; any other document as it is. */
DbaBson dba_mongodb_unwrap (DbaMongodbReader *reader, DbaBson document);

/* With no digit lost: an int, a long or a decimal if it is whole, and otherwise a double. */
DbaBson dba_mongodb_make_number (DbaMongodbReader *reader, const char *text);
DbaBson dba_mongodb_make_integer (gint64 value);
DbaBson dba_mongodb_make_parameter (DbaMongodbReader *reader, const DbaCell *cell);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DbaMongodbReader, dba_mongodb_reader_clear)
