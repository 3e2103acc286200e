#include "knowledge/dba-stems.h"

#include <sqlite3.h>

#define FILLER                                                                                     \
  "a about all an and any are as at be been but by can could did do does each find for from get "  \
  "give had has have how i if in is it its list many me much my of on or our per please s say "    \
  "should show tell than that the their them there these they this those to us was we were what "  \
  "when where which who whose why will with would you your"

/* Made once, and kept for the life of the process. */
static struct
{
  GMutex lock; /* for the tokenizer, which has buffers of its own */
  sqlite3 *db;
  fts5_tokenizer methods;
  Fts5Tokenizer *porter;
} shared;

/* In a script without spaces, each character stands for a word. */
static char *
space_out (const char *text)
{
  GString *out = g_string_new (NULL);

  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    if ((guchar) *at < 0x80)
      g_string_append_c (out, *at);
    else
      g_string_append_printf (out, g_unichar_iswide (g_utf8_get_char (at)) ? " %.*s " : "%.*s",
                              (int) (g_utf8_next_char (at) - at), at);

  return g_string_free (out, FALSE);
}

static void
create_tokenizer (void)
{
  sqlite3_stmt *select = NULL;
  fts5_api *api = NULL;
  void *context = NULL;

  sqlite3_open (":memory:", &shared.db);
  sqlite3_prepare_v2 (shared.db, "SELECT fts5 (?)", -1, &select, NULL);
  sqlite3_bind_pointer (select, 1, (void *) &api, "fts5_api_ptr", NULL);
  sqlite3_step (select);
  sqlite3_finalize (select);

  if (api == NULL || api->xFindTokenizer (api, "porter", &context, &shared.methods) != SQLITE_OK
      || shared.methods.xCreate (context, NULL, 0, &shared.porter) != SQLITE_OK)
    g_error ("SQLite was built without FTS5");
}

static int
token_cb (void *stems, int flags, const char *token, int length, int start, int end)
{
  g_ptr_array_add (stems, g_strndup (token, length));
  return SQLITE_OK;
}

GStrv
dba_stems_split (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *spaced = space_out (valid);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);
  GPtrArray *stems = g_ptr_array_new ();

  if (shared.porter == NULL)
    create_tokenizer ();
  shared.methods.xTokenize (shared.porter, stems, FTS5_TOKENIZE_DOCUMENT, spaced,
                            (int) strlen (spaced), token_cb);
  g_ptr_array_add (stems, NULL);

  return (GStrv) g_ptr_array_free (stems, FALSE);
}

gboolean
dba_stems_is_filler (const char *stem)
{
  static GStrv filler;

  if (g_once_init_enter (&filler))
    g_once_init_leave (&filler, dba_stems_split (FILLER));

  return g_strv_contains ((const char *const *) filler, stem);
}

GHashTable *
dba_stems_collect (const char *text)
{
  g_auto (GStrv) stems = dba_stems_split (text);
  GHashTable *set = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (char **stem = stems; *stem != NULL; stem++)
    if (!dba_stems_is_filler (*stem))
      g_hash_table_add (set, g_strdup (*stem));

  return set;
}
