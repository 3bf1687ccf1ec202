// `foreach`, and generators.
//
// A loop holds a subject (the array itself, or an object that stands for the iteration) and a position, first 0.
#pragma once

Value op_iterate(Value iterable, Class *scope, const Site *site); // warns and gives an empty array if not iterable
Value op_iterate_by_reference(Ref *iterable, Class *scope, const Site *site);
// The position of the next element at or after `position`, or -1. An object rewinds at 0, and otherwise advances.
int64_t op_iterator_seek(Value subject, int64_t position, const Site *site);
Value op_iterator_value(Value subject, int64_t position, const Site *site);
Value op_iterator_key(Value subject, int64_t position, const Site *site);
Ref *op_iterator_reference(Value subject, int64_t position, const Site *site);

// A generator's body is a function that continues from `state` and returns at the next suspension. The runtime gives it
// a Frame. It is finished if it returns without suspending. To throw into it, resume it with the exception pending; to
// close one that HAS_FINALLY, with `close_signal` pending. While it is suspended, it owns its first `live` slots.
typedef struct Generator Generator;
typedef void (*Resume)(Generator *generator, void *context, int64_t state, Value *slots);

// Keeps the context alive, and takes the arguments for traces from the frame, if there is one.
Object *op_generator_new(Function *function, void *context, Resume resume, int64_t slot_count, Frame *frame);
Value *op_generator_slots(Generator *generator);
void op_generator_suspend(Generator *generator, int64_t state, int64_t live); // before the first run, and each yield
// An UNDEF key is the next automatic one. The value is a reference if the function yields by reference.
void op_yield(Generator *generator, OWNED Value key, OWNED Value value, const Site *site);
// The runtime resumes the body when the source is exhausted or has thrown, which may be at once.
void op_yield_from(Generator *generator, OWNED Value source, const Site *site);
Value op_generator_received(Generator *generator); // what was sent, or the result of `yield from`
void op_generator_return(Generator *generator, OWNED Value result);

enum { GENERATOR_SUSPENDED, GENERATOR_RUNNING, GENERATOR_FINISHED };

struct Generator {
    uint32_t refcount, handle_and_flags;
    Class *class;
    Array *dynamic;
    Value value, key; // UNDEF until the first yield
    Value received;
    int64_t largest_key;
    Resume resume;
    int32_t state, live;
    uint8_t status;
    bool is_special; // it may be new, yield references, or be part of a chain
    bool is_closing, is_past_first_yield;
    bool has_delegated; // see generators.c
    bool lends_slots;   // the frame's `args` are the first slots, and not a copy after them
    Frame frame;
    Value result; // UNDEF unless it has returned
    // `yield from`: an array or an Iteration with its position, or a Generator; otherwise UNDEF.
    Value source;
    int64_t position;
    const Site *source_site;                   // of the last `yield` or `yield from`
    Generator *driver, *delegator, *innermost; // see generators.c
    Value slots[];
};

// The subject of a loop over anything but an array by value.
typedef struct Iteration {
    uint32_t refcount, handle_and_flags;
    Class *class;
    Array *dynamic;
    Generator *yielder; // the subject, while that is a generator that is not special
    int kind;
    bool was_copied; // its array, since the last step of a loop by reference
    Value subject;
    int64_t position;
    Class *scope;
    Array *array;           // not counted: the one that a loop by reference saw last
    struct Iteration *next; // in `reference_loops`
    Value element;          // the reference to its current element
} Iteration;

// A builtin that removes or inserts elements first tells the loops by reference over the variable, if there are any.
// `offset` counts elements, and afterwards the array has no holes.
extern Iteration *reference_loops;
void reference_loops_adjust(Ref *variable, int64_t offset, int64_t removed, int64_t inserted);
bool reference_loops_can_move(Array *array);                       // whether its elements may change their positions
bool reference_loops_move(Array *array, int64_t from, int64_t to); // true if a loop stands on that one
void reference_loops_note_copy(Array *original);
void reference_loops_clamp(Ref *variable, int64_t end); // before the positions from `end` on are cut off
