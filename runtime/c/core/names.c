// Tables of classes, functions and members: entries in order, and an open index of twice their capacity.
#include "loaded.h"

#include <string.h>

void *allocate_zeroed(size_t size) { return memset(heap_allocate(size ? size : 1), 0, size); }

void mark_remove(Mark **list, Mark *mark) {
    while (*list != mark) list = &(*list)->next;
    *list = mark->next;
}

enum { INTERNED_COUNT = 4096, INTERNED_WORDS = 16384, LONGEST_INTERNED = 128, MOST_PROBES = 4 };

// A program can compute any number of names, so only the first ones are kept.
OUTLINED String *interned_add(String **place, String *name) {
    static uint64_t words[INTERNED_WORDS];
    static size_t used;
    size_t size = sizeof(String) + (size_t)name->length + 1, word_count = (size + 7) / 8;
    if (name->length > LONGEST_INTERNED || used + word_count > INTERNED_WORDS) return name;
    *place = memcpy(&words[used], name, size);
    (*place)->refcount = IMMORTAL_COUNT;
    used += word_count;
    return *place;
}

String *name_intern(String *name) {
    static String *interned[INTERNED_COUNT];
    uint32_t hash = string_hash(name);
    for (uint32_t probe = 0; probe < MOST_PROBES; probe++) {
        String **place = &interned[(hash + probe) % INTERNED_COUNT], *known = *place;
        if (!known) return interned_add(place, name);
        if (known->hash == hash && known->length == name->length && bytes_equal(known->data, name->data, name->length))
            return known;
    }
    return name;
}

// Setting the case bit of every byte also merges a few other characters, which only costs a comparison.
INLINED uint32_t hash_ignoring_case(const char *bytes, int64_t length) {
    uint64_t hash = length, word = 0;
    for (; length >= 8; bytes += 8, length -= 8) {
        memcpy(&word, bytes, 8);
        hash = (hash ^ (word | 0x2020202020202020)) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    if (length >= 4) word = bytes_load_half(bytes) | (uint64_t)bytes_load_half(bytes + length - 4) << 32;
    else word = length ? (uint8_t)bytes[0] | (uint8_t)bytes[length / 2] << 8 | (uint8_t)bytes[length - 1] << 16 : 0;
    word |= 0x2020202020202020;
    return (hash ^ word) * 0x9e3779b97f4a7c15 >> 32;
}

static bool bytes_equal_ignoring_case(const char *left, const char *right, int64_t length) {
    if (bytes_equal(left, right, length)) return true;
    for (int64_t index = 0; index < length; index++) {
        uint8_t folded = left[index] | 0x20;
        if (left[index] != right[index] && (folded != (right[index] | 0x20) || folded < 'a' || folded > 'z'))
            return false;
    }
    return true;
}

static uint32_t name_hash(const NameTable *table, String *name) {
    return table->is_exact ? string_hash(name) : hash_ignoring_case(name->data, name->length);
}

INLINED NameEntry *entry_search(const NameTable *table, const char *bytes, int64_t length, uint32_t hash,
                                bool is_exact) {
    if (!table->count) return NULL;
    uint32_t mask = table->capacity * 2 - 1;
    for (uint32_t probe = hash & mask; table->index[probe]; probe = (probe + 1) & mask) {
        NameEntry *entry = &table->entries[table->index[probe] - 1];
        if (entry->hash != hash || entry->name->length != length) continue;
        const char *stored = entry->name->data;
        if (stored == bytes || (is_exact ? bytes_equal : bytes_equal_ignoring_case)(stored, bytes, length))
            return entry;
    }
    return NULL;
}

static NameEntry *entry_find(const NameTable *table, const char *bytes, int64_t length, uint32_t hash) {
    return entry_search(table, bytes, length, hash, table->is_exact);
}

void *names_find_bytes(const NameTable *table, const char *bytes, int64_t length) {
    NameEntry *entry = entry_search(table, bytes, length, hash_ignoring_case(bytes, length), false);
    return entry ? entry->item : NULL;
}

void *names_find(const NameTable *table, String *name) {
    if (!table->is_exact) return names_find_bytes(table, name->data, name->length);
    NameEntry *entry = entry_search(table, name->data, name->length, string_hash(name), true);
    return entry ? entry->item : NULL;
}

void *names_find_declared(const NameTable *table, String *name) {
    typedef struct {
        const NameTable *table;
        String *name;
        void *item;
    } Known;
    static Known recent[1024];
    name = name_interned(name);
    Known *known = &recent[(uintptr_t)name / 8 % 1024];
    if (likely(known->name == name && known->table == table)) return known->item;
    int64_t skipped = name->data[0] == '\\';
    void *item = names_find_bytes(table, name->data + skipped, name->length - skipped);
    if (item && is_immortal(name)) *known = (Known){table, name, item};
    return item;
}

static void index_add(NameTable *table, uint32_t position) {
    uint32_t mask = table->capacity * 2 - 1, probe = table->entries[position].hash & mask;
    while (table->index[probe]) probe = (probe + 1) & mask;
    table->index[probe] = position + 1;
}

static NameTable resized_copy(const NameTable *table, uint32_t capacity) {
    NameTable copy = *table;
    copy.capacity = capacity;
    copy.entries = allocate_zeroed(capacity * (sizeof(NameEntry) + 2 * sizeof(uint32_t)));
    copy.index = (uint32_t *)(copy.entries + capacity);
    for (uint32_t position = 0; position < table->count; position++) {
        copy.entries[position] = table->entries[position];
        index_add(&copy, position);
    }
    return copy;
}

NameTable names_copy(const NameTable *table) { return table->count ? resized_copy(table, table->capacity) : *table; }

void names_free(NameTable *table) {
    for (uint32_t position = 0; position < table->count; position++) string_release(table->entries[position].name);
    heap_free(table->entries);
}

bool names_add(NameTable *table, String *name, void *item) {
    uint32_t hash = name_hash(table, name);
    if (entry_find(table, name->data, name->length, hash)) return false;
    if (table->count == table->capacity) {
        NameEntry *old_entries = table->entries;
        *table = resized_copy(table, table->capacity ? table->capacity * 2 : 4);
        heap_free(old_entries);
    }
    table->entries[table->count] = (NameEntry){string_retain(name), item, hash};
    index_add(table, table->count++);
    return true;
}

void names_replace(NameTable *table, String *name, void *item) {
    if (!names_add(table, name, item)) entry_find(table, name->data, name->length, name_hash(table, name))->item = item;
}
