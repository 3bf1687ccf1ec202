// The time zones of the build machine. src/toolchain/zone-data.ts packs them, and describes the format.
#include "core/process.h"

#include <string.h>
#include <zone-data.h>

static const char *const pack_end = zone_pack + sizeof zone_pack - 1;

static const char *content_of(const char *entry, int64_t *length) {
    const unsigned char *size = (const unsigned char *)entry + strlen(entry) + 1;
    *length = size[0] << 24 | size[1] << 16 | size[2] << 8 | size[3];
    return (const char *)size + 4;
}

static const char *next_entry(const char *entry) {
    int64_t length;
    const char *content = content_of(entry, &length);
    return content + length;
}

static NameTable *entries(void) {
    static NameTable table;
    for (const char *entry = table.count ? pack_end : zone_pack; entry < pack_end; entry = next_entry(entry)) {
        String *name = string_from_c(entry);
        names_add(&table, name, (void *)entry);
        string_release(name);
    }
    return &table;
}

static const char *find(const char *name, size_t length) { return names_find_bytes(entries(), name, length); }

Value php___zone_spelling(String *name) {
    const char *entry = name->data[0] == '#' ? NULL : find(name->data, name->length);
    return entry ? string_value(string_from_c(entry)) : NULL_VALUE;
}

String *php___zone_content(String *name) {
    int64_t length;
    const char *content = content_of(find(name->data, name->length), &length);
    if (length && content[0] == '=') content = content_of(find(content + 1, length - 1), &length);
    return string_new(content, length);
}

Array *php___zone_names(void) {
    Array *names = array_new(0);
    for (const char *entry = zone_pack; entry < pack_end; entry = next_entry(entry)) {
        if (entry[0] != '#') array_push(names, string_value(string_from_c(entry)));
    }
    return names;
}
