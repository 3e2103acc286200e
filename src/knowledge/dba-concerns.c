#include "knowledge/dba-concerns.h"

#include "guard/dba-personal.h"
#include "knowledge/dba-name-words.h"

#include <glib/gi18n.h>

#define WIDE_COLUMNS 100
#define MIN_REPEATS 3

typedef enum
{
  PLAIN_CREDENTIAL,
  PROTECTED_CREDENTIAL,
  PERSONAL_DATA,
  ACCESS_CONTROL,
  NO_PRIMARY_KEY,
  BROKEN_KEY,
  MISTYPED_KEY,
  UNDECLARED_KEY,
  MONEY_IN_FLOAT,
  NO_TRANSACTIONS,
  UNINDEXED_KEY,
  TIME_IN_TEXT,
  POLYMORPHIC_KEY,
  REPEATED_COLUMNS,
  WIDE_TABLE,
} Kind;

static const DbaConcernKind kinds[] = {
  [PLAIN_CREDENTIAL] = { "credential", TRUE, N_ ("Credentials that may be readable"),
                         N_ ("The names suggest passwords, keys or tokens, and say nothing of "
                             "hashing or encryption. Check how they are stored.") },
  [PROTECTED_CREDENTIAL] = { "protected_credential", TRUE, N_ ("Hashed or encrypted credentials"),
                             N_ ("A copy can be attacked offline, so few accounts should read "
                                 "them.") },
  [PERSONAL_DATA] = { "personal_data", TRUE, N_ ("Personal data"),
                      N_ ("The names suggest data about people. Limit who reads it, and how long "
                          "it is kept.") },
  [ACCESS_CONTROL] = { "access_control", TRUE, N_ ("Tables that may grant access"),
                       N_ ("Whoever can write to them may be able to raise their own rights.") },
  [NO_PRIMARY_KEY] = { "no_primary_key", FALSE, N_ ("No primary key"),
                       N_ ("Rows cannot be told apart for certain, so duplicates can creep in and "
                           "multiply a join.") },
  [BROKEN_KEY] = { "broken_key", FALSE, N_ ("Foreign keys that lead nowhere"),
                   N_ ("The table or column that they name is not in the catalog.") },
  [MISTYPED_KEY] = { "mistyped_key", FALSE, N_ ("Keys whose types differ"),
                     N_ ("A join has to convert one side and may lose its index, and a narrower "
                         "integer runs out first.") },
  [UNDECLARED_KEY] = { "undeclared_key", FALSE, N_ ("Likely foreign keys that are not declared"),
                       N_ ("They are guessed from the names. Nothing stops them from pointing at "
                           "a row that is gone.") },
  [MONEY_IN_FLOAT] = { "money_in_float", FALSE, N_ ("Money in floating point"),
                       N_ ("Most amounts cannot be held exactly, so sums drift. Use a decimal "
                           "type, or whole cents.") },
  [NO_TRANSACTIONS] = { "no_transactions", FALSE, N_ ("Tables that cannot roll back"),
                        N_ ("A write that fails leaves them half changed.") },
  [UNINDEXED_KEY] = { "unindexed_key", FALSE, N_ ("Foreign keys without an index"),
                      N_ ("Finding the rows that refer to a row, as deleting it does, reads the "
                          "whole table.") },
  [TIME_IN_TEXT] = { "time_in_text", FALSE, N_ ("Dates kept as text"),
                     N_ ("Nothing checks them, and they sort and compare as text does.") },
  [POLYMORPHIC_KEY] = { "polymorphic_key", FALSE, N_ ("References to rows of several tables"),
                        N_ ("One column names the kind of row and another its id, which no "
                            "foreign key can check.") },
  [REPEATED_COLUMNS] = { "repeated_columns", FALSE, N_ ("Numbered columns"),
                         N_ ("They look like a list, which would be easier to search as rows of a "
                             "table of its own.") },
  [WIDE_TABLE] = { "wide_table", FALSE, N_ ("Very wide tables"),
                   N_ ("So many columns often mean that several things share one table.") },
  { 0 },
};

/* A name is matched as its words in lower case, each with a space before and after it. */
typedef enum
{
  CREDENTIAL_NAME,
  PROTECTED_NAME,
  PERSONAL_NAME,
  MONEY_NAME,
  TIME_NAME,
  ACCESS_NAME,
  FLOAT_TYPE,
  STRING_TYPE,
  N_PATTERNS
} Pattern;

static const char *const patterns[] = {
  [CREDENTIAL_NAME] = " (passw(or)?d|passphrase|passcode|pwd|pass|pin|secret|salt|cv[vc]"
                      "|(access|auth|refresh)?token|(api|access|private|secret) ?key) ",
  [PROTECTED_NAME] = " (hash(ed)?|digest|enc|encrypted|crypt|salt) ",
  [PERSONAL_NAME] = " (dob|birth ?(date|day)|date of birth|salary|(first|last|sur) ?name) $",
  [MONEY_NAME] = " (price|amount|cost|total|subtotal|balance|salary|wage|fee|revenue|payment|tax"
                 "|budget|freight|refund)s? ((usd|eur|gbp|due|paid|net|gross) )?$",
  [TIME_NAME] = " (date|timestamp|\\w+ed (at|on)) $",
  [ACCESS_NAME] = " (roles?|permissions?|privileges?|acls?|access control) ",
  [FLOAT_TYPE] = "^ (real|float[48]?|double) ",
  [STRING_TYPE] = "^ (text|n?(var)?char|character) ",
};

typedef struct
{
  DbaCatalog *catalog;
  DbaJoins *joins;
  GRegex *regexes[N_PATTERNS];
  GPtrArray *found;
  const DbaTable *table;
} Search;

const DbaConcernKind *
dba_concern_kinds_get_all (void)
{
  return kinds;
}

static gboolean
matches (Search *self, Pattern pattern, const char *name)
{
  g_autoptr (GString) words = g_string_new (" ");

  dba_name_words_append (words, name);
  return g_regex_match (self->regexes[pattern], words->str, 0, NULL);
}

static void
concern_free (gpointer concern)
{
  g_ptr_array_unref (((DbaConcern *) concern)->columns);
  g_free (concern);
}

/* @column may be NULL. */
static DbaConcern *
add (Search *self, Kind kind, const char *column)
{
  DbaConcern *concern = g_new (DbaConcern, 1);

  *concern = (DbaConcern){ &kinds[kind], self->table, g_ptr_array_new () };
  if (column != NULL)
    g_ptr_array_add (concern->columns, (gpointer) column);
  g_ptr_array_add (self->found, concern);

  return concern;
}

static void
add_link (Search *self, Kind kind, const DbaJoin *link)
{
  DbaConcern *concern = add (self, kind, NULL);

  g_ptr_array_extend (concern->columns, link->columns, NULL, NULL);
  concern->link = link;
}

static void
check_polymorphism (Search *self, const DbaTableColumn *column)
{
  g_autofree char *stem = g_strndup (column->name, strlen (column->name) - strlen ("type"));
  g_autofree char *name = g_strconcat (stem, "id", NULL);
  const DbaTableColumn *id = dba_table_get_column (self->table, name);

  if (id != NULL && !id->primary_key && !dba_joins_use (self->joins, self->table, name))
    g_ptr_array_add (add (self, POLYMORPHIC_KEY, column->name)->columns, (gpointer) id->name);
}

static void
check_column (Search *self, const DbaTableColumn *column)
{
  const char *name = column->name;
  gboolean is_personal = dba_personal_name_matches (name, column->type);

  if (is_personal && matches (self, CREDENTIAL_NAME, name))
    add (self, matches (self, PROTECTED_NAME, name) ? PROTECTED_CREDENTIAL : PLAIN_CREDENTIAL,
         name);
  else if (is_personal || matches (self, PERSONAL_NAME, name))
    add (self, PERSONAL_DATA, name);

  if (column->kind == DBA_KIND_NUMBER && matches (self, FLOAT_TYPE, column->type)
      && matches (self, MONEY_NAME, name))
    add (self, MONEY_IN_FLOAT, name);
  if (column->kind == DBA_KIND_TEXT && !self->catalog->dialect->loose_types
      && matches (self, TIME_NAME, name) && matches (self, STRING_TYPE, column->type))
    add (self, TIME_IN_TEXT, name);
  if (g_str_has_suffix (name, "_type"))
    check_polymorphism (self, column);
}

/* In bytes; 0 for any other type. */
static guint
get_integer_size (const DbaTableColumn *column)
{
  static const char *const types[] = { "tinyint", "smallint", "mediumint", "int", [7] = "bigint" };

  for (guint i = 0; column->kind == DBA_KIND_NUMBER && i < G_N_ELEMENTS (types); i++)
    if (types[i] != NULL && g_str_has_prefix (column->type, types[i]))
      return i + 1;

  return 0;
}

static gboolean
types_clash (Search *self, const DbaTableColumn *column, const DbaTableColumn *target)
{
  if (column->kind != target->kind)
    return column->kind != DBA_KIND_NULL && target->kind != DBA_KIND_NULL;

  return !self->catalog->dialect->loose_types && get_integer_size (column) > 0
         && get_integer_size (column) < get_integer_size (target);
}

/* A sole primary key needs none: on SQLite it may be the row's own id. */
static gboolean
is_indexed (const DbaTable *table, GPtrArray *columns)
{
  gboolean is_key = TRUE, has_key = FALSE;

  for (guint i = 0; i < table->indexes->len; i++)
    {
      GPtrArray *indexed = ((DbaIndex *) table->indexes->pdata[i])->columns;

      if (indexed->len > 0
          && g_ptr_array_find_with_equal_func (columns, indexed->pdata[0], g_str_equal, NULL))
        return TRUE;
    }

  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      has_key |= column->primary_key;
      is_key &= !column->primary_key
                || g_ptr_array_find_with_equal_func (columns, column->name, g_str_equal, NULL);
    }

  return has_key && is_key;
}

static void
check_link (Search *self, const DbaJoin *link)
{
  for (guint i = 0; i < link->columns->len; i++)
    {
      const DbaTableColumn *column = dba_table_get_column (link->table, link->columns->pdata[i]);
      const DbaTableColumn *target =
          dba_table_get_column (link->target, link->target_columns->pdata[i]);

      if (column != NULL && (target == NULL || types_clash (self, column, target)))
        {
          add_link (self, target == NULL ? BROKEN_KEY : MISTYPED_KEY, link);
          break;
        }
    }

  if (link->key == NULL)
    add_link (self, UNDECLARED_KEY, link);
  else if (!is_indexed (link->table, link->columns))
    add_link (self, UNINDEXED_KEY, link);
}

static void
check_keys (Search *self)
{
  GPtrArray *joins = dba_joins_get_from (self->joins, self->table);

  for (guint i = 0; i < joins->len; i++)
    check_link (self, joins->pdata[i]);

  for (guint i = 0; i < self->table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = self->table->foreign_keys->pdata[i];

      /* Another schema may be one that this account, or the catalog, does not reach. */
      if (g_strcmp0 (key->target_schema, self->table->schema) == 0
          && dba_catalog_get_table (self->catalog, key->target_schema, key->target_table) == NULL)
        g_ptr_array_extend (add (self, BROKEN_KEY, NULL)->columns, key->columns, NULL, NULL);
    }
}

/* phone1, phone2 and phone3; the lines of an address are parts, and no list. */
static void
check_repeats (Search *self, const char *first)
{
  g_autofree char *stem = g_strndup (first, strlen (first) - 1);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  while (names->len < MIN_REPEATS)
    {
      g_autofree char *name = g_strdup_printf ("%s%u", stem, names->len + 1);
      const DbaTableColumn *column = dba_table_get_column (self->table, name);

      if (column == NULL)
        return;
      g_ptr_array_add (names, (gpointer) column->name);
    }

  if (*stem != '\0' && !g_ascii_isdigit (stem[strlen (stem) - 1]) && !strcasestr (stem, "addr"))
    g_ptr_array_extend (add (self, REPEATED_COLUMNS, NULL)->columns, names, NULL, NULL);
}

static void
check_table (Search *self)
{
  const DbaTable *table = self->table;
  gboolean has_key = FALSE;

  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      has_key |= column->primary_key;
      check_column (self, column);
      if (g_str_has_suffix (column->name, "1"))
        check_repeats (self, column->name);
    }

  check_keys (self);
  if (!has_key)
    add (self, NO_PRIMARY_KEY, NULL);
  if (table->cannot_roll_back)
    add (self, NO_TRANSACTIONS, NULL);
  if (table->columns->len > WIDE_COLUMNS)
    add (self, WIDE_TABLE, NULL);
  if (matches (self, ACCESS_NAME, table->name))
    add (self, ACCESS_CONTROL, NULL);
}

GPtrArray *
dba_concerns_find (DbaCatalog *catalog, DbaJoins *joins)
{
  Search self = { catalog, joins, .found = g_ptr_array_new_with_free_func (concern_free) };

  for (guint i = 0; i < N_PATTERNS; i++)
    self.regexes[i] = g_regex_new (patterns[i], 0, 0, NULL);

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      self.table = catalog->tables->pdata[i];
      if (self.table->kind == DBA_TABLE_TABLE)
        check_table (&self);
    }

  for (guint i = 0; i < N_PATTERNS; i++)
    g_regex_unref (self.regexes[i]);

  return self.found;
}
