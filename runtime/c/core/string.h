// Byte strings, and a builder that grows one in place.
#pragma once

typedef struct {
    uint32_t refcount, hash;
    int64_t length;
    char data[8];
} ShortString;

extern ShortString empty_string, single_byte_strings[256];

#define STRING_HASH_BIT 0x80000000u

// A borrowed String for a C literal.
#define LITERAL(text)                                                                                                  \
    ({                                                                                                                 \
        static struct {                                                                                                \
            uint32_t refcount, hash;                                                                                   \
            int64_t length;                                                                                            \
            char data[sizeof(text)];                                                                                   \
        } literal = {IMMORTAL_COUNT, 0, sizeof(text) - 1, text};                                                       \
        (String *)&literal;                                                                                            \
    })

enum { INT_TEXT_SIZE = 20, FLOAT_DIGITS_LIMIT = 500, FLOAT_TEXT_SIZE = FLOAT_DIGITS_LIMIT + 12 };

// These write no terminator, and give the length.
int64_t int_format(char *text, int64_t number);
int64_t float_format(char *text, double number, int64_t precision);

String *string_allocate(int64_t length); // for the caller to fill; already terminated
String *string_new(const char *bytes, int64_t length);
String *string_from_c(const char *text);
String *string_from_int(int64_t number);
String *string_from_float(double number); // as `echo` prints it
String *string_printf(const char *format, ...) PRINTF(1);
String *string_resize(OWNED String *string, int64_t length); // in place if it has one owner
String *string_lower(String *string);
String *string_retain(String *string);
void string_release(OWNED String *string);
uint32_t string_hash(String *string); // always has STRING_HASH_BIT
bool string_equals(String *left, String *right);
bool string_equals_ignoring_case(String *left, String *right);
int64_t string_compare(String *left, String *right); // bytewise: -1, 0 or 1

// Starts as {0}.
typedef struct {
    String *string;
    int64_t length, capacity;
} Builder;

char *builder_reserve(Builder *builder, int64_t extra); // where to write; the caller adds to `length`
void builder_add(Builder *builder, const char *bytes, int64_t length);
void builder_add_byte(Builder *builder, char byte);
void builder_add_c(Builder *builder, const char *text);
void builder_add_string(Builder *builder, String *string);
void builder_add_int(Builder *builder, int64_t number);
void builder_add_float(Builder *builder, double number, int64_t precision); // -1: the shortest that reads back
void builder_printf(Builder *builder, const char *format, ...) PRINTF(2);
void builder_print_list(Builder *builder, const char *format, __builtin_va_list arguments);
String *builder_finish(Builder *builder);
void builder_discard(Builder *builder);

// The parts are strings or other scalars.
String *op_concat(Value *parts, int64_t count);
String *op_concat_two(Value left, Value right);
String *op_append(OWNED String *string, Value part); // in place, in amortised constant time, if it has one owner
