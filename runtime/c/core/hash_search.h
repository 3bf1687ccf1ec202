// Searching a hash, for the few functions that do it in line.
#pragma once

#include "array_storage.h"
#include "members.h"

#include <string.h>

#define GOLDEN_RATIO 0x9e3779b97f4a7c15

static inline uint32_t int_hash(int64_t index) {
    return (uint32_t)((uint64_t)index + (((uint64_t)index >> 30) * GOLDEN_RATIO >> 34)) & 0x3fffffff;
}

static inline bool is_small(Array *hash) { return hash->capacity <= SMALL_HASH_LIMIT; }
static inline uint32_t *chain_heads(Array *hash) { return (uint32_t *)(array_buckets(hash) + hash->capacity); }

// Ints below the number of chains get one each, in order, which suits the cache. Higher bits shift such runs at random,
// so that multiples of a power of two are spread out.
INLINED uint32_t *chain_head(Array *hash, uint32_t code) {
    uint32_t mask = hash->capacity * 2 - 1;
    if (!(code & STRING_HASH_BIT)) code += (uint32_t)((code & ~mask) * GOLDEN_RATIO >> 37);
    return &chain_heads(hash)[code & mask];
}

// Gives the first bucket for which `matches` holds, or NULL.
#define SEARCH(hash, code, matches)                                                                                    \
    do {                                                                                                               \
        Bucket *bucket = array_buckets(hash), *buckets = bucket;                                                       \
        if (is_small(hash)) {                                                                                          \
            for (Bucket *end = bucket + hash->used; bucket < end; bucket++)                                            \
                if (bucket->hash == code && (matches)) return bucket;                                                  \
            return NULL;                                                                                               \
        }                                                                                                              \
        for (size_t link = *chain_head(hash, code); link; link = bucket->next) {                                       \
            bucket = &buckets[link - 1];                                                                               \
            if (bucket->hash == code && (matches)) return bucket;                                                      \
        }                                                                                                              \
        return NULL;                                                                                                   \
    } while (0)

INLINED Bucket *find_int(Array *hash, int64_t index) {
    uint32_t code = int_hash(index);
    SEARCH(hash, code, bucket->key == index);
}

Bucket *hash_find_by_text(Array *hash, String *key);

INLINED Bucket *scan_for_hash(Array *hash, uint32_t code) { SEARCH(hash, code, true); }

// In a larger hash, the place of a key is worth noting only for a literal, and only while it fits a byte.
enum { LARGEST_RECORD = 32, LARGEST_TABLE_OF_NAMES = 256 };

INLINED Bucket *find_by_hash(Array *hash, String *key) {
    uint32_t code = key->hash;
    if (!(code & STRING_HASH_BIT)) __builtin_unreachable();
    if (hash->capacity > LARGEST_RECORD && (hash->capacity > LARGEST_TABLE_OF_NAMES || !is_immortal(key)))
        return scan_for_hash(hash, code);
    uint8_t *last = &field_positions[code % sizeof field_positions];
    if (likely(*last < hash->used && array_buckets(hash)[*last].hash == code)) return &array_buckets(hash)[*last];
    Bucket *bucket = scan_for_hash(hash, code);
    if (bucket) *last = (uint8_t)(bucket - array_buckets(hash));
    return bucket;
}

// C and compiled code have separate literals. The one last asked for becomes the key, to be found by its address.
INLINED Bucket *adopt_key(Bucket *bucket, String *key) {
    String *found = (String *)bucket->key;
    if (is_immortal(key) && is_immortal(found)) {
        found->refcount--;
        bucket->key = (int64_t)string_retain(key);
    }
    return bucket;
}

// The key has its hash. This makes no call that returns, so it saves no registers.
INLINED Bucket *find_string(Array *hash, String *key) {
    Bucket *bucket = find_by_hash(hash, key);
    if (!bucket || likely(bucket->key == (int64_t)key)) return bucket;
    String *found = (String *)bucket->key;
    int64_t length = key->length;
    // With its terminator, a string of 3 to 15 bytes is two overlapping loads.
    if (found->length == length && (uint64_t)(length - 3) <= 12) {
        bool same = length < 7
                        ? bytes_load_half(found->data) == bytes_load_half(key->data) &&
                              bytes_load_half(found->data + length - 3) == bytes_load_half(key->data + length - 3)
                        : bytes_load_word(found->data) == bytes_load_word(key->data) &&
                              bytes_load_word(found->data + length - 7) == bytes_load_word(key->data + length - 7);
        if (likely(same)) return adopt_key(bucket, key);
    }
    if (found->length == length && (uint64_t)(length - 1) <= 1 && memcmp(found->data, key->data, 2) == 0) return bucket;
    return hash_find_by_text(hash, key);
}
