// What the allocator, the cycle collector and the builtins that steer them share. Generated code does not see it.
#pragma once

#include "../php.h"

// Pages of small blocks, in heap_pages.c.
extern int64_t small_bytes, pooled_bytes; // in blocks, free or not; in empty pages that the system still backs
void *small_allocate(size_t size);
int64_t small_free_bytes(void);
void pages_sweep(void);   // moves the pages whose blocks are all free to the pool, where any size finds them
void pages_release(void); // gives the pool back to the system

// The whole heap, in heap.c.
extern int64_t library_bytes; // of small blocks that an outside library holds; as in PHP, they are not usage
void heap_account(uint64_t growth, uint64_t request, bool is_large); // before it grows; a fatal error past the limit
COLD _Noreturn void heap_run_out(uint64_t request);
int64_t heap_trim(void);            // gives back all that it can, and tells how much
void heap_rest(void);               // before the program waits: trims if much has been freed
enum { RESTFUL_MILLISECONDS = 50 }; // a shorter wait is not worth that
int64_t heap_limit(void);           // the lower of --heap-size and memory_limit, or zero
void heap_set_memory_limit(int64_t bytes);
void heap_expect_garbage(int64_t allowance); // makes a collection due once that much more is in use

// When to collect, in cycles_schedule.c.
enum { LEAST_GARBAGE_BYTES = 16 << 20 };
extern bool cycles_are_due;

static inline void cycles_make_due(void) {
    cycles_are_due = true;
    handle_floor = UINT32_MAX;
}

// Things of which a process can have few. Garbage must not use them up, however little memory it takes.
typedef enum { SCARCE_DESCRIPTOR, SCARCE_STACK, SCARCE_KINDS } Scarce;
void scarce_take(Scarce kind);
void scarce_return(Scarce kind);
size_t fiber_stack_size(void);

void cycles_note_new(uint32_t handle);
int64_t cycles_collect_on_request(void);

// One collection, in cycles.c.
typedef struct {
    uint32_t *handles;
    size_t count;
} Candidates;

typedef struct {
    uint64_t objects, elements;
    bool can_be_noticed; // when they are freed: one has a destructor or holds a resource
} Survivors;

extern Survivors survivors; // of the last collection
extern size_t watched_threshold;

// Looks only at the `candidates`, from which it drops the dead, or with NULL at everything.
int64_t cycles_run(Candidates *candidates, bool runs_destructors);
size_t watched_count(void);
