// Values: a payload and a tag, and the reference counts of what they point to.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OWNED
#define BORROWED
// At the usual nine to one, the slow paths of a loop would seem worth spilling its registers for.
#define likely(condition) __builtin_expect_with_probability(!!(condition), 1, 0.99)
#define unlikely(condition) __builtin_expect_with_probability(!!(condition), 0, 0.99)
#define COLD __attribute__((cold, noinline))
#define INLINED static inline __attribute__((always_inline))
#define OUTLINED static __attribute__((noinline)) // so that its caller stays lean
#define PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))

// What must hold if the runtime and generated code are right. Only a build with PHP_CHECKS tests it.
#ifdef PHP_CHECKS
#define INVARIANT(condition) ((condition) ? (void)0 : invariant_broken(#condition, __FILE__, __LINE__))
#else
#define INVARIANT(condition) ((void)0)
#endif
COLD _Noreturn void invariant_broken(const char *condition, const char *file, int line);

// A fast path is inlined into C. One file defines FAST without `extern`, which gives assembly a copy to call.
#ifndef FAST
#define FAST extern inline __attribute__((gnu_inline, always_inline))
#endif

#ifdef __wasm__
COLD bool multiply_overflows_exactly(int64_t left, int64_t right);

// The exact test takes a call and four multiplications there, so cheaper ones come first.
FAST bool multiply_overflows(int64_t left, int64_t right, int64_t *product) {
    *product = left * right;
    if (__builtin_constant_p(right) && right > 0) return left > INT64_MAX / right || left < INT64_MIN / right;
    if (__builtin_constant_p(left) && left > 0) return right > INT64_MAX / left || right < INT64_MIN / left;
    if (likely((uint64_t)(left | right) >> 31 == 0)) return false;
    return unlikely(__builtin_fabs((double)left * (double)right) > 0x1.fp62) && multiply_overflows_exactly(left, right);
}
#else
#define multiply_overflows __builtin_mul_overflow
#endif

enum {
    TAG_UNDEF, // a variable or slot that holds nothing; never the value of an expression
    TAG_NULL,
    TAG_FALSE,
    TAG_TRUE,
    TAG_INT,
    TAG_FLOAT,
    TAG_STRING, // from here on, the payload points to a Counted
    TAG_ARRAY,
    TAG_OBJECT,
    TAG_RESOURCE,
    TAG_REF,           // only in variables, slots and by-reference arguments
    TAG_FAILED,        // only in `failed_slot`
    TAG_ARRAY_LITERAL, // only in initializers: an ArrayLiteral
    TAG_THUNK,         // only in initializers: an Entry that takes the class in scope as its context
};

// The payload of the tags below TAG_INT is meaningless.
typedef struct {
    int64_t bits;
    uint64_t tag;
} Value;

// Static data starts at this count. It is counted like the rest, and so never freed or written in place.
#define IMMORTAL_COUNT 0x40000000u

typedef struct {
    uint32_t refcount;
} Counted;

typedef struct String {
    uint32_t refcount;
    uint32_t hash; // zero until computed
    int64_t length;
    char data[]; // followed by a zero byte
} String;

typedef struct Array Array;
typedef struct Class Class;
typedef struct Frame Frame;
typedef struct Function Function;
typedef struct Resource Resource;
typedef struct Site Site;

typedef struct Object {
    uint32_t refcount;
    uint32_t handle : 27;
    uint32_t flags : 5;
    Class *class;
    Array *dynamic; // undeclared properties, or NULL
    Value slots[];  // an UNDEF slot has payload 0 while uninitialised, and 1 once unset
} Object;

typedef struct Ref {
    uint32_t refcount;
    uint32_t flags;
    Value value;                  // never UNDEF or a reference
    struct RefBindings *bindings; // the typed properties that hold it, or NULL
} Ref;

// The `flags` of a reference that was made in a slot, which may be an element, until it holds an array.
#define REF_AWAITS_ARRAY UINT32_MAX

#define UNDEF_VALUE ((Value){0, TAG_UNDEF})
#define NULL_VALUE ((Value){0, TAG_NULL})
#define FALSE_VALUE ((Value){0, TAG_FALSE})
#define TRUE_VALUE ((Value){0, TAG_TRUE})

FAST Value bool_value(bool truth) { return (Value){0, TAG_FALSE + (uint64_t)truth}; }
FAST Value int_value(int64_t number) { return (Value){number, TAG_INT}; }
FAST Value string_value(String *string) { return (Value){(int64_t)string, TAG_STRING}; }
FAST Value array_value(Array *array) { return (Value){(int64_t)array, TAG_ARRAY}; }
FAST Value object_value(Object *object) { return (Value){(int64_t)object, TAG_OBJECT}; }
FAST Value resource_value(Resource *resource) { return (Value){(int64_t)resource, TAG_RESOURCE}; }
FAST Value ref_value(Ref *ref) { return (Value){(int64_t)ref, TAG_REF}; }

FAST Value float_value(double number) {
    Value value = {0, TAG_FLOAT};
    __builtin_memcpy(&value.bits, &number, sizeof number);
    return value;
}

FAST double as_float(Value value) {
    double number;
    __builtin_memcpy(&number, &value.bits, sizeof number);
    return number;
}

FAST String *as_string(Value value) { return (String *)value.bits; }
FAST Array *as_array(Value value) { return (Array *)value.bits; }
FAST Object *as_object(Value value) { return (Object *)value.bits; }
FAST Resource *as_resource(Value value) { return (Resource *)value.bits; }
FAST Ref *as_ref(Value value) { return (Ref *)value.bits; }

FAST BORROWED Value value_deref(Value value) { return unlikely(value.tag == TAG_REF) ? as_ref(value)->value : value; }

// Frees what has just lost its last count. This may run destructors.
void value_destroy(Value value);
void string_free(String *string);
void array_free(Array *array);

FAST Value value_retain(Value value) {
    if (value.tag >= TAG_STRING) ((Counted *)value.bits)->refcount++;
    return value;
}

FAST void value_release(OWNED Value value) {
    INVARIANT(value.tag <= TAG_REF && (value.tag < TAG_STRING || ((Counted *)value.bits)->refcount > 0));
    if (value.tag >= TAG_STRING && --((Counted *)value.bits)->refcount == 0) value_destroy(value);
}

// Releases a value that may be the NULL result of a call that threw.
void value_discard(OWNED Value value);
void string_discard(OWNED String *string);
void array_discard(OWNED Array *array);
void object_discard(OWNED Object *object);

// The same, making `site` current if destructors may run.
void value_release_at(OWNED Value value, const Site *site);

// Neither UNDEF nor a reference.
FAST bool value_is_plain(Value value) { return value.tag - TAG_NULL < TAG_REF - TAG_NULL; }

// The size-class allocator. It never returns NULL, and aligns to 8 bytes. A request has 64 bits even where addresses
// have 32, so that one which is too large is refused and not cut short.
void *heap_allocate(uint64_t size);
void *heap_reallocate(void *block, uint64_t size); // `block` may be NULL
void heap_free(void *block);                       // likewise
void heap_free_sized(void *block, size_t size);    // faster, given the size that was passed to `heap_allocate`
size_t heap_block_size(void *block);               // how much of it can be used
uint64_t heap_size_of(int64_t count, size_t size); // their product; a fatal error if no block can be that large
int64_t heap_usage(void);
int64_t heap_footprint(void); // with the free blocks; constant time
int64_t heap_peak(void);
void heap_reset_peak(void);

Ref *ref_new(OWNED Value value);

struct Resource {
    uint32_t refcount;
    int64_t id;
    const char *type_name;             // "Unknown" once closed
    void *pointer;                     // NULL once closed
    void (*close)(Resource *resource); // or NULL; runs at most once, at the latest when the last count goes
};

Resource *resource_new(const char *type_name, void *pointer, void (*close)(Resource *resource)); // takes the next id
void resource_close(Resource *resource);
bool resource_is_closed(Resource *resource);
extern int64_t last_resource_id;
