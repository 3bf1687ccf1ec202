// fnmatch(), byte by byte.
#include <ctype.h>
#include <fnmatch.h>
#include <stdbool.h>

static int folded(char byte, int flags) {
    return flags & FNM_CASEFOLD ? tolower((unsigned char)byte) : (unsigned char)byte;
}

static int take_literal(const char **pattern, int flags) {
    if (**pattern == '\\' && (*pattern)[1] && !(flags & FNM_NOESCAPE)) ++*pattern;
    return folded(*(*pattern)++, flags);
}

// What follows the set that `at` is in, or NULL if nothing closes it.
static const char *take_set(const char *at, int byte, int flags, bool *matches) {
    bool is_negated = *at == '!' || *at == '^', has_byte = false;
    at += is_negated;
    do {
        if (!*at) return NULL;
        int low = take_literal(&at, flags), high = low;
        if (*at == '-' && at[1] && at[1] != ']') at++, high = take_literal(&at, flags);
        has_byte |= low <= byte && byte <= high;
    } while (*at != ']');
    *matches = has_byte != is_negated;
    return at + 1;
}

// Takes one item that is not a star. A byte that is `guarded` matches only itself.
static bool take_item(const char **pattern, char byte, bool is_guarded, int flags) {
    bool matches;
    const char *rest = **pattern == '[' ? take_set(*pattern + 1, folded(byte, flags), flags, &matches) : NULL;
    if (rest) return *pattern = rest, matches && !is_guarded;
    if (**pattern == '?') return ++*pattern, !is_guarded;
    return **pattern && take_literal(pattern, flags) == folded(byte, flags);
}

static bool is_guarded(const char *name, const char *at, int flags) {
    if (*at == '/') return flags & FNM_PATHNAME;
    return *at == '.' && (flags & FNM_PERIOD) && (at == name || ((flags & FNM_PATHNAME) && at[-1] == '/'));
}

// After a mismatch only the latest star needs to take more.
int windows_fnmatch(const char *pattern, const char *name, int flags) {
    const char *at = name, *after_star = NULL, *star_end = NULL;
    while (*at || *pattern) {
        if (*pattern == '*') {
            if (*at == '.' && is_guarded(name, at, flags)) return 1;
            after_star = ++pattern;
            star_end = at;
        } else if (*at && take_item(&pattern, *at, is_guarded(name, at, flags), flags)) {
            at++;
        } else if (after_star && *star_end && !is_guarded(name, star_end, flags)) {
            pattern = after_star;
            at = ++star_end;
        } else {
            return 1;
        }
    }
    return 0;
}
