// Finding encodings by name.
#include "encoding.h"

#include <strings.h>

enum { RECENT_COUNT = 8 };

const Encoding *internal_encoding = UTF8;

static bool lists_name(const char *list, const char *name) {
    for (size_t length; (length = strcspn(list, " ")); list += length + (list[length] == ' ')) {
        if (strncasecmp(list, name, length) == 0 && !name[length]) return true;
    }
    return false;
}

__attribute__((weak)) Encodings east_asian_encodings(void) { return (Encodings){0}; }

// `is_iconvs` picks those that only iconv has, or else the others.
static const Encoding *find_among(Encodings all, const char *name, bool is_iconvs) {
    for (int is_exact = 1; is_exact >= 0; is_exact--) {
        for (int index = 0; index < all.count; index++) {
            const Encoding *encoding = &all.list[index];
            if (!encoding->mime_name != is_iconvs) continue;
            if (is_exact
                    ? strcasecmp(encoding->name, name) == 0
                    : lists_name(encoding->aliases, name) || (!is_iconvs && !strcasecmp(encoding->mime_name, name)))
                return encoding;
        }
    }
    return NULL;
}

const Encoding *encoding_find(const char *name) {
    Encodings usual = {encodings, encodings_count};
    return find_among(usual, name, false) ?: find_among(usual, name, true);
}

static const Encoding *explain_absence(const char *name) {
    if (lists_name(unsupported_encodings, name)) {
        throw_error(&class_Error, "%s(): The encoding \"%s\" is not supported by php-native", current_builtin_name(),
                    name);
    } else if (!east_asian_encodings().count && lists_name(east_asian_names, name)) {
        throw_error(&class_Error, "%s(): The encoding \"%s\" was left out of this program. Build with --keep SJIS",
                    current_builtin_name(), name);
    }
    return NULL;
}

const Encoding *encoding_find_for_iconv(const char *name) {
    if (strcasecmp(name, "UTF-8") == 0) return UTF8;
    return find_among(east_asian_encodings(), name, true)
               ?: encoding_find(name) ?: find_among(east_asian_encodings(), name, false) ?: explain_absence(name);
}

// Names are mostly literals, so the last few are known by their address.
const Encoding *encoding_find_for_mbstring(String *name) {
    static struct {
        String *name;
        const Encoding *encoding;
    } recent[RECENT_COUNT];
    static unsigned oldest;
    for (int index = 0; index < RECENT_COUNT; index++)
        if (recent[index].name == name) return recent[index].encoding;
    if (name->length == 5 && memcmp(name->data, "UTF-8", 5) == 0) return UTF8;
    const Encoding *encoding = find_among((Encodings){encodings, encodings_count}, name->data, false)
                                   ?: find_among(east_asian_encodings(), name->data, false);
    if (!encoding) return explain_absence(name->data);
    unsigned slot = oldest++ % RECENT_COUNT;
    if (recent[slot].name) string_release(recent[slot].name);
    recent[slot].name = string_retain(name);
    return recent[slot].encoding = encoding;
}

const Encoding *encoding_named(String *name, int64_t position) {
    const Encoding *encoding = encoding_find_for_mbstring(name);
    if (encoding || pending_exception) return encoding;
    return REJECT_ARGUMENT(position, "must be a valid encoding, \"%s\" given", name->data);
}

Value mb_encoding_name(Value name, int64_t position) {
    const Encoding *encoding = encoding_argument(name, position);
    return encoding ? string_value(string_from_c(encoding->name)) : NULL_VALUE;
}

bool mb_encoding_exists(String *name) { return encoding_find_for_mbstring(name); }

Value php_mb_internal_encoding(Value name) {
    if (name.tag != TAG_STRING) return mb_encoding_name(name, 1);
    const Encoding *encoding = encoding_argument(name, 1);
    if (encoding) internal_encoding = encoding;
    return TRUE_VALUE;
}

Value php_mb_preferred_mime_name(String *name) {
    const Encoding *encoding = encoding_named(name, 1);
    return encoding ? string_value(string_from_c(encoding->mime_name)) : NULL_VALUE;
}

Array *php_mb_encoding_aliases(String *name) {
    const Encoding *encoding = encoding_named(name, 1);
    Array *aliases = array_new(0);
    size_t length;
    for (const char *at = encoding ? encoding->aliases : ""; (length = strcspn(at, " "));
         at += length + (at[length] == ' ')) {
        array_push(aliases, span_value(at, at + length));
    }
    return aliases;
}

Array *php_mb_list_encodings(void) {
    Array *names = array_new(encodings_count);
    Encodings groups[] = {{encodings, encodings_count}, east_asian_encodings()};
    for (Encodings *group = groups; group < groups + 2; group++) {
        for (int index = 0; index < group->count; index++)
            if (group->list[index].mime_name) array_push(names, string_value(string_from_c(group->list[index].name)));
    }
    return names;
}
