#include "llm/dba-wire.h"

#include <glib/gi18n.h>

#define COMPATIBLE_TITLE N_ ("OpenAI-compatible server")

static const DbaProvider *const providers[] = {
  &(const DbaProvider){
      .id = DBA_PROVIDER_LOCAL,
      .title = "llama.cpp",
      .base_url = "http://localhost/v1",
      .wire = &dba_local_wire,
  },
  &(const DbaProvider){
      .id = "ollama",
      .title = "Ollama",
      .base_url = "http://127.0.0.1:11434",
      .url_variable = "OLLAMA_BASE_URL",
      .wire = &dba_ollama_wire,
  },
  &(const DbaProvider){
      .id = "anthropic",
      .title = "Anthropic",
      .base_url = "https://api.anthropic.com",
      .key_variable = "ANTHROPIC_API_KEY",
      .key_page = "https://console.anthropic.com/settings/keys",
      .wire = &dba_anthropic_wire,
  },
  &(const DbaProvider){
      .id = "gemini",
      .title = "Gemini",
      .base_url = "https://generativelanguage.googleapis.com",
      .key_variable = "GEMINI_API_KEY",
      .key_page = "https://aistudio.google.com/apikey",
      .wire = &dba_gemini_wire,
  },
  &(const DbaProvider){
      .id = "openai",
      .title = "OpenAI",
      .base_url = "https://api.openai.com/v1",
      .key_variable = "OPENAI_API_KEY",
      .key_page = "https://platform.openai.com/api-keys",
      .wire = &dba_responses_wire,
  },
  &(const DbaProvider){
      .id = "openrouter",
      .title = "OpenRouter",
      .base_url = "https://openrouter.ai/api/v1",
      .key_variable = "OPENROUTER_API_KEY",
      .key_page = "https://openrouter.ai/keys",
      .wire = &dba_openrouter_wire,
  },
  &(const DbaProvider){
      .id = DBA_PROVIDER_COMPATIBLE,
      .wire = &dba_chat_wire,
      .title = COMPATIBLE_TITLE,
  },
  NULL,
};

const DbaProvider *const *
dba_providers_get_all (void)
{
  return providers;
}

const DbaProvider *
dba_providers_find (const char *id)
{
  for (gsize i = 0; providers[i] != NULL; i++)
    if (g_strcmp0 (providers[i]->id, id) == 0)
      return providers[i];

  return NULL;
}

const char *
dba_model_config_get_title (const DbaModelConfig *config)
{
  if (config->name != NULL && !g_str_equal (config->name, config->provider->id))
    return config->name;

  return _ (config->provider->title);
}
