// The messages of calls between JavaScript and PHP, whatever carries them. runtime/js/wire.ts describes the format.
#pragma once

#include "core/process.h"

enum {
    WIRE_NULL,
    WIRE_FALSE,
    WIRE_TRUE,
    WIRE_ABSENT,
    WIRE_INT,
    WIRE_BIGINT,
    WIRE_FLOAT,
    WIRE_BYTES,
    WIRE_ASCII,
    WIRE_TEXT,
    WIRE_PIECES,
    WIRE_LIST,
    WIRE_MAP,
    WIRE_INSTANCE,
    WIRE_ENUM,
    WIRE_DATE,
    WIRE_HANDLE,
    WIRE_SELF,
    WIRE_STREAM,
    WIRE_CALLBACK,
    WIRE_ITERATOR,
    WIRE_LOAN,
};

enum { KEY_END = 253, KEY_INT, KEY_NEW };
enum { WIRE_DEPTH_LIMIT = 512, WIRE_SIZE_LIMIT = 1 << 30 };

// The objects that deal with all that is not plain data, in the order of server.php.
enum { HELPER_OBJECTS, HELPER_HANDLES, HELPER_STREAMS, HELPER_CALLBACKS, HELPER_COUNT };

// What src/exports/prologue.ts says of the program.
typedef struct {
    Object *helpers[HELPER_COUNT]; // NULL if the signatures have no need of one
    Array *types, *class_names, *class_details;
    Class **classes; // those found so far
} Schema;

extern Schema wire_schema;

static inline BORROWED Array *array_at(Array *list, int64_t index) { return as_array(array_get_int(list, index)); }

Class *wire_class(int64_t index, bool autoload); // NULL if there is none

// Calls a method of a helper, with borrowed arguments.
#define ASK(helper, method, ...)                                                                                       \
    method_call(wire_schema.helpers[helper], LITERAL(method), sizeof((Value[]){__VA_ARGS__}) / sizeof(Value),          \
                (Value[]){__VA_ARGS__})

Object *loan_new(double id); // NULL, with the loan given back, if an exception is pending
