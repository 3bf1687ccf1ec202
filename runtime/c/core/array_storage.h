// What the vectors of array.c and the hashes of array_hash.c need of each other, and what rearranging builtins need.
#pragma once

#include "../php.h"

// Storage up to this size shares one block with the Array.
enum { EMBEDDED_LIMIT = HEAP_EXACT_LIMIT - sizeof(Array) };

static inline size_t vector_element_size(int kind) { return kind == ARRAY_VALUES ? sizeof(Value) : sizeof(int64_t); }

static inline int vector_kind_for(Value value) {
    return value.tag == TAG_INT ? ARRAY_INTS : value.tag == TAG_FLOAT ? ARRAY_FLOATS : ARRAY_VALUES;
}

static inline size_t array_shift_distance(Array *array) {
    return unlikely(array->flags & ARRAY_SHIFTED) ? ((size_t *)array->data)[-1] : 0;
}

static inline Array *array_allocate(int kind, int64_t capacity, uint64_t bytes) {
    bool embedded = bytes <= EMBEDDED_LIMIT;
    Array *array = heap_allocate(sizeof(Array) + (embedded ? bytes : 0));
    *array = (Array){.refcount = 1,
                     .kind = (uint8_t)kind,
                     .flags = embedded ? ARRAY_EMBEDDED : 0,
                     .data = embedded ? array + 1 : heap_allocate(bytes),
                     .capacity = (uint32_t)capacity,
                     .next_index = NO_NEXT_INDEX};
    return array;
}

// What a copy of `source` holds in place of `value`. A reference to the source itself has to stay one.
static inline Value value_for_copy(Value value, Array *source) {
    if (value.tag < TAG_STRING) return value;
    if (unlikely(value.tag == TAG_REF) && as_ref(value)->value.bits != (int64_t)source) value = value_unshared(value);
    return value_retain(value);
}

void array_check_size(int64_t capacity);
size_t array_storage_size(Array *array); // from `data` on
void array_replace_storage(Array *array, void *data);
void array_clear(Array *array); // its elements must be held elsewhere too
void array_trim_holes(Array *array);

void vector_reserve(Array *vector, int64_t capacity);
void vector_make_fit(Array *vector, Value value);
void vector_box(Array *vector);       // makes it ARRAY_VALUES
Value vector_take_first(Array *flat); // in constant time; the others are renumbered

void array_make_hash(Array *array);
Array *hash_copy(Array *hash);
// Copies a record, a hash without holes or int keys, into an array that has never held anything. False for any other.
bool hash_try_start_as(Array *fresh, Array *record);
void hash_union(Array *hash, Array *other_hash);
void hash_reindex(Array *hash); // after its buckets were rearranged

void hash_add(Array *hash, Value key, OWNED Value value); // the key must be absent
void hash_unlink(Array *hash, Bucket *bucket);
