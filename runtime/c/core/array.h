// Arrays: flat lists of ints, floats or values, and ordered hashes. A write that does not fit converts the kind.
//
// In the three vector kinds an element's position is its key. Only ARRAY_VALUES and ARRAY_HASH can have holes, which
// are UNDEF values whose payload counts further holes known to follow. Positions change only when a hash without
// `iterators` grows, or is made from a vector, and in functions that renumber.
//
// Functions that write need an array with one owner: see `array_own`. They never move the Array itself.
// A key is a Value: an int, or a string that is not a canonical decimal integer.
#pragma once

enum { ARRAY_INTS, ARRAY_FLOATS, ARRAY_VALUES, ARRAY_HASH };

struct Array {
    uint32_t refcount;
    uint8_t kind;
    uint8_t flags;
    uint16_t iterators; // of `foreach` by reference
    uint32_t count;
    uint32_t used; // positions, holes included
    void *data;
    uint32_t capacity;
    uint32_t pointer;   // PHP's internal pointer, as a position
    int64_t next_index; // a vector keeps only what removals leave behind: see `array_next_index`
};

enum {
    ARRAY_EMBEDDED = 1,       // `data` lies in the block of the Array
    ARRAY_SHIFTED = 2,        // the word before `data` is its distance from the start of its storage
    ARRAY_COMPARING = 4,      // these two mark an array that is being walked, to detect recursion
    ARRAY_WEAKLY_KEYED = 128, // the entries of a WeakMap, by the handles of their keys
    ARRAY_VISITING = 8,       // the bits above are free; a copy has none of them
};

// A hash keeps its buckets in order of insertion. Up to SMALL_HASH_LIMIT of them are searched one by one; more are
// followed by the heads of their chains, two for each bucket. A link is a position plus one, or zero.
typedef struct {
    Value value;
    int64_t key; // a String if `hash` has STRING_HASH_BIT
    uint32_t hash;
    uint32_t next;
} Bucket;

#define SMALL_HASH_LIMIT 8
#define ARRAY_SIZE_LIMIT 0x40000000
#define NO_NEXT_INDEX INT64_MIN

extern Array empty_array;

Array *array_new(int64_t capacity);
Array *array_new_of_kind(int kind, int64_t capacity); // to fill a vector directly, and then `array_set_length`
void array_set_length(Array *vector, int64_t length);
Array *array_new_hash(int64_t capacity);
Array *array_copy(Array *array);
Array *array_own(OWNED Array *array); // itself if it has one owner, else a copy
Array *array_retain(Array *array);
void array_release(OWNED Array *array);
bool array_is_list(Array *array);
bool array_is_flat(Array *array); // a vector without holes
int64_t array_next_index(Array *array);
Array *array_own_slot(Value *slot); // `array_own`, for a slot that holds an array

BORROWED Value string_to_key(String *string);

// The element as it is stored, possibly a reference; UNDEF if absent.
BORROWED Value array_get(Array *array, Value key);
BORROWED Value array_get_int(Array *array, int64_t index);
BORROWED Value array_get_string(Array *array, String *key); // takes the key as it is, even if numeric

// These replace what is stored, without writing through a reference.
void array_set(Array *array, Value key, OWNED Value value);
void array_set_int(Array *array, int64_t index, OWNED Value value);
void array_set_string(Array *array, String *key, OWNED Value value); // takes the key as it is
void array_push(Array *array, OWNED Value value);                    // throws if the next index is taken
void array_remove(Array *array, Value key);
Value *array_slot(Array *array, Value key); // adds null if absent; valid until the next write
void array_remove_at(Array *array, int64_t position);
Value *array_slot_at(Array *array, int64_t position);
void array_union(Array *array, Array *other); // `+=`

int64_t array_find(Array *array, Value key);             // its position, or -1
int64_t array_seek(Array *array, int64_t position);      // the first element at or after it, or -1
int64_t array_seek_back(Array *array, int64_t position); // the last element at or before it, or -1
BORROWED Value array_key_at(Array *array, int64_t position);
BORROWED Value array_value_at(Array *array, int64_t position);  // dereferenced
BORROWED Value array_stored_at(Array *array, int64_t position); // a reference only if another place shares it

#define ARRAY_EACH(array, position)                                                                                    \
    for (int64_t position = array_seek(array, 0); position >= 0; position = array_seek(array, position + 1))

BORROWED Array *op_array_literal(ArrayLiteral *literal); // built once
Array *op_array_from_list(OWNED Value *values, int64_t count);
Array *op_array_from_shape(ArrayLiteral *keys, OWNED Value *values); // `keys` are distinct, and their values null
// These two build a literal. `key` is any value, or UNDEF to append; `value` may be a reference.
void op_array_add(Array *array, Value key, OWNED Value value, const Site *site);
void op_array_spread(Array *array, Value source, const Site *site);
