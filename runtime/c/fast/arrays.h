// The fast paths of arrays. Vectors are handled inline; a hash costs one call.
#pragma once

#define LOOKUP __attribute__((pure))

// Small hashes are mostly records of a few shapes, so a key is first sought where it was last found in any of them.
extern uint8_t field_positions[1024];

// These give the bucket, or NULL. The second takes an array of any kind.
LOOKUP Bucket *hash_find_int(Array *hash, int64_t index);
LOOKUP Bucket *hash_find_string(Array *hash, String *key);
LOOKUP BORROWED Value array_get_numeric(Array *array, String *text);
LOOKUP BORROWED Value numeric_string_to_key(String *string);
LOOKUP int64_t array_skip_holes(Array *array, int64_t position);
Value *hash_slot(Array *hash, Value key);
void hash_assign_string(Array *hash, String *key, OWNED Value value, const Site *site);
Value *vector_slot(Array *vector, Value key);
void vector_set(Array *vector, Value key, OWNED Value value);
void array_push_slow(Array *array, OWNED Value value);
void array_destroy(Array *array);
Array *array_literal_build(ArrayLiteral *literal);

FAST int64_t *array_words(Array *array) { return array->data; } // of ARRAY_INTS and ARRAY_FLOATS
FAST Value *array_values(Array *array) { return array->data; }
FAST Bucket *array_buckets(Array *array) { return array->data; }

FAST BORROWED Value bucket_key(Bucket *bucket) {
    return (Value){bucket->key, bucket->hash & STRING_HASH_BIT ? TAG_STRING : TAG_INT};
}

FAST Array *array_retain(Array *array) {
    array->refcount++;
    return array;
}

FAST void array_release(OWNED Array *array) {
    INVARIANT(array->refcount > 0 && array->count <= array->used && array->used <= array->capacity);
    if (--array->refcount == 0) array_free(array);
}

FAST Array *array_own(OWNED Array *array) {
    if (likely(array->refcount == 1)) return array;
    array->refcount--;
    return array_copy(array);
}

FAST Array *array_own_slot(Value *slot) {
    if (unlikely(as_array(*slot)->refcount != 1)) slot->bits = (int64_t)array_own(as_array(*slot));
    return as_array(*slot);
}

FAST bool array_is_flat(Array *array) { return array->kind != ARRAY_HASH && array->count == array->used; }
FAST void array_set_length(Array *vector, int64_t length) { vector->count = vector->used = (uint32_t)length; }

FAST bool string_may_be_index(String *string) { return (unsigned char)(string->data[0] - '-') <= '9' - '-'; }

FAST BORROWED Value string_to_key(String *string) {
    return unlikely(string_may_be_index(string)) ? numeric_string_to_key(string) : string_value(string);
}

FAST BORROWED Value array_get_int(Array *array, int64_t index) {
    if (likely(array->kind != ARRAY_HASH)) {
        if (unlikely((uint64_t)index >= array->used)) return UNDEF_VALUE;
        if (array->kind == ARRAY_VALUES) return array_values(array)[index];
        return (Value){array_words(array)[index], TAG_INT + (array->kind & 1)};
    }
    Bucket *bucket = hash_find_int(array, index);
    return bucket ? bucket->value : UNDEF_VALUE;
}

// The bucket, if a record has this very string at the place where it was last found.
FAST Bucket *hash_guess_field(Array *array, String *key) {
    uint32_t position = field_positions[key->hash % sizeof field_positions];
    if (array->kind != ARRAY_HASH || position >= array->used) return NULL;
    Bucket *bucket = &array_buckets(array)[position];
    return bucket->key == (int64_t)key && (bucket->hash & STRING_HASH_BIT) ? bucket : NULL;
}

FAST Bucket *hash_find_field(Array *array, String *key) {
    return hash_guess_field(array, key) ?: hash_find_string(array, key);
}

FAST BORROWED Value array_get_string(Array *array, String *key) {
    Bucket *bucket = hash_find_string(array, key);
    return bucket ? bucket->value : UNDEF_VALUE;
}

FAST BORROWED Value array_get(Array *array, Value key) {
    return key.tag == TAG_INT ? array_get_int(array, key.bits) : array_get_string(array, as_string(key));
}

// Like `array_get`, for a string that may be numeric.
FAST BORROWED Value array_get_text(Array *array, String *text) {
    Bucket *bucket = hash_find_field(array, text);
    if (likely(bucket)) return bucket->value;
    return string_may_be_index(text) ? array_get_numeric(array, text) : UNDEF_VALUE;
}

FAST bool array_holds_unboxed(Array *array, Value value) {
    return (value.tag == TAG_INT && array->kind == ARRAY_INTS) ||
           (value.tag == TAG_FLOAT && array->kind == ARRAY_FLOATS);
}

// Appends to a vector that has room and the right kind; otherwise the value stays with the caller.
FAST bool array_try_push(Array *array, Value value) {
    uint32_t used = array->used;
    if (unlikely(used >= array->capacity || array->next_index > used)) return false;
    if (array_holds_unboxed(array, value)) array_words(array)[used] = value.bits;
    else if (likely(array->kind == ARRAY_VALUES)) array_values(array)[used] = value;
    else return false;
    array->used = used + 1;
    array->count++;
    return true;
}

FAST void array_push(Array *array, OWNED Value value) {
    INVARIANT(array->refcount < IMMORTAL_COUNT / 2 && value.tag != TAG_UNDEF);
    if (unlikely(!array_try_push(array, value))) array_push_slow(array, value);
}

FAST Value *array_slot(Array *array, Value key) {
    return array->kind == ARRAY_HASH ? hash_slot(array, key) : vector_slot(array, key);
}

FAST void slot_replace(Value *slot, OWNED Value value) {
    Value old = *slot;
    *slot = value;
    value_release(old);
}

FAST void array_set(Array *array, Value key, OWNED Value value) {
    INVARIANT(array->refcount < IMMORTAL_COUNT / 2 && (key.tag == TAG_INT || key.tag == TAG_STRING));
    if (array->kind == ARRAY_HASH) slot_replace(hash_slot(array, key), value);
    else vector_set(array, key, value);
}

// The position must be below `used`. A hole is UNDEF.
FAST BORROWED Value array_raw_at(Array *array, int64_t position) {
    if (array->kind == ARRAY_VALUES) return array_values(array)[position];
    if (array->kind == ARRAY_HASH) return array_buckets(array)[position].value;
    return (Value){array_words(array)[position], TAG_INT + (array->kind & 1)};
}

FAST int64_t array_seek(Array *array, int64_t position) {
    if (position >= array->used) return -1;
    if (likely(array->count == array->used)) return position;
    return array_skip_holes(array, position);
}

FAST BORROWED Value array_key_at(Array *array, int64_t position) {
    return array->kind == ARRAY_HASH ? bucket_key(&array_buckets(array)[position]) : int_value(position);
}

FAST BORROWED Value array_value_at(Array *array, int64_t position) {
    return value_deref(array_raw_at(array, position));
}

// What a copy of a stored value holds: a reference that nothing else shares is dropped.
FAST BORROWED Value value_unshared(Value value) {
    return unlikely(value.tag == TAG_REF) && as_ref(value)->refcount == 1 ? as_ref(value)->value : value;
}

FAST BORROWED Value array_stored_at(Array *array, int64_t position) {
    return value_unshared(array_raw_at(array, position));
}

FAST BORROWED Array *op_array_literal(ArrayLiteral *literal) {
    return likely(literal->built) ? literal->built : array_literal_build(literal);
}
