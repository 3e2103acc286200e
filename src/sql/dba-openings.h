#pragma once

/* A regular expression, without groups, for how a query begins in the languages that are not SQL:
 * MongoDB's shell, Flux, a JSON request, and a request of Elasticsearch's console. It is for
 * finding one in prose, so it leaves out what other code might begin with too. */
#define DBA_NATIVE_OPENING                                                                         \
  "(?:db\\.[^\\n]{0,200}?\\b(?:find|findOne|aggregate|countDocuments|estimatedDocumentCount"       \
  "|distinct|runCommand)\\("                                                                       \
  "|(?:import \"[\\w/]+\"\\s+)*from\\s*\\(\\s*bucket\\s*:"                                         \
  "|\\{\\s*\"(?:index|collection|find|aggregate)\"\\s*:\\s*\""                                     \
  "|(?:GET|POST) +\\S*_(?:search|count)\\b)"
