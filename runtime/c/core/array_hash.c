// Ordered hashes: see Bucket. A hole is in no chain, and has a hash that no key can have.
#include "hash_search.h"

#include <string.h>

#define HOLE_HASH 0x7fffffffu

static inline uint64_t storage_size(int64_t capacity) {
    return (uint64_t)capacity * (sizeof(Bucket) + (capacity > SMALL_HASH_LIMIT ? 2 * sizeof(uint32_t) : 0));
}

static int64_t capacity_for(int64_t count) {
    if (count <= SMALL_HASH_LIMIT) return count ? count : 4;
    array_check_size(count);
    return (int64_t)1 << (64 - __builtin_clzll((uint64_t)count - 1));
}

static inline void link_bucket(Array *hash, Bucket *bucket, uint32_t position) {
    uint32_t *head = chain_head(hash, bucket->hash);
    bucket->next = *head;
    *head = position + 1;
}

void hash_reindex(Array *hash) {
    if (is_small(hash)) return;
    memset(chain_heads(hash), 0, (size_t)hash->capacity * 2 * sizeof(uint32_t));
    Array view = *hash; // which the stores cannot alias
    for (uint32_t position = 0; position < view.used; position++) {
        Bucket *bucket = &array_buckets(&view)[position];
        if (bucket->hash != HOLE_HASH) link_bucket(&view, bucket, position);
    }
}

Array *array_new_hash(int64_t capacity) {
    capacity = capacity_for(capacity);
    Array *hash = array_allocate(ARRAY_HASH, capacity, storage_size(capacity));
    hash_reindex(hash);
    return hash;
}

INLINED void copy_buckets(Bucket *target, Array *hash) {
    for (Bucket *source = hash->data, *end = source + hash->used; source < end; source++, target++) {
        *target = *source;
        if (source->hash & STRING_HASH_BIT) string_retain((String *)source->key);
        if (source->value.tag >= TAG_STRING) target->value = value_for_copy(source->value, hash);
    }
}

bool hash_try_start_as(Array *fresh, Array *record) {
    if (record->kind != ARRAY_HASH || record->next_index != NO_NEXT_INDEX || record->count != record->used)
        return false;
    if (fresh->used || fresh->next_index != NO_NEXT_INDEX) return false;
    if (fresh->kind != ARRAY_HASH || fresh->capacity < record->count) {
        fresh->capacity = (uint32_t)capacity_for(record->count + 2);
        array_replace_storage(fresh, heap_allocate(storage_size(fresh->capacity)));
        fresh->kind = ARRAY_HASH;
    }
    copy_buckets(fresh->data, record);
    array_set_length(fresh, record->count);
    hash_reindex(fresh);
    return true;
}

Array *hash_copy(Array *hash) {
    int64_t used = hash->used, capacity = hash->capacity;
    if (is_small(hash)) capacity = used < SMALL_HASH_LIMIT ? used + 1 : used;
    Array *copy = array_allocate(ARRAY_HASH, capacity, storage_size(capacity));
    copy_buckets(copy->data, hash);
    if (!is_small(hash)) memcpy(chain_heads(copy), chain_heads(hash), (size_t)capacity * 2 * sizeof(uint32_t));
    return copy;
}

Bucket *hash_find_int(Array *hash, int64_t index) { return find_int(hash, index); }

static inline bool same_text(String *left, String *right) {
    return left == right || (left->length == right->length && bytes_equal(left->data, right->data, left->length));
}

uint8_t field_positions[1024];

Bucket *hash_find_by_text(Array *hash, String *key) {
    uint32_t code = key->hash;
    SEARCH(hash, code, same_text((String *)bucket->key, key));
}

OUTLINED Bucket *find_fresh_string(Array *hash, String *key) {
    string_compute_hash(key);
    return find_string(hash, key);
}

Bucket *hash_find_string(Array *hash, String *key) {
    if (unlikely(hash->kind != ARRAY_HASH)) return NULL;
    return likely(key->hash) ? find_string(hash, key) : find_fresh_string(hash, key);
}

// The hole that a loop stands on is kept.
static void squeeze_holes(Array *hash) {
    Bucket *buckets = hash->data;
    uint32_t kept = 0, pointer = UINT32_MAX;
    for (uint32_t position = 0; position < hash->used; position++) {
        if (position == hash->pointer) pointer = kept;
        bool is_current = unlikely(hash->iterators) && reference_loops_move(hash, position, kept);
        if (is_current || buckets[position].hash != HOLE_HASH) buckets[kept++] = buckets[position];
    }
    hash->used = kept;
    hash->pointer = pointer < kept ? pointer : kept;
}

static void storage_resize(Array *hash, int64_t capacity) {
    array_check_size(capacity);
    uint64_t size = storage_size(capacity);
    if (hash->flags & ARRAY_EMBEDDED)
        array_replace_storage(hash, memcpy(heap_allocate(size), hash->data, hash->used * sizeof(Bucket)));
    else hash->data = heap_reallocate(hash->data, size);
    hash->capacity = (uint32_t)capacity;
}

OUTLINED void hash_grow(Array *hash) {
    if (hash->count < hash->used && (!hash->iterators || reference_loops_can_move(hash))) squeeze_holes(hash);
    if (hash->used >= hash->capacity - hash->capacity / 8)
        storage_resize(hash, hash->capacity < SMALL_HASH_LIMIT ? SMALL_HASH_LIMIT : (int64_t)hash->capacity * 2);
    hash_reindex(hash);
}

void array_make_hash(Array *array) {
    if (array->kind == ARRAY_HASH) return;
    if (array->used == 0 && array->flags == ARRAY_EMBEDDED && array_storage_size(array) >= 2 * sizeof(Bucket)) {
        size_t room = array_storage_size(array) / sizeof(Bucket);
        array->capacity = room < SMALL_HASH_LIMIT ? (uint32_t)room : SMALL_HASH_LIMIT;
        array->kind = ARRAY_HASH;
        return;
    }
    if (array->used) array->next_index = array_next_index(array);
    int64_t needed = (int64_t)(array->iterators ? array->used : array->count) + 1;
    if (array->used == 0 && array->capacity > needed) needed = array->capacity;
    int64_t capacity = capacity_for(needed < SMALL_HASH_LIMIT ? SMALL_HASH_LIMIT : needed);
    Bucket *buckets = heap_allocate(storage_size(capacity));
    uint32_t used = 0, pointer = (uint32_t)(array->iterators ? array->used : array->count);
    for (uint32_t index = 0; index < array->used; index++) {
        Value value = array_raw_at(array, index);
        if (index == array->pointer) pointer = used;
        if (value.tag != TAG_UNDEF) buckets[used++] = (Bucket){value, index, int_hash(index), 0};
        else if (array->iterators) buckets[used++] = (Bucket){.hash = HOLE_HASH};
    }
    array_replace_storage(array, buckets);
    array->kind = ARRAY_HASH;
    array->capacity = (uint32_t)capacity;
    array->used = used;
    array->pointer = pointer;
    hash_reindex(array);
}

INLINED Value *add_bucket(Array *hash, Value key, Value value) {
    INVARIANT(hash->kind == ARRAY_HASH && array_find(hash, key) < 0);
    if (unlikely(hash->used == hash->capacity)) hash_grow(hash);
    uint32_t code;
    if (key.tag == TAG_STRING) {
        code = string_hash(string_retain(as_string(key)));
    } else {
        code = int_hash(key.bits);
        if (key.bits >= hash->next_index) hash->next_index = key.bits + (key.bits < INT64_MAX);
    }
    uint32_t position = hash->used++;
    hash->count++;
    Bucket *bucket = &array_buckets(hash)[position];
    *bucket = (Bucket){value, key.bits, code, 0};
    if (!is_small(hash)) link_bucket(hash, bucket, position);
    return &bucket->value;
}

void hash_add(Array *hash, Value key, OWNED Value value) { add_bucket(hash, key, value); }

Value *hash_slot(Array *hash, Value key) {
    if (key.tag == TAG_INT) {
        Bucket *bucket = find_int(hash, key.bits);
        return bucket ? &bucket->value : add_bucket(hash, int_value(key.bits), NULL_VALUE);
    }
    string_hash(as_string(key));
    Bucket *bucket = find_string(hash, as_string(key));
    return bucket ? &bucket->value : add_bucket(hash, string_value(as_string(key)), NULL_VALUE);
}

void hash_assign_string(Array *hash, String *key, OWNED Value value, const Site *site) {
    current_site = site;
    string_hash(key);
    Bucket *bucket = find_string(hash, key);
    if (bucket) op_slot_assign(&bucket->value, value, NULL, site);
    else add_bucket(hash, string_value(key), value);
}

void hash_union(Array *hash, Array *other) {
    if (other->count > hash->capacity && other->count > SMALL_HASH_LIMIT) {
        storage_resize(hash, capacity_for(other->count));
        hash_reindex(hash);
    }
    for (Bucket *bucket = other->data, *end = bucket + other->used; bucket < end; bucket++) {
        if (bucket->hash == HOLE_HASH) continue;
        Value key = bucket_key(bucket);
        if (!(key.tag == TAG_INT ? find_int(hash, key.bits) : find_string(hash, as_string(key))))
            add_bucket(hash, key, value_retain(value_unshared(bucket->value)));
    }
}

void hash_unlink(Array *hash, Bucket *bucket) {
    if (!is_small(hash)) {
        uint32_t *link = chain_head(hash, bucket->hash);
        while (&array_buckets(hash)[*link - 1] != bucket) link = &array_buckets(hash)[*link - 1].next;
        *link = bucket->next;
    }
    if (bucket->hash & STRING_HASH_BIT) string_release((String *)bucket->key);
    bucket->hash = HOLE_HASH;
}
