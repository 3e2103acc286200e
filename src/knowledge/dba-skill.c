#include "knowledge/dba-skill.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>
#include <yaml.h>

#define MAX_FRONT_BYTES 16000
#define MAX_DESCRIPTION_CHARS 1024
#define ARGUMENTS "$ARGUMENTS"

static const char *const sources[][2] = {
  [DBA_SKILL_BUNDLED] = { "bundled", N_ ("Bundled") },
  [DBA_SKILL_PERSONAL] = { "personal", N_ ("Personal") },
  [DBA_SKILL_PROJECT] = { "project", N_ ("Project") },
};

void
dba_skill_free (DbaSkill *self)
{
  g_free (self->name);
  g_free (self->description);
  g_free (self->body);
  g_free (self->path);
  g_free (self);
}

static char *
replace (const char *text, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);

  return g_regex_replace (regex, text, -1, 0, replacement, 0, NULL);
}

static gboolean
fail (GError **error, const char *message)
{
  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, message);
  return FALSE;
}

static gboolean
is_fence (char *line)
{
  return line != NULL && g_str_has_prefix (line, "---")
         && line[3 + strspn (line + 3, "- \t")] == '\0';
}

/* The front matter keeps an empty line for each before it, so that YAML counts as the file does. */
static char *
split (const char *text, char **body, GError **error)
{
  g_autofree char *plain = replace (text, "\\r\\n?", "\n");
  g_auto (GStrv) lines = g_strsplit (plain, "\n", -1);
  g_autoptr (GString) front = g_string_new ("\n");
  char **line = lines;

  for (; *line != NULL && *g_strstrip (*line) == '\0'; line++)
    g_string_append_c (front, '\n');
  if (!is_fence (*line))
    {
      fail (error, _ ("it must begin with a line of ---, and a description under that"));
      return NULL;
    }

  for (line++; *line != NULL && !is_fence (*line); line++)
    g_string_append_printf (front, "%s\n", *line);
  if (*line == NULL || front->len > MAX_FRONT_BYTES)
    {
      fail (error, _ ("no second line of --- ends its front matter within 16 kB"));
      return NULL;
    }

  *body = g_strstrip (g_strjoinv ("\n", line + 1));
  return g_strdup (front->str);
}

/* NULL unless the top mapping has text under that key. */
static char *
dup_value (yaml_document_t *document, const char *name)
{
  yaml_node_t *root = yaml_document_get_root_node (document);

  if (root == NULL || root->type != YAML_MAPPING_NODE)
    return NULL;

  for (yaml_node_pair_t *pair = root->data.mapping.pairs.start; pair < root->data.mapping.pairs.top;
       pair++)
    {
      yaml_node_t *key = yaml_document_get_node (document, pair->key);
      yaml_node_t *value = yaml_document_get_node (document, pair->value);
      g_autofree char *valid = NULL;

      if (key->type != YAML_SCALAR_NODE || value->type != YAML_SCALAR_NODE
          || g_ascii_strcasecmp ((const char *) key->data.scalar.value, name) != 0)
        continue;

      valid = g_utf8_make_valid ((const char *) value->data.scalar.value, -1);
      if (*g_strstrip (valid) != '\0')
        return replace (valid, "[\\s\\p{Cc}]+", " ");
    }

  return NULL;
}

/* A forbidden character is met before any line has been counted. */
static gsize
find_mistake (const yaml_parser_t *parser, const char *front)
{
  gsize line = parser->problem_mark.line + 1;

  for (gsize i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++)
    line += front[i] == '\n';

  return line;
}

static gboolean
read_yaml (DbaSkill *self, const char *front, GError **error)
{
  g_autofree char *hidden = NULL;
  yaml_document_t document;
  yaml_parser_t parser;
  gboolean loaded = FALSE;

  yaml_parser_initialize (&parser);
  yaml_parser_set_input_string (&parser, (const unsigned char *) front, strlen (front));
  loaded = yaml_parser_load (&parser, &document);
  if (!loaded)
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("line %zu is not YAML: %s"),
                 find_mistake (&parser, front), parser.problem);
  yaml_parser_delete (&parser);
  if (!loaded)
    return FALSE;

  self->name = dup_value (&document, "name");
  self->description = dup_value (&document, "description");
  hidden = dup_value (&document, "disable-model-invocation");
  self->only_by_name = g_ascii_strcasecmp (hidden ?: "", "true") == 0;
  yaml_document_delete (&document);
  return TRUE;
}

/* People write `description: Use when: …` and `description: "Top ten" reports`, which other agents
 * accept. In a folded block such a value is only text. */
static gboolean
read_front (DbaSkill *self, const char *written, GError **error)
{
  g_autofree char *front = replace (written, "\\x{a0}", " ");
  g_autofree char *folded =
      replace (front, "^([\\w-]+):[ \\t]++(?![|>]|([\"']).*\\2[ \\t]*$)(.+)$", "\\1: >-\n \\3");
  g_autoptr (GError) failure = NULL;

  if (read_yaml (self, front, &failure) || read_yaml (self, folded, NULL))
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
settle_name (DbaSkill *self, const char *folder_name, GError **error)
{
  g_autofree char *written = g_steal_pointer (&self->name) ?: g_utf8_make_valid (folder_name, -1);

  self->name = g_strdelimit (g_utf8_strdown (written, -1), " ", '-');
  if (g_regex_match_simple ("^[\\p{L}\\p{N}][\\p{L}\\p{N}_.-]{0,63}\\z", self->name, 0, 0))
    return TRUE;

  return fail (error, _ ("its name must be up to 64 letters, digits and hyphens"));
}

DbaSkill *
dba_skill_parse (const char *text, const char *folder_name, GError **error)
{
  g_autoptr (DbaSkill) self = g_new0 (DbaSkill, 1);
  g_autofree char *front = split (text, &self->body, error);

  if (front == NULL || !read_front (self, front, error) || !settle_name (self, folder_name, error))
    return NULL;

  if (self->description == NULL)
    fail (error, _ ("its front matter has no “description: …”"));
  else if (g_utf8_strlen (self->description, -1) > MAX_DESCRIPTION_CHARS)
    fail (error, _ ("its description is longer than 1,024 characters"));
  else if (*self->body == '\0')
    fail (error, _ ("no instructions follow its front matter"));
  else
    return g_steal_pointer (&self);

  return NULL;
}

char *
dba_skill_dup_instructions (const DbaSkill *self, const char *arguments)
{
  g_autofree char *folder = self->path != NULL ? g_path_get_dirname (self->path) : NULL;
  g_autofree char *shown = folder != NULL ? g_filename_display_name (folder) : NULL;
  g_auto (GStrv) pieces = g_strsplit (self->body, ARGUMENTS, -1);
  g_autofree char *body = g_strjoinv (arguments ?: "what the person asked about", pieces);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "The instructions of the skill \"%s\":\n\n%s\n", self->name, body);
  if (shown != NULL)
    g_string_append_printf (
        text, "\nFiles that they name are in %s, for read_file if you have it.\n", shown);

  return g_string_free (text, FALSE);
}

const char *
dba_skill_get_source_id (const DbaSkill *self)
{
  return sources[self->source][0];
}

const char *
dba_skill_get_source_title (const DbaSkill *self)
{
  return _ (sources[self->source][1]);
}
