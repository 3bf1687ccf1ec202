// Questions about a path's text, and tables of paths, by the rules of the target's system.
#pragma once

#include "../php.h"

#include <os_traits.h>

// It does not start from the working folder.
static inline bool path_is_rooted(const char *path) { return os_is_separator(path[0]) || os_volume_length(path); }

// Of an absolute path: no folder holds it.
static inline bool path_is_top(String *path) { return path->length <= os_volume_length(path->data) + 1; }

// The same for all spellings of an absolute path. Only the case of ASCII letters is ignored.
static inline String *path_identity(OWNED String *path) {
    if (!OS_PATHS_IGNORE_CASE) return path;
    String *lower = string_lower(path);
    string_release(path);
    return lower;
}

static inline BORROWED Value path_find(Array *table, String *path) {
    if (!OS_PATHS_IGNORE_CASE) return array_get_string(table, path);
    String *key = string_lower(path);
    Value found = array_get_string(table, key);
    string_release(key);
    return found;
}

// The folders above the executable have other names than those above the entry had. This follows a path that has
// climbed out of them and comes down by their old names. Any other is given back as it is.
String *path_renamed(String *absolute_path);
BORROWED Value path_find_carried(Array *table, String *absolute_path); // as it is, or else renamed

static inline Value *path_slot(Array *table, String *path) {
    String *key = path_identity(string_retain(path));
    Value *slot = array_slot(table, string_value(key));
    string_release(key);
    return slot;
}

static inline void path_remove(Array *table, String *path) {
    String *key = path_identity(string_retain(path));
    array_remove(table, string_value(key));
    string_release(key);
}
