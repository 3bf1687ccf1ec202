// Grapheme clusters, as UAX 29 defines them for Unicode 15.1.
#pragma once

#include "tables.h"

const char *grapheme_end(const char *at, const char *end); // of the one that starts at `at`
int64_t grapheme_count(const char *at, const char *end);
const char *grapheme_skip(const char *at, const char *end, int64_t count);        // stops at `end`
const char *grapheme_skip_back(const char *start, const char *at, int64_t count); // of valid text; stops at `start`
