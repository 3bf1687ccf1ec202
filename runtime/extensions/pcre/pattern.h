// Compiled patterns, and stepping through the matches in a subject.
//
// All searches share one vector of offsets, so a match must be read before any PHP code runs.
#pragma once

#include "../standard/utf8.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    PREG_PATTERN_ORDER = 1,
    PREG_SET_ORDER = 2,
    PREG_OFFSET_CAPTURE = 256,
    PREG_UNMATCHED_AS_NULL = 512,
};

typedef enum {
    PREG_NO_ERROR,
    PREG_INTERNAL_ERROR,
    PREG_BACKTRACK_LIMIT_ERROR,
    PREG_RECURSION_LIMIT_ERROR,
    PREG_BAD_UTF8_ERROR,
    PREG_BAD_UTF8_OFFSET_ERROR,
    PREG_JIT_STACKLIMIT_ERROR,
} PregError;

typedef struct {
    pcre2_code *code;
    int64_t users;
    int64_t group_count;   // with the whole match
    String **names;        // by group; NULL if none has a name
    ArrayLiteral **shapes; // the keys of a match, by how many groups it lists; each made on first use
    bool is_utf, is_jitted, has_duplicate_names, has_marks;
} Pattern;

typedef struct {
    Pattern *pattern;
    String *subject;
    size_t position;
    bool after_empty; // the last match was empty, so the next one must move on
    bool is_checked;  // the subject is known to be fit for the pattern
    bool failed;
    int64_t count; // of the last match: one more than its highest group that took part
    const size_t *offsets;
} Search;

extern PregError preg_error;

// Valid until PHP code runs, unless `users` is raised. Warns and gives NULL if it does not compile.
BORROWED Pattern *pattern_find(String *source);
void pattern_release(Pattern *pattern);

Search search_start(Pattern *pattern, String *subject, size_t position);
bool search_next(Search *search);
Array *search_groups(Search *search, int64_t flags); // as `preg_match` lists them
Value search_mark(void);                             // the name that the last match passed, or UNDEF
