#include "sql/dba-quote.h"

#include "sql/dba-lexer.h"

#include <string.h>

/* What at least one dialect reserves. */
static const char keywords[] =
    "accessible add all alter analyse analyze and any array as asc asensitive asymmetric "
    "attach authorization autoincrement before begin between bigint binary blob both by call "
    "cascade case cast change char character check collate collation column commit "
    "concurrently condition conflict constraint continue convert create cross cube cume_dist "
    "current_catalog current_date current_role current_schema current_time current_timestamp "
    "current_user cursor database databases day_hour day_microsecond day_minute day_second "
    "dec decimal declare default deferrable delayed delete delete_domain_id dense_rank desc "
    "describe detach deterministic distinct distinctrow div do do_domain_ids double drop dual "
    "each else elseif empty enclosed end escape escaped except exists exit explain false "
    "fetch filter first_value float float4 float8 for force foreign freeze from full fulltext "
    "function generated get glob grant group grouping groups having high_priority "
    "hour_microsecond hour_minute hour_second if ignore ignore_domain_ids ilike in index "
    "indexed infile initially inner inout insensitive insert int int1 int2 int3 int4 int8 "
    "integer intersect interval into io_after_gtids io_before_gtids is isnull iterate join "
    "json_table key keys kill lag last_value lateral lead leading leave left like limit "
    "linear lines load localtime localtimestamp lock long longblob longtext loop low_priority "
    "manual master_bind master_ssl_verify_server_cert match maxvalue mediumblob mediumint "
    "mediumtext middleint minute_microsecond minute_second mod modifies natural "
    "no_write_to_binlog not nothing notnull nth_value ntile null numeric of offset on only "
    "optimize optimizer_costs option optionally or order out outer outfile over overlaps "
    "page_checksum parallel parse_vcol_expr partition percent_rank placing portion pragma "
    "precision primary procedure purge qualify raise range rank read read_write reads real "
    "recursive ref_system_id references regexp release rename repeat replace require resignal "
    "restrict return returning revoke right rlike rollback row row_number rows schema schemas "
    "second_microsecond select sensitive separator session_user set show signal similar "
    "smallint some spatial specific sql sql_big_result sql_calc_found_rows sql_small_result "
    "sqlexception sqlstate sqlwarning ssl starting stats_auto_recalc stats_persistent "
    "stats_sample_pages stored straight_join symmetric system system_user table tablesample "
    "terminated then tinyblob tinyint tinytext to trailing transaction trigger true truncate "
    "undo union unique unlock unsigned update usage use user using utc_date utc_time "
    "utc_timestamp vacuum values varbinary varchar varcharacter variadic varying vector "
    "verbose view virtual when where while window with write xor year_month zerofill";

static GHashTable *
get_keywords (void)
{
  static GHashTable *set;

  if (g_once_init_enter (&set))
    {
      GHashTable *made = g_hash_table_new (g_str_hash, g_str_equal);
      g_autofree char **words = g_strsplit (keywords, " ", -1);

      for (char **word = words; *word != NULL; word++)
        g_hash_table_add (made, *word);
      g_once_init_leave (&set, made);
    }

  return set;
}

gboolean
dba_sql_is_keyword (const char *word, gssize length)
{
  g_autofree char *lower = g_ascii_strdown (word, length);

  return g_hash_table_contains (get_keywords (), lower);
}

static gboolean
can_be_bare (const DbaDialect *dialect, const char *name)
{
  /* MySQL reads _utf8 and its like as the start of a string. */
  if (!g_ascii_isalpha (*name))
    return FALSE;

  for (const char *p = name; *p != '\0'; p++)
    if ((!g_ascii_isalnum (*p) && *p != '_') || (dialect->folds_to_lower && g_ascii_isupper (*p))
        || (dialect->folds_to_upper && g_ascii_islower (*p)))
      return FALSE;

  return !dba_sql_is_keyword (name, -1) && !dba_word_is_any (name, dialect->reserved);
}

static void
append_quoted (GString *sql, const DbaDialect *dialect, char quote, const char *text, gsize length)
{
  gboolean backslashes = quote == '\'' ? dialect->backslash_escapes : dialect->escapes_in_names;

  g_string_append_c (sql, quote);
  for (gsize i = 0; i < length; i++)
    {
      char c = text[i];

      /* GoogleSQL allows no line break between single quotes, and has no \0. */
      if (dialect->triple_quotes && (c == '\0' || c == '\n' || c == '\r'))
        g_string_append (sql, c == '\0' ? "\\x00" : c == '\n' ? "\\n" : "\\r");
      else if (c == '\0')
        g_string_append (sql, backslashes ? "\\0" : dialect->nul_in_text);
      else
        {
          if (c == quote || (backslashes && c == '\\'))
            g_string_append_c (sql, dialect->escapes_in_names ? '\\' : c);
          g_string_append_c (sql, c);
        }
    }
  g_string_append_c (sql, quote);
}

char *
dba_sql_quote_name (const DbaDialect *dialect, const char *name)
{
  GString *sql = NULL;

  if (can_be_bare (dialect, name))
    return g_strdup (name);

  sql = g_string_new (NULL);
  append_quoted (sql, dialect, dialect->name_quote, name, strlen (name));
  return g_string_free (sql, FALSE);
}

char *
dba_sql_quote_table (const DbaDialect *dialect, const char *schema, const char *name)
{
  g_autofree char *quoted_schema = schema != NULL ? dba_sql_quote_name (dialect, schema) : NULL;
  g_autofree char *quoted = dba_sql_quote_name (dialect, name);

  return schema != NULL ? g_strconcat (quoted_schema, ".", quoted, NULL)
                        : g_steal_pointer (&quoted);
}

static gboolean
needs_national_string (const DbaDialect *dialect, const char *text, gsize length)
{
  for (gsize i = 0; dialect->narrow_strings && i < length; i++)
    if ((guchar) text[i] >= 0x80)
      return TRUE;

  return FALSE;
}

void
dba_sql_append_text (GString *sql, const DbaDialect *dialect, const char *text, gssize length)
{
  gsize n = length < 0 ? strlen (text) : (gsize) length;

  if (length > 0 && !dialect->backslash_escapes && dialect->nul_in_text == NULL
      && memchr (text, '\0', length) != NULL)
    {
      /* A NUL would end the statement. */
      g_string_append (sql, "CAST(");
      dba_sql_append_binary (sql, dialect, text, n);
      g_string_append (sql, " AS TEXT)");
    }
  else
    {
      g_string_append (sql, needs_national_string (dialect, text, n) ? "N" : "");
      append_quoted (sql, dialect, '\'', text, n);
    }
}

void
dba_sql_append_binary (GString *sql, const DbaDialect *dialect, const char *bytes, gsize length)
{
  static const char digits[] = "0123456789abcdef";

  /* X'..' is a bit string on PostgreSQL. */
  g_string_append (sql, dialect->binary_open ?: dialect->dollar_quotes ? "'\\x" : "X'");
  for (gsize i = 0; i < length; i++)
    {
      g_string_append_c (sql, digits[(guchar) bytes[i] >> 4]);
      g_string_append_c (sql, digits[bytes[i] & 0xF]);
    }
  g_string_append (sql, dialect->binary_close ?: "'");
}
