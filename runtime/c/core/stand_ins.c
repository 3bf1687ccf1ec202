// Stand-ins: the functions that take the place of a method that `__call` answers, or of a missing property hook.
//
// One for a name in the source lasts for ever. A program can compute any number of other names, so those are freed once
// nothing can call them: no call is being prepared, no closure was made of them, and their callable's text is gone.
#include "members.h"

enum { LEAST_SWEPT = 1024 };

static Array *passing; // lists of stand-ins, by the address of the string that keeps them
static int64_t sweep_threshold = LEAST_SWEPT;

static StandIn *stand_in_find(StandIn *first, void *target, Entry entry) {
    while (first && (first->target != target || first->function.entry != entry)) first = first->next;
    return first;
}

static StandIn *stand_in_new(void *target, String *name, Function model, StandIn *next) {
    StandIn *made = heap_allocate(sizeof(StandIn));
    *made = (StandIn){.function = model, .target = target, .next = next};
    made->function.name = string_retain(name);
    return made;
}

Function *stand_in_for(void *target, String *name, Function model) {
    static NameTable lasting = {.is_exact = true};
    StandIn *first = names_find(&lasting, name), *found = stand_in_find(first, target, model.entry);
    if (!found) names_replace(&lasting, name, found = stand_in_new(target, name, model, first));
    return &found->function;
}

// Each list has one count of its keeper, and each stand-in one of its name, which may be the same string.
static bool is_in_use(String *keeper, StandIn *first) {
    uint32_t own_counts = 1;
    for (StandIn *one = first; one; one = one->next) {
        if (one->awaited_calls || one->closures) return true;
        own_counts += one->function.name == keeper;
    }
    return keeper->refcount > own_counts;
}

static void sweep(void) {
    Array *kept = array_new_hash(0);
    ARRAY_EACH(passing, position) {
        String *keeper = as_string(array_key_at(passing, position));
        StandIn *first = (StandIn *)array_value_at(passing, position).bits;
        if (is_in_use(keeper, first)) {
            array_set_int(kept, (int64_t)keeper, int_value((int64_t)first));
            continue;
        }
        for (StandIn *next; first; first = next) {
            next = first->next;
            string_release(first->function.name);
            heap_free(first);
        }
        string_release(keeper);
    }
    array_release(passing);
    passing = kept;
    sweep_threshold = 2 * (int64_t)kept->count + LEAST_SWEPT;
}

static StandIn *passing_stand_in(void *target, String *name, Function model, String *keeper) {
    if (!passing) passing = array_new_hash(0);
    if (passing->count >= sweep_threshold) sweep();
    Value listed = array_get_int(passing, (int64_t)keeper);
    StandIn *first = listed.tag == TAG_INT ? (StandIn *)listed.bits : NULL;
    StandIn *found = stand_in_find(first, target, model.entry);
    if (found) return found;
    if (!first) string_retain(keeper);
    found = stand_in_new(target, name, model, first);
    array_set_int(passing, (int64_t)keeper, int_value((int64_t)found));
    return found;
}

static Value call_magic(void *context, Value *args, int64_t count, Function *function) {
    StandIn *stand_in = (StandIn *)function;
    Function *magic = stand_in->target;
    Array *named = named_extras_of(args), *list = op_array_from_list(args, count);
    if (named) array_union(list = array_own(list), named);
    Value forwarded[] = {string_value(string_retain(function->name)), array_value(list)};
    if (stand_in->awaited_calls) stand_in->awaited_calls--;
    return magic->entry(context, forwarded, 2, magic);
}

bool is_magic_stand_in(Function *function) { return function->entry == call_magic; }

Function *magic_stand_in(Function *magic, String *name, String *callable) {
    static Type any = {.mask = ALL_VALUE_TAGS | TYPE_MIXED};
    static Parameter rest = {.flags = IS_VARIADIC, .type = &any};
    rest.name = LITERAL("arguments");
    any.text = LITERAL("mixed");
    int64_t kept = MODIFIER_STATIC | IS_BY_REFERENCE | MUST_USE_RESULT;
    Function model = {.entry = call_magic,
                      .class = magic->class,
                      .flags = MODIFIER_PUBLIC | IS_VARIADIC | (magic->flags & kept),
                      .parameter_count = 1,
                      .parameters = &rest,
                      .annotations = magic->annotations};
    if (is_immortal(callable ?: name)) return stand_in_for(magic, name, model);
    StandIn *found = passing_stand_in(magic, name, model, callable ?: name);
    found->awaited_calls += !callable;
    return &found->function;
}

void stand_in_count_closure(Function *function, int change) {
    if (!is_magic_stand_in(function)) return;
    StandIn *stand_in = (StandIn *)function;
    stand_in->closures += change;
    if (change > 0 && stand_in->awaited_calls) stand_in->awaited_calls--;
}
