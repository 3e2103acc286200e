/* The trace of expressions and filters. An operator that is not named here blends its arguments. */

#include "engines/mongodb/dba-mongodb-trace.h"

#include "db/dba-analyzer.h"

#include <glib/gi18n.h>

/* These give their arguments, or items of them, as they are. */
#define CHOOSERS                                                                                   \
  "$first $last $min $max $push $addToSet $ifNull $arrayElemAt $slice $reverseArray "              \
  "$concatArrays $setUnion $mergeObjects"

/* So do these with the argument "input" or "output". The others only choose. */
#define SIFTERS "$filter $sortArray $firstN $lastN $minN $maxN $top $bottom $topN $bottomN"

#define MEASURES "$size $type $isArray $isNumber"
#define SCORES "textScore searchScore vectorSearchScore score geoNearDistance randVal"

gboolean
dba_mongodb_trace_goes_on (DbaMongodbTrace *self)
{
  if (dba_mongodb_flows_are_spent (self->flows))
    dba_analysis_refuse (&self->error, _ ("Split it into simpler queries."),
                         _ ("The query has too many fields and stages to check"));

  return self->error == NULL;
}

const char *
dba_mongodb_trace_name (DbaMongodbTrace *self, DbaBson value, const char *what)
{
  const char *name = dba_bson_as_text (value);

  if (name == NULL || *name == '\0')
    dba_analysis_refuse (&self->error, _ ("Write the name into the query, in quotes."),
                         _ ("What “%s” names cannot be told"), what);

  return name ?: "";
}

static DbaMongodbFlow *
note_read (DbaMongodbTrace *self, DbaMongodbFlow *flow)
{
  if (dba_mongodb_trace_goes_on (self))
    dba_mongodb_flow_collect (self->flows, flow, self->analysis->reads);

  return flow;
}

DbaMongodbFlow *
dba_mongodb_trace_field (DbaMongodbTrace *self, DbaMongodbFlow *documents, const char *path)
{
  DbaMongodbFlow *field = dba_mongodb_flow_get (self->flows, documents, path);

  dba_mongodb_trace_check_spelling (self, field);
  return note_read (self, field);
}

/* The server's own, such as NOW, hold nothing stored. */
static DbaMongodbFlow *
look_up (const DbaMongodbVariable *variables, const char *name)
{
  while (variables != NULL && !g_str_equal (variables->name, name))
    variables = variables->outer;

  return variables != NULL ? variables->value : NULL;
}

static DbaMongodbFlow *
trace_everything (DbaMongodbTrace *self, const DbaMongodbVariable *variables)
{
  DbaMongodbFlow *all = NULL;

  for (; variables != NULL; variables = variables->outer)
    all = dba_mongodb_flow_either (self->flows, all, variables->value);

  return note_read (self, dba_mongodb_flow_blend (self->flows, all));
}

/* $field.part or $$variable.part */
static DbaMongodbFlow *
trace_path (DbaMongodbTrace *self, const char *text, const DbaMongodbVariable *variables)
{
  g_auto (GStrv) parts = NULL;

  if (text[1] != '$')
    return dba_mongodb_trace_field (self, look_up (variables, "CURRENT"), text + 1);

  parts = g_strsplit (text + 2, ".", 2);
  return parts[0] != NULL && parts[1] != NULL
             ? dba_mongodb_trace_field (self, look_up (variables, parts[0]), parts[1])
             : note_read (self, look_up (variables, parts[0] ?: ""));
}

DbaMongodbVariable *
dba_mongodb_trace_let (DbaMongodbTrace *self, DbaBson definitions,
                       const DbaMongodbVariable *variables, const DbaMongodbVariable *outer)
{
  GArray *defined = g_array_new (FALSE, FALSE, sizeof (DbaMongodbVariable));
  DbaMongodbVariable *list = NULL;

  g_array_append_vals (defined, &(DbaMongodbVariable){ "" }, 1);
  DBA_BSON_FOREACH (member, definitions)
    {
      DbaMongodbFlow *value = dba_mongodb_trace_expression (self, member.value, variables);

      g_array_append_vals (defined, &(DbaMongodbVariable){ member.key, value }, 1);
    }

  list = (DbaMongodbVariable *) defined->data;
  for (guint i = 0; i < defined->len; i++)
    list[i].outer = i + 1 < defined->len ? &list[i + 1] : outer;

  return (DbaMongodbVariable *) g_array_free (defined, FALSE);
}

static DbaMongodbFlow *
trace_argument (DbaMongodbTrace *self, DbaBson arguments, const char *name,
                const DbaMongodbVariable *variables)
{
  return dba_mongodb_trace_expression (self, dba_bson_get (arguments, name), variables);
}

static const char *
get_alias (DbaMongodbTrace *self, DbaBson arguments, const char *key, const char *fallback)
{
  DbaBson alias = dba_bson_get (arguments, key);

  return dba_bson_exists (alias) ? dba_mongodb_trace_name (self, alias, key) : fallback;
}

/* $map, $reduce and the sifters, which go through an array's items. */
static DbaMongodbFlow *
trace_loop (DbaMongodbTrace *self, const char *name, DbaBson arguments,
            const DbaMongodbVariable *variables)
{
  DbaMongodbFlows *flows = self->flows;
  DbaMongodbFlow *input =
      dba_mongodb_flow_either (flows, trace_argument (self, arguments, "input", variables),
                               trace_argument (self, arguments, "output", variables));
  DbaMongodbFlow *start = trace_argument (self, arguments, "initialValue", variables);
  DbaMongodbVariable item = { get_alias (self, arguments, "as", "this"), input, variables };
  DbaMongodbVariable sum = { get_alias (self, arguments, "valueAs", "value"),
                             dba_mongodb_flow_blend (flows, start), &item };

  if (g_str_equal (name, "$map"))
    return trace_argument (self, arguments, "in", &item);

  /* What one round gives the next has been blended in already. */
  if (g_str_equal (name, "$reduce"))
    return dba_mongodb_flow_blend (
        flows,
        dba_mongodb_flow_either (flows, start, trace_argument (self, arguments, "in", &sum)));

  DBA_BSON_FOREACH (argument, arguments)
    if (!dba_bson_key_is_any (argument.key, "input output"))
      dba_mongodb_trace_expression (self, argument.value, &item);

  return input;
}

static DbaMongodbFlow *
trace_get_field (DbaMongodbTrace *self, DbaBson arguments, const DbaMongodbVariable *variables)
{
  DbaBson field = dba_bson_get (arguments, "field");
  DbaBson key = dba_bson_exists (field) ? field : arguments;
  const char *text = dba_bson_as_text (key);
  DbaMongodbFlow *input = dba_bson_exists (dba_bson_get (arguments, "input"))
                              ? trace_argument (self, arguments, "input", variables)
                              : look_up (variables, "CURRENT");
  DbaMongodbFlow *member = NULL;

  if (text != NULL && *text != '$')
    member = dba_mongodb_flow_get_member (self->flows, input, text);
  else
    member = dba_mongodb_flow_blend (
        self->flows, dba_mongodb_flow_either (self->flows, input,
                                              dba_mongodb_trace_expression (self, key, variables)));

  return note_read (self, member);
}

static DbaMongodbFlow *
trace_operator (DbaMongodbTrace *self, const char *name, DbaBson arguments,
                const DbaMongodbVariable *variables)
{
  g_autofree DbaMongodbVariable *defined = NULL;
  DbaMongodbFlow *all = NULL;

  if (dba_bson_key_is_any (name, "$literal $const"))
    return NULL;
  if (g_str_equal (name, "$meta"))
    return dba_bson_key_is_any (dba_bson_as_text (arguments), SCORES)
               ? NULL
               : trace_everything (self, variables);
  if (g_str_equal (name, "$getField"))
    return trace_get_field (self, arguments, variables);
  if (dba_bson_key_is_any (name, "$map $reduce " SIFTERS))
    return trace_loop (self, name, arguments, variables);
  if (g_str_equal (name, "$let"))
    {
      defined =
          dba_mongodb_trace_let (self, dba_bson_get (arguments, "vars"), variables, variables);
      return trace_argument (self, arguments, "in", defined);
    }

  all = dba_mongodb_trace_expression (self, arguments, variables);
  if (dba_bson_key_is_any (name, MEASURES))
    return dba_mongodb_flow_measure (self->flows, all);

  return dba_bson_key_is_any (name, CHOOSERS) ? all : dba_mongodb_flow_blend (self->flows, all);
}

DbaMongodbFlow *
dba_mongodb_trace_expression (DbaMongodbTrace *self, DbaBson expression,
                              const DbaMongodbVariable *variables)
{
  DbaMongodbFlow *fields = NULL;
  DbaMongodbFlow *others = NULL;

  /* A parameter may turn out to be text that begins with a dollar. */
  if (expression.value_type == BSON_TYPE_UNDEFINED)
    return trace_everything (self, variables);
  if (expression.value_type == BSON_TYPE_UTF8 && *expression.value.v_utf8.str == '$')
    return trace_path (self, expression.value.v_utf8.str, variables);

  DBA_BSON_FOREACH (member, expression)
    {
      DbaMongodbFlow *value = NULL;

      if (!dba_mongodb_trace_goes_on (self))
        return NULL;

      value = *member.key == '$' ? trace_operator (self, member.key, member.value, variables)
                                 : dba_mongodb_trace_expression (self, member.value, variables);
      if (*member.key == '$' || dba_bson_is_array (expression))
        others = dba_mongodb_flow_either (self->flows, others, value);
      else if (value != NULL)
        fields = dba_mongodb_flow_set (self->flows, fields, member.key, value);
    }

  return dba_mongodb_flow_either (self->flows, fields, others);
}

void
dba_mongodb_trace_filter (DbaMongodbTrace *self, DbaMongodbFlow *documents, DbaBson filter,
                          const DbaMongodbVariable *variables)
{
  DBA_BSON_FOREACH (term, filter)
    if (!dba_mongodb_trace_goes_on (self))
      return;
    else if (g_str_equal (term.key, "$expr"))
      dba_mongodb_trace_expression (self, term.value, variables);
    else if (dba_bson_is_array (filter) || dba_bson_key_is_any (term.key, "$and $or $nor"))
      dba_mongodb_trace_filter (self, documents, term.value, variables);
    else if (*term.key == '$')
      note_read (self, documents);
    else
      dba_mongodb_trace_check_comparison (self, dba_mongodb_trace_field (self, documents, term.key),
                                          term.value);
}
