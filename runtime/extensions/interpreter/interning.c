// One String for each name and short literal of all loaded code, so that most comparisons of keys are of addresses.
#include "unit.h"

#include <string.h>

typedef struct {
    String *string; // counted
    uint32_t hash;
    uint32_t holder; // the number of the last unit that took a count
} Interned;

static Interned *table;
static uint32_t capacity, count, count_after_sweep;

static uint32_t hash_bytes(const char *bytes, int64_t length) {
    uint64_t hash = length;
    for (; length >= 8; bytes += 8, length -= 8) {
        hash = (hash ^ bytes_load_word(bytes)) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    uint64_t rest = 0;
    while (length) rest = rest << 8 | (uint8_t)bytes[--length];
    return (hash ^ rest) * 0x9e3779b97f4a7c15 >> 32;
}

// Drops the strings that nothing else holds.
static void rebuild(uint32_t new_capacity) {
    Interned *old = table, *end = table + capacity;
    table = allocate_zeroed(new_capacity * sizeof(Interned));
    capacity = new_capacity;
    count = 0;
    for (Interned *entry = old; entry < end; entry++) {
        if (!entry->string) continue;
        if (entry->string->refcount == 1) {
            string_release(entry->string);
            continue;
        }
        uint32_t probe = entry->hash & (capacity - 1);
        while (table[probe].string) probe = (probe + 1) & (capacity - 1);
        table[probe] = *entry;
        count++;
    }
    count_after_sweep = count;
    heap_free(old);
}

void interned_strings_sweep(void) {
    if (count > count_after_sweep + capacity / 8) rebuild(capacity);
}

String *unit_intern(Unit *unit, const char *bytes, int64_t length) {
    if (length <= 1) return length ? string_of_byte(*bytes) : (String *)&empty_string;
    if (unlikely(count >= capacity / 2)) rebuild(capacity ? capacity * 2 : 512);
    uint32_t hash = hash_bytes(bytes, length), probe = hash & (capacity - 1);
    for (; table[probe].string; probe = (probe + 1) & (capacity - 1)) {
        String *known = table[probe].string;
        if (table[probe].hash == hash && known->length == length && !memcmp(known->data, bytes, length)) break;
    }
    Interned *entry = &table[probe];
    if (!entry->string) {
        *entry = (Interned){string_new(bytes, length), hash, 0};
        string_hash(entry->string);
        count++;
    }
    if (entry->holder != unit->number) unit_string(unit, string_retain(entry->string));
    entry->holder = unit->number;
    return entry->string;
}
