#include "engines/mongodb/dba-mongodb.h"

#include "base/dba-json.h"
#include "sql/dba-selection.h"

/* In the shell, these after "db." would be its own methods. */
#define METHODS "aggregate auth collection getName help hello stats version watch"

char *
dba_mongodb_dup_handle (const char *database, const char *collection)
{
  GString *handle = g_string_new ("db");

  if (database != NULL)
    {
      dba_json_append_string (g_string_append (handle, ".getSiblingDB("), database, -1);
      g_string_append_c (handle, ')');
    }

  if (g_regex_match_simple ("^[A-Za-z][A-Za-z0-9_]*\\z", collection, G_REGEX_RAW, 0)
      && !dba_bson_key_is_any (collection, METHODS))
    g_string_append_printf (handle, ".%s", collection);
  else
    {
      dba_json_append_string (g_string_append (handle, ".getCollection("), collection, -1);
      g_string_append_c (handle, ')');
    }

  return g_string_free (handle, FALSE);
}

/* The server refuses a projection that has both a field and a part of it. */
static gboolean
has_parent (const char *const *columns, const char *column)
{
  for (; *columns != NULL; columns++)
    if (g_str_has_prefix (column, *columns) && column[strlen (*columns)] == '.')
      return TRUE;

  return FALSE;
}

/* A name with a dot or a dollar of its own is not. */
static gboolean
is_path (const char *column)
{
  return g_regex_match_simple ("^[\\w-]+(\\.[\\w-]+)*\\z", column, 0, 0);
}

/* If a column cannot be projected, documents come whole. */
static void
append_projection (GString *query, const char *const *columns)
{
  g_autoptr (bson_t) projection = bson_new ();
  gboolean has_id = FALSE;

  for (const char *const *column = columns; *column != NULL; column++)
    {
      if (!is_path (*column))
        return;
      if (!has_parent (columns, *column) && !g_strv_contains (column + 1, *column))
        BSON_APPEND_INT32 (projection, *column, 1);
      has_id |= g_str_equal (*column, "_id") || g_str_has_prefix (*column, "_id.");
    }

  if (!has_id)
    BSON_APPEND_INT32 (projection, "_id", 0);
  dba_bson_append_shell (g_string_append (query, ", "), dba_bson_of (projection));
}

static char *
write_selection (const DbaSelection *selection)
{
  g_autofree char *handle = dba_mongodb_dup_handle (selection->schema, selection->table);
  GString *query = g_string_append (g_string_new (handle), ".find({}");

  if (selection->columns != NULL && selection->columns[0] != NULL)
    append_projection (query, selection->columns);
  g_string_append_c (query, ')');
  if (selection->limit > 0)
    g_string_append_printf (query, ".limit(%" G_GUINT64_FORMAT ")", selection->limit);

  return g_string_free (query, FALSE);
}

static char *
write_counts (const DbaSelection *selection)
{
  g_autofree char *handle = dba_mongodb_dup_handle (selection->schema, selection->table);

  if (!is_path (selection->columns[0]))
    return NULL;

  return g_strdup_printf ("%s.aggregate([\n  {$group: {_id: \"$%s\", row_count: {$sum: 1}}},\n"
                          "  {$sort: {row_count: -1}}\n])\n",
                          handle, selection->columns[0]);
}

const DbaDialect dba_dialect_mongodb = {
  .name = "MongoDB",
  .highlighting = "dba-json",
  .vocabulary = "mongodb",
  .shell_object = "db",
  .limit_style = DBA_LIMIT_NONE,
  .select = write_selection,
  .count_values = write_counts,
  .name_quote = '"',
  .double_quoted_strings = TRUE,
  .backslash_escapes = TRUE,
  .return_ends_comment = TRUE,
  .digits_start_names = TRUE,
  .slash_comments = TRUE,
  .dashes_are_plain = TRUE,
  .regex_literals = TRUE,
  .colon_ends_keys = TRUE,
  .keeps_case = TRUE,
  .destructive_words =
      "$out $merge update updateOne updateMany replaceOne delete deleteOne deleteMany remove "
      "findAndModify findOneAndUpdate findOneAndReplace findOneAndDelete bulkWrite mapReduce drop "
      "dropIndex dropIndexes dropDatabase renameCollection collMod compact convertToCapped "
      "applyOps "
      "killOp killSessions killAllSessions shutdown setParameter updateUser dropUser dropRole "
      "updateRole revokeRolesFromUser replSetStepDown",
  .adding_words = "insert insertOne insertMany create createCollection createView createIndex "
                  "createIndexes createUser createRole grantRolesToUser",
};
