#pragma once

#include "llm/dba-message.h"

#include <gio/gio.h>

/* A row of the provider table. */
typedef struct _DbaWire DbaWire;
typedef struct
{
  const char *id; /* such as "openai", "ollama", "local" or "compatible" */
  const char *title;
  const char *base_url;     /* the default; NULL if there is none */
  const char *key_variable; /* such as "OPENAI_API_KEY"; NULL if it needs no key */
  const char *url_variable; /* such as "OLLAMA_BASE_URL", or NULL */
  const DbaWire *wire;
  const char *key_page; /* where a person gets a key, or NULL */
} DbaProvider;

/* The ids of the two rows that have a part to play: the one that runs a file on this machine, and
 * the one for any address that a person gives. */
#define DBA_PROVIDER_LOCAL "local"
#define DBA_PROVIDER_COMPATIBLE "compatible"

/* Ends in NULL. */
const DbaProvider *const *dba_providers_get_all (void);
const DbaProvider *dba_providers_find (const char *id);

typedef struct
{
  const DbaProvider *provider;
  const char *name;     /* what the person calls it: the provider's id, or a saved gateway's name */
  const char *model;    /* NULL takes the first that the server lists, where that makes sense */
  const char *base_url; /* NULL for the provider's own */
  const char *api_key;
  const char *referer; /* OpenRouter's attribution headers */
  const char *app_title;
  const char *api_version; /* Gemini */
  gboolean greedy;         /* see dba_model_set_greedy() */
} DbaModelConfig;

/* What to call the provider in a sentence: its title, or a saved gateway's name. */
const char *dba_model_config_get_title (const DbaModelConfig *config);

/* What to call a model, which may be NULL: a local one is named by a catalog id or a whole path. */
char *dba_model_dup_title (const char *provider_name, const char *model);

/* One model of one provider. Usable from any thread; making one does no I/O. */
#define DBA_TYPE_MODEL (dba_model_get_type ())
G_DECLARE_FINAL_TYPE (DbaModel, dba_model, DBA, MODEL, GObject)

/* DBA_ERROR_AUTH if the provider needs a key and has none. */
DbaModel *dba_model_new (const DbaModelConfig *config, GError **error);

/* With the defaults filled in. A model left to the server is NULL until the traits are loaded. */
const DbaModelConfig *dba_model_get_config (DbaModel *self);

/* Asks for temperature 0, so that runs can be compared; call it before the model is used. OpenAI
 * and Anthropic are not asked, as their reasoning models refuse the setting. */
void dba_model_set_greedy (DbaModel *self);

/* Whether prompts stay on this machine: our own server, or an Ollama on loopback that does not pass
 * the model on to its cloud. Any other server may be a gateway, so it does not count. */
gboolean dba_model_is_local (DbaModel *self);

typedef struct
{
  guint context_tokens; /* a cautious guess when the server does not say */
  gboolean calls_tools; /* FALSE: offer no tools, and ask for output that follows a schema */
  gboolean small;       /* does better with a short prompt and few tools */
  gboolean relayed;     /* the server passes prompts on to another machine */
} DbaModelTraits;

/* Blocks the first time, when it may ask or start the server. */
gboolean dba_model_load_traits (DbaModel *self, DbaModelTraits *traits, GCancellable *cancellable,
                                GError **error);

typedef struct
{
  const char *system;
  GPtrArray *messages;         /* of DbaMessage */
  JsonArray *tools;            /* of {"name", "description", "parameters"}; may be NULL */
  gboolean no_tool_calls;      /* the tools stay declared, but the reply must be text */
  JsonObject *response_schema; /* constrains the reply's text; may be NULL */
  guint max_output_tokens;     /* 0 for the provider's default */
} DbaRequest;

typedef enum
{
  DBA_MODEL_EVENT_TEXT,      /* more of the reply, in whole characters */
  DBA_MODEL_EVENT_REASONING, /* more of its reasoning */
  DBA_MODEL_EVENT_STATUS,    /* why we are waiting, for the person */
  DBA_MODEL_EVENT_SENT,      /* @text is a request's exact body, and @url where it went */
} DbaModelEvent;

/* Called on the thread that blocks. */
typedef void (*DbaModelFunc) (DbaModelEvent event, const char *text, const char *url,
                              gpointer user_data);

/* Blocks. Starts a server of our own, as the other calls would, but tells @func why it takes time.
 */
gboolean dba_model_warm_up (DbaModel *self, DbaModelFunc func, gpointer user_data,
                            GCancellable *cancellable, GError **error);

/* These block; any thread. A stream that breaks off is an error, never a short reply. */
DbaMessage *dba_model_complete (DbaModel *self, const DbaRequest *request, DbaModelFunc func,
                                gpointer user_data, GCancellable *cancellable, GError **error);

/* The names of the chat models that the provider offers now. */
GStrv dba_model_list (DbaModel *self, GCancellable *cancellable, GError **error);

/* The model must be one made for embeddings. Returns: a GArray of float for each text. */
GPtrArray *dba_model_embed (DbaModel *self, const char *const *texts, DbaModelFunc func,
                            gpointer user_data, GCancellable *cancellable, GError **error);
