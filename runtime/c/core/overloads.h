// How the C of a class with #[Overloads] takes over operations on its instances. None of it may be left out of that
// attribute: the optimiser relies on it.
#pragma once

#include "../php.h"

// Access to properties, whose keys are strings, or to elements, whose key is UNDEF in `$object[]`. The object is held
// meanwhile. `fetch` is a FETCH_ kind; from FETCH_WRITE on, the result is about to be written through.
typedef struct {
    bool (*handles)(Object *object, Value key); // false leaves a property to the usual rules; NULL handles all
    Value (*read)(Object *object, Value key, int64_t fetch);
    void (*write)(Object *object, Value key, BORROWED Value value);
    bool (*test)(Object *object, Value key, bool must_be_true); // `isset`, or the opposite of `empty`
    void (*unset)(Object *object, Value key);
} Accessors;

typedef enum { CAST_BOOL, CAST_INT, CAST_FLOAT, CAST_NUMBER, CAST_STRING } Cast;

enum { OPERATOR_BIT_NOT = -1 }; // besides the UPDATE_ operators up to UPDATE_BIT_XOR

// Any of these may be NULL. The functions may throw and warn, except a cast to bool, but run no other PHP code.
typedef struct Overloads {
    const Accessors *properties;
    const Accessors *elements;
    Value (*cast)(Object *object, Cast cast); // UNDEF for the usual result. CAST_NUMBER makes an operand
    // In these two, either side is an instance. `++` and `--` add and subtract 1, and `-$x` multiplies by -1.
    int64_t (*compare)(Value left, Value right);               // never with null or a bool; 1 if there is no order
    Value (*operate)(int64_t update, Value left, Value right); // UNDEF for the usual result; NULL_VALUE if it throws
} Overloads;

static inline const Overloads *overloads_of(Object *object) {
    const NativeClass *native = object->class->native;
    return unlikely(native) ? native->overloads : NULL;
}

// These three give NULL or UNDEF where the usual rules hold.
static inline const Accessors *property_accessors(Object *object, String *name) {
    const Overloads *overloads = overloads_of(object);
    const Accessors *accessors = overloads ? overloads->properties : NULL;
    return accessors && (!accessors->handles || accessors->handles(object, string_value(name))) ? accessors : NULL;
}

static inline const Accessors *element_accessors(Object *object) {
    const Overloads *overloads = overloads_of(object);
    return overloads ? overloads->elements : NULL;
}

static inline Value overloaded_cast(Object *object, Cast cast) {
    const Overloads *overloads = overloads_of(object);
    return overloads && overloads->cast ? overloads->cast(object, cast) : UNDEF_VALUE;
}

Value accessors_read(const Accessors *accessors, Object *object, Value key, int64_t fetch);
void accessors_write(const Accessors *accessors, Object *object, Value key, BORROWED Value value);
bool accessors_test(const Accessors *accessors, Object *object, Value key, bool must_be_true);
void accessors_unset(const Accessors *accessors, Object *object, Value key);
