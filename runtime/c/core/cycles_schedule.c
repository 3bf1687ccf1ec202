// When cycles are collected: once the objects, the bytes or the scarce things have grown enough since the last time.
//
// A collection walks all that is alive, so each allowance grows with that work, which keeps the cost of an allocation
// constant.
#include "../os/pages.h"
#include "members.h"
#include "memory.h"
#include "process.h"

#include <stdlib.h>

enum {
    LEAST_NEW_OBJECTS = 10000,
    NEW_OBJECTS_THAT_FIT_CACHE = 1500,
    LEAST_NEW_SCARCE = 256,
    MOST_STACKS = 30000, // each takes two of the 65,530 mappings that Linux allows
    LARGEST_FIBER_STACK = 64 << 20,
    SMALLEST_FIBER_STACK = 1 << 20,
    LARGE_HEAP_WORK = 50000,
    WORK_FOR_EACH_REQUEST = 1000,
    FRUITLESS_REQUESTS = 8,
};

bool cycles_enabled = true;
uint32_t cycles_threshold = LEAST_NEW_OBJECTS;
size_t watched_threshold = LEAST_NEW_OBJECTS;

static struct { int64_t used, threshold; } scarce[SCARCE_KINDS];

static Survivors alive; // after the last collection of everything

// While a program asks for one collection after another beside a large heap, these are the objects made meanwhile.
static Candidates young;
static size_t young_capacity;
static int64_t fruitless_requests, requests_to_skip, descriptors_then;

static uint64_t work(void) { return alive.objects + alive.elements; }

size_t fiber_stack_size(void) {
    static size_t size;
    if (size) return size;
    size_t share = os_address_limit() / 512;
    for (size = LARGEST_FIBER_STACK; size > SMALLEST_FIBER_STACK && size > share;) size /= 2;
    return size;
}

static void scarce_plan(Scarce kind) {
    size_t stacks = kind == SCARCE_STACK ? os_address_limit() / 2 / fiber_stack_size() : 0;
    int64_t limit = kind == SCARCE_DESCRIPTOR ? os_descriptor_limit()
                    : stacks < MOST_STACKS    ? (int64_t)stacks
                                              : MOST_STACKS;
    int64_t used = scarce[kind].used, allowance = LEAST_NEW_SCARCE + used + (int64_t)work() / 256;
    if (allowance > (limit - used) / 2) allowance = (limit - used) / 2;
    scarce[kind].threshold = used + (allowance > used / 64 ? allowance : used / 64) + 1;
}

void scarce_take(Scarce kind) {
    if (!scarce[kind].threshold) scarce_plan(kind);
    if (++scarce[kind].used >= scarce[kind].threshold) cycles_make_due();
}

void scarce_return(Scarce kind) { scarce[kind].used--; }

static void allow_new_objects(uint64_t least) {
    uint64_t objects = 3 * alive.objects + least + alive.elements / 8;
    cycles_threshold = objects < UINT32_MAX ? objects : UINT32_MAX;
}

static void plan_next(void) {
    allow_new_objects(LEAST_NEW_OBJECTS);
    watched_threshold = 3 * watched_count() + LEAST_NEW_OBJECTS + alive.elements / 8;
    int64_t for_work = 128 * alive.objects + 64 * alive.elements, for_size = 2 * heap_footprint();
    heap_expect_garbage(LEAST_GARBAGE_BYTES + (for_work < for_size ? for_work : for_size));
    for (Scarce kind = 0; kind < SCARCE_KINDS; kind++) scarce[kind].threshold = 0;
    cycles_are_due = false;
    handle_floor = young.handles ? UINT32_MAX : 0;
}

static int64_t collect_all(bool runs_destructors) {
    if (cycles_are_being_collected) return 0;
    int64_t collected = cycles_run(NULL, runs_destructors);
    alive = survivors;
    plan_next();
    return collected;
}

int64_t cycles_collect(void) { return collect_all(true); }

// A program that mostly makes garbage is collected again while its new objects are still in the processor's cache.
static void expect_more_if_fruitful(uint64_t collected) {
    if (collected < alive.objects + NEW_OBJECTS_THAT_FIT_CACHE / 2) return;
    object_table_trim();
    allow_new_objects(NEW_OBJECTS_THAT_FIT_CACHE);
}

void cycles_collect_quietly(void) {
    if (cycles_enabled) expect_more_if_fruitful(collect_all(false));
    else if (cycles_are_due) plan_next();
}

static void young_forget(void) {
    free(young.handles);
    young = (Candidates){0};
    fruitless_requests = requests_to_skip = 0;
    handle_floor = cycles_are_due ? UINT32_MAX : 0;
}

void cycles_note_new(uint32_t handle) {
    if (!young.handles) return;
    if (young.count < young_capacity) young.handles[young.count++] = handle;
    else young_forget();
}

// No count is watched as it falls, so only a walk of everything finds old garbage. A request may leave that to a later
// one if many in a row have found none, and the program has no way to notice the moment at which an object is freed.
int64_t cycles_collect_on_request(void) {
    if (cycles_are_being_collected) return 0;
    int64_t collected = young.handles ? cycles_run(&young, true) : 0;
    bool can_be_noticed =
        survivors.can_be_noticed || weak_holders_notify || scarce[SCARCE_DESCRIPTOR].used > descriptors_then;
    if (requests_to_skip && !can_be_noticed && !alive.can_be_noticed) {
        requests_to_skip--;
        return collected;
    }
    cycles_runs -= young.handles != NULL;
    int64_t old = collect_all(true);
    descriptors_then = scarce[SCARCE_DESCRIPTOR].used;
    if (work() < LARGE_HEAP_WORK || alive.can_be_noticed || weak_holders_notify) {
        young_forget();
    } else if (!young.handles) {
        young_capacity = work() / 8;
        young.handles = malloc(young_capacity * sizeof *young.handles);
        handle_floor = UINT32_MAX;
    } else {
        fruitless_requests = old ? 0 : fruitless_requests + 1;
        int64_t doublings = fruitless_requests - FRUITLESS_REQUESTS, most = work() / WORK_FOR_EACH_REQUEST;
        requests_to_skip = doublings < 0 ? 0 : doublings < 8 && 1 << 2 * doublings < most ? 1 << 2 * doublings : most;
    }
    return collected + old;
}
