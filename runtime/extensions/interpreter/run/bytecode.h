// The instructions of loaded code, which work on registers and call the operations that compiled code calls.
//
// A function's registers are its variables, then `$this` and its table of variables if it has them, then temporaries.
// Every register always holds a value that can be released. An instruction that consumes a temporary leaves nothing
// counted there, and a raw pointer is held as an int. So an exception, a generator and the cycle collector need no map
// of what is live.
//
// An operand is a distance in bytes: from the first register, or if negative from the instruction, before which lie the
// constants. The steps of a write pass a slot from one to the next, as `elements.h` describes.
#pragma once

#include "../unit.h"

// clang-format off
// Those that are inlined into the loop. The headers beside this one say what their fields mean.
#define FREQUENT_OPCODES(X) \
    X(copy) X(move) X(free) X(peek) X(get_variable) X(variable_slot) X(assign) X(update) X(increment) X(add_to) \
    X(append_to) X(default) X(add) X(subtract) X(multiply) X(divide) X(modulo) X(shift_left) X(shift_right) X(bit_and) \
    X(bit_or) X(bit_xor) X(concat) X(jump) X(truth) X(has_tag) X(equal) X(identical) X(less) X(less_or_equal) \
    X(instance_of) X(element) X(element_isset) X(element_slot) X(assign_element) X(update_element) X(property) \
    X(property_slot) X(assign_property) X(update_property) X(constant) X(class_named) X(class_constant) X(length) \
    X(next) X(find_function) X(find_method) X(find_static_method) X(find_callable) X(pass_variable) X(pass_result) \
    X(jump_if_by_value) X(call) X(return) X(require_this) X(copy_constants) X(bit_field) X(add_int) X(subtract_int) \
    X(multiply_int) X(modulo_int) X(shift_left_int) X(shift_right_int) X(bit_and_int) X(bit_or_int) X(bit_xor_int)

// The operators that have an opcode of their own for a constant int on the right.
#define INT_OPERATORS(X) \
    X(add, ADD) X(subtract, SUBTRACT) X(multiply, MULTIPLY) X(modulo, MODULO) X(shift_left, SHIFT_LEFT) \
    X(shift_right, SHIFT_RIGHT) X(bit_and, BIT_AND) X(bit_or, BIT_OR) X(bit_xor, BIT_XOR)

#define RARE_OPCODES(X) \
    X(arithmetic) X(compare) X(extreme) X(bit_not) X(cast) X(join) X(jump_table) X(unhandled_match) X(element_empty) \
    X(property_test) X(instance_of_value) X(static_property) X(static_slot) X(write_static) X(write_element) \
    X(write_property) X(reference) X(to_reference) X(bind) X(unset) X(unset_variable) X(make_table) \
    X(static_variable) X(require_enum) X(list) X(record) X(new_array) X(add_item) X(spread_items) \
    X(iterate) X(next_reference) X(echo) X(clone) X(class_of) X(class_relative) X(class_name) X(constant_name) X(new) \
    X(find_parent_hook) X(method_name) X(add_argument) X(spread_arguments) X(call_array) X(closure) X(capture) \
    X(closure_from) X(arguments) X(verify_default) X(verify_return) X(start_generator) X(yield) X(yield_from) \
    X(receive) X(throw) X(throw_error) X(raise) X(call_finally) X(end_finally) X(begin_silence) X(end_silence) \
    X(assertions_enabled) X(include) X(eval) X(declare_class) X(declare_function) X(declare_constant) X(tick) \
    X(variables_with_this) X(class_query)

#define OPCODE_ID(name) OP_##name,
typedef enum { FREQUENT_OPCODES(OPCODE_ID) OP_leave, RARE_OPCODES(OPCODE_ID) OPCODE_COUNT } Opcode;
// clang-format on

enum { CONSUMES_LEFT = 1, CONSUMES_RIGHT = 2, CONSUMES_VALUE = 4, FROM_SLOT = 8 };

// A test jumps to `to` if its outcome is the low bit of `sense`, or else stores whether it is.
enum { SENSE_STORES = 2 };

// What a write does, after the UPDATE_ operators.
enum { ACTION_ASSIGN = UPDATE_POST_DECREMENT + 1, ACTION_BIND, ACTION_UNSET, ACTION_REFERENCE };

// What reading a variable does if it is undefined.
enum { ABSENT_WARNS, ABSENT_GLOBAL_WARNS, ABSENT_IS_NULL, ABSENT_STAYS, ABSENT_KEY_WAITS, ABSENT_VALUE_WAITS };

// What a call does with its result.
enum { RESULT_VALUE, RESULT_REFERENCE, RESULT_UNUSED, RESULT_IGNORED };

enum { TO_INT, TO_FLOAT, TO_STRING, TO_ARRAY, TO_OBJECT, TO_PRINTABLE };
enum { ARGUMENTS_ALL, ARGUMENTS_COUNT, ARGUMENTS_ONE };
enum { NAME_OF_OBJECT, NAME_OF_CLASS, NAME_OF_SCOPE };
enum { RELATIVE_SELF, RELATIVE_PARENT, RELATIVE_STATIC };
enum { NO_CACHE = -1, NO_RESULT = -1 };

typedef struct {
    uint8_t opcode;
    uint8_t flags;
    uint8_t mode; // a FETCH_, an action, or as the opcode has it
    uint8_t sense;
    int32_t to; // a register, NO_RESULT, or for a jump the distance in bytes
    int32_t left, right;
    union {
        struct {
            int32_t value;
            int32_t number; // most often the offset of a cache, or NO_CACHE
        };
        void *data;
        int64_t immediate;
    };
    const Site *site;
} Instruction;

typedef enum { HANDLER_CATCH, HANDLER_FINALLY, HANDLER_CHAIN, HANDLER_SILENCE, HANDLER_CONSTRUCTION } HandlerKind;

// The three temporaries of a `finally`, in bytes from the first.
enum { FINALLY_ADDRESS = 0, FINALLY_THROWN = sizeof(Value), FINALLY_RESULT = 2 * sizeof(Value) };

// What an exception from the instructions [start, end) does. Inner ones come first.
typedef struct {
    HandlerKind kind;
    int32_t start, end, target;
    int32_t temporary; // its own, and the first one to release
} Handler;

typedef struct {
    Unit *unit;
    const Instruction *instructions;
    const Handler *handlers;
    String **variable_names;
    const int32_t *parameter_masks; // the tags that pass without the runtime's help
    int32_t handler_count, cache_count;
    int32_t fixed_count;                   // of parameters
    int32_t named_count, register_count;   // the former without the temporaries
    int32_t this_register, table_register; // indexes, or -1
} Code;

// A cache holds for one scope, and a closure or an included file may run in several.
typedef struct ScopeCaches {
    Class *scope;
    struct ScopeCaches *next;
    Cache caches[];
} ScopeCaches;

typedef struct {
    Function function;
    const Code *code;
    ScopeCaches *caches;
} LoadedFunction;

// The entries of functions and closures, of files, and of constant expressions.
Value interpret_function(void *context, OWNED Value *args, int64_t count, Function *function);
Value interpret_file(void *context, OWNED Value *args, int64_t count, Function *function);
Value interpret_initializer(void *scope, OWNED Value *args, int64_t count, Function *function);
