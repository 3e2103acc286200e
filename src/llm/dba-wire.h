#pragma once

#include "llm/dba-endpoint.h"
#include "llm/dba-reply.h"

/* One provider's way of speaking. Only src/llm and its tests use this. */
struct _DbaWire
{
  DbaEventFormat format;
  const char *key_header; /* NULL for a bearer token */

  /* The wire's paths begin with their own version, so one that ends a base URL is dropped. */
  gboolean versioned_paths;

  /* May be NULL. */
  void (*add_headers) (const DbaModelConfig *config, SoupMessageHeaders *headers);

  /* Fills @body. Returns: the path to post it to. */
  char *(*write_request) (const DbaEndpoint *endpoint, const DbaRequest *request, JsonObject *body);
  void (*read_event) (DbaReply *reply, JsonObject *event);

  /* Whether, by its name, the server runs that model itself. NULL where it may be a gateway. */
  gboolean (*runs_itself) (const char *model);

  /* The rest block. */

  /* Corrects the guesses in @traits from what the server says. May be NULL. */
  gboolean (*load_traits) (const DbaEndpoint *endpoint, DbaModelTraits *traits, GError **error);
  gboolean (*list) (const DbaEndpoint *endpoint, GStrvBuilder *names, GError **error);

  /* Adds each text's JsonArray to @vectors. NULL if there are no embeddings. */
  gboolean (*embed) (const DbaEndpoint *endpoint, JsonArray *texts, JsonArray *vectors,
                     GError **error);

  /* For a server that we run ourselves; otherwise NULL. */
  gboolean (*open) (DbaEndpoint *endpoint, GError **error);
  void (*close) (DbaEndpoint *endpoint);
};

extern const DbaWire dba_anthropic_wire;
extern const DbaWire dba_chat_wire;
extern const DbaWire dba_gemini_wire;
extern const DbaWire dba_local_wire;
extern const DbaWire dba_ollama_wire;
extern const DbaWire dba_openrouter_wire;
extern const DbaWire dba_responses_wire;

/* Below this many parameters a model counts as small, and is sampled at this temperature, for it
 * invents fewer columns so. */
#define DBA_SMALL_MODEL_PARAMETERS G_GINT64_CONSTANT (10000000000)
#define DBA_SMALL_MODEL_TEMPERATURE 0.2

/* What the wires share. */

/* Adds "temperature" to @object, unless the provider's own is wanted. */
void dba_wire_set_temperature (const DbaEndpoint *endpoint, JsonObject *object);

/* The opaque parts of @message if this very model wrote them, else NULL. */
JsonObject *dba_wire_get_native (const DbaEndpoint *endpoint, const DbaMessage *message);

/* The call's arguments; an empty object if they are not one, for servers refuse such a history. */
JsonObject *dba_wire_parse_arguments (const DbaToolCall *call);

/* The same as text, which is the model's own when that is sound. */
const char *dba_wire_get_arguments (const DbaToolCall *call);

/* Sets the name, description and schema of tool @index in @declaration. */
void dba_wire_declare_tool (JsonObject *declaration, JsonArray *tools, guint index,
                            const char *schema_member);

/* The list @member of the last of @turns if that has @role, or else of a new turn. */
JsonArray *dba_wire_continue_turn (JsonArray *turns, const char *role, const char *member);

/* Adds every element of @from, which may be NULL. */
void dba_wire_append_all (JsonArray *to, JsonArray *from);

/* Returns: a new member of @object, or element of @array, that holds {"type": @type}. */
JsonObject *dba_wire_add_typed (JsonObject *object, const char *name, const char *type);
JsonObject *dba_wire_append_typed (JsonArray *array, const char *type);

/* Most lists of models do not say what each is for, so this goes by the name, which may be NULL. */
gboolean dba_wire_is_chat_model (const char *name);

/* Adds the "id" of each such entry. */
void dba_wire_add_chat_models (GStrvBuilder *names, JsonArray *entries);

/* The parts of Chat Completions that other wires speak too. */
typedef void (*DbaChatMessageFunc) (JsonObject *out, const DbaMessage *message, JsonObject *native);

void dba_chat_write_messages (const DbaEndpoint *endpoint, const DbaRequest *request,
                              DbaChatMessageFunc write, JsonObject *body);
char *dba_chat_write_request (const DbaEndpoint *endpoint, const DbaRequest *request,
                              JsonObject *body);
void dba_chat_write_tools (JsonArray *tools, JsonObject *body);
void dba_chat_read_event (DbaReply *reply, JsonObject *event);
gboolean dba_chat_load_traits (const DbaEndpoint *endpoint, DbaModelTraits *traits, GError **error);
gboolean dba_chat_list (const DbaEndpoint *endpoint, GStrvBuilder *names, GError **error);
gboolean dba_chat_embed (const DbaEndpoint *endpoint, JsonArray *texts, JsonArray *vectors,
                         GError **error);
