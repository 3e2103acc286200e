#pragma once

#include "knowledge/dba-lessons.h"

/* What a search looks for. */

/* @text in valid UTF-8, followed by the meaning of each term of the glossary that it uses. */
char *dba_search_words_explain (const char *text, DbaLessons *lessons);

/* Returns: (element-type utf8): its words once each, without those that only hold it together. */
GPtrArray *dba_search_words_split (const char *text);
