// Generators, and `yield from`.
//
// A generator that yields from another has it as its `source`, so they form a chain whose innermost member holds the
// current element. Whoever is resumed from outside is the `driver` of the chain below it, and remembers its
// `innermost`, so that a step costs the same at any depth. Chains may share a tail: the latest driver takes it from the
// earlier one, which then has to find its innermost again.
//
// As in PHP, an element that is already there stands only if the driver itself has delegated since its last step ended.
// So a member that delegates while another drives it ignores its own next step, and that driver passes the element by.
#include "members.h"

static bool holds_context(Function *function) {
    return (function->flags & IS_CLOSURE) || (function->class && !(function->flags & MODIFIER_STATIC));
}

Object *op_generator_new(Function *function, void *context, Resume resume, int64_t slot_count, Frame *frame) {
    int64_t count = frame && frame->args ? frame->count : 0;
    size_t size = sizeof(Generator) + (slot_count + count) * sizeof(Value);
    Generator *generator = (Generator *)object_allocate(class_ready(&class_Generator), size);
    *generator = (Generator){.refcount = 1,
                             .handle_and_flags = generator->handle_and_flags,
                             .class = &class_Generator,
                             .received = NULL_VALUE,
                             .largest_key = -1,
                             .is_special = true,
                             .resume = resume,
                             .frame = {.function = function, .context = context, .count = count}};
    if (frame && frame->args) generator->frame.args = generator->slots + slot_count;
    for (int64_t index = 0; index < count; index++) generator->frame.args[index] = value_retain(frame->args[index]);
    if (context && holds_context(function)) object_retain(context);
    return (Object *)generator;
}

static bool has_started(Generator *generator) {
    return generator->value.tag != TAG_UNDEF || generator->source.tag != TAG_UNDEF;
}

static Generator *inner_of(Generator *generator) {
    bool has_inner = generator->source.tag == TAG_OBJECT && as_object(generator->source)->class == &class_Generator;
    return has_inner ? (Generator *)generator->source.bits : NULL;
}

static void source_drop(Generator *generator) {
    Generator *driver = generator->driver;
    if (driver) driver->innermost = generator;
    for (Generator *inner = inner_of(generator); driver && inner && inner->driver == driver; inner = inner_of(inner))
        inner->driver = NULL;
    slot_replace(&generator->source, UNDEF_VALUE);
}

// Releases all that only a running body needs.
static void generator_finish(Generator *generator) {
    int64_t live = generator->status == GENERATOR_SUSPENDED ? generator->live : 0;
    generator->status = GENERATOR_FINISHED;
    Frame frame = generator->frame;
    generator->frame.count = 0;
    generator->frame.context = NULL;
    source_drop(generator);
    for (int64_t index = 0; index < frame.count && !generator->lends_slots; index++) value_release(frame.args[index]);
    for (int64_t index = 0; index < live; index++) value_release(generator->slots[index]);
    if (frame.context && holds_context(frame.function)) object_release(frame.context);
}

static inline void body_run(Generator *generator) {
    generator->status = GENERATOR_RUNNING;
    current_frame = &generator->frame;
    current_site = NULL;
    generator->resume(generator, generator->frame.context, generator->state, generator->slots);
}

static void take_over(Generator *driver, Generator *member, Generator *delegator) {
    if (member->driver && member->driver != driver) member->driver->innermost = NULL;
    member->is_special = true;
    member->driver = driver;
    member->delegator = delegator;
    if (!delegator) return;
    member->frame.caller = &delegator->frame;
    member->frame.call_site = delegator->source_site;
}

static Generator *innermost_find(Generator *driver) {
    Generator *member = driver->driver == driver ? driver->innermost : NULL;
    if (!member) take_over(driver, member = driver, NULL);
    for (Generator *inner; (inner = inner_of(member)); member = inner) take_over(driver, inner, member);
    return driver->innermost = member;
}

// Takes the next element of an array or an iterator. False at its end.
static bool source_advance(Generator *generator) {
    const Site *site = generator->source_site;
    Value source = generator->source;
    generator->status = GENERATOR_RUNNING;
    current_frame = &generator->frame;
    int64_t position = pending_exception ? -1 : op_iterator_seek(source, generator->position, site);
    if (position >= 0) slot_replace(&generator->value, op_iterator_value(source, position, site));
    if (position >= 0 && !pending_exception) slot_replace(&generator->key, op_iterator_key(source, position, site));
    generator->position = position + 1;
    generator->status = GENERATOR_SUSPENDED;
    slot_replace(&generator->received, NULL_VALUE);
    if (position >= 0 && !pending_exception) return true;
    source_drop(generator);
    return false;
}

// The delegator of a finished generator goes on with its result, and has its last element until it yields again.
static Generator *delegator_continue(Generator *finished) {
    Generator *delegator = finished->delegator;
    if (finished->result.tag != TAG_UNDEF) {
        slot_replace(&delegator->received, value_retain(finished->result));
        if (finished->value.tag != TAG_UNDEF) slot_replace(&delegator->value, value_retain(finished->value));
    } else if (!pending_exception) {
        current_frame = &delegator->frame;
        current_site = delegator->source_site;
        throw_error(&class_ClosedGeneratorException, "Generator yielded from aborted, no return value available");
    }
    source_drop(delegator);
    return delegator;
}

// Runs the chain until a member has an element, or the driver has finished.
static void chain_run(Generator *driver, Generator *member, Frame *caller) {
    for (;;) {
        if (member->status == GENERATOR_FINISHED) {
            if (member == driver) return;
            member = delegator_continue(member);
        }
        if (member->source.tag != TAG_UNDEF && source_advance(member)) return;
        body_run(member);
        if (member->status == GENERATOR_RUNNING) {
            current_frame = member == driver ? caller : member->frame.caller;
            current_site = member->frame.call_site;
            generator_finish(member);
        }
        bool has_inner = inner_of(member);
        if (member->driver != driver || has_inner) member = innermost_find(driver);
        if (member->status == GENERATOR_FINISHED || pending_exception) continue;
        if (has_inner ? driver->has_delegated && member->value.tag != TAG_UNDEF : member->source.tag == TAG_UNDEF)
            return;
    }
}

COLD static void refuse_running(void) { throw_error(&class_Error, "Cannot resume an already running generator"); }

__attribute__((noinline)) static void chain_resume(Generator *driver, Frame *caller) {
    Generator *member = innermost_find(driver);
    if (member->status == GENERATOR_RUNNING) return refuse_running();
    driver->frame.caller = caller;
    driver->frame.call_site = current_site;
    chain_run(driver, member, caller);
    driver->has_delegated = false;
}

void generator_settle(Generator *generator, const Site *site) {
    Frame *caller = current_frame;
    current_site = site;
    if (generator->status == GENERATOR_RUNNING) return generator_finish(generator);
    if (generator->source.tag == TAG_UNDEF && !pending_exception) {
        bool yields_references = generator->frame.function->flags & IS_BY_REFERENCE;
        generator->is_special = yields_references || generator->driver;
        return;
    }
    Generator *member = innermost_find(generator);
    bool has_element = member != generator && member->status != GENERATOR_FINISHED && member->value.tag != TAG_UNDEF;
    if (pending_exception || !has_element) chain_run(generator, member, caller);
    generator->has_delegated = false;
    current_frame = caller;
    current_site = site;
}

static COLD bool step_is_skipped(Generator *generator) {
    generator->has_delegated = false;
    if (generator->status != GENERATOR_SUSPENDED || pending_exception) return false;
    Generator *member = innermost_find(generator);
    return member->status == GENERATOR_SUSPENDED && member->value.tag != TAG_UNDEF;
}

void generator_resume(Generator *generator) {
    Frame *caller = current_frame;
    const Site *site = current_site;
    op_stack_check();
    generator->is_past_first_yield = true;
    if (unlikely(generator->has_delegated) && step_is_skipped(generator)) return;
    if (generator->driver == generator && generator->source.tag == TAG_UNDEF) generator->driver = NULL;
    if (generator->status == GENERATOR_RUNNING) refuse_running();
    else if (generator->status == GENERATOR_FINISHED) return;
    else if (generator->source.tag == TAG_UNDEF && !generator->driver) generator_step(generator, site);
    else chain_resume(generator, caller);
    current_frame = caller;
    current_site = site;
}

static void generator_start(Generator *generator) {
    if (has_started(generator) || generator->status == GENERATOR_FINISHED) return;
    generator_resume(generator);
    generator->is_past_first_yield = false;
    generator->is_special = true;
    // From now on it may have a `finally` to run as garbage, so those before it have their turn.
    if (unlikely(cycles_await_destructors) && !pending_exception) cycles_collect();
}

Generator *generator_current(Generator *generator) {
    generator_start(generator);
    if (generator->status == GENERATOR_FINISHED) return NULL;
    if (likely(generator->source.tag == TAG_UNDEF)) return generator;
    Generator *member = innermost_find(generator);
    // Another driver may have finished it: its last element stands until this one is resumed.
    if (member->status != GENERATOR_FINISHED || member->result.tag != TAG_UNDEF) return member;
    generator_resume(generator);
    return pending_exception ? NULL : generator_current(generator);
}

bool generator_rewind(Generator *generator) {
    generator_start(generator);
    if (generator->is_past_first_yield && !pending_exception)
        throw_error(&class_Exception, "Cannot rewind a generator that was already run");
    return !pending_exception;
}

void yield_with_key(Generator *generator, Value key, Value value, const Site *site) {
    current_site = site;
    if (generator->is_closing) throw_error(&class_Error, "Cannot yield from finally in a force-closed generator");
    if (key.tag == TAG_UNDEF) key = int_value(++generator->largest_key);
    else if (key.tag == TAG_INT && key.bits > generator->largest_key) generator->largest_key = key.bits;
    slot_replace(&generator->value, value);
    slot_replace(&generator->key, key);
}

static Value source_open(Generator *generator, Value source, const Site *site) {
    if (generator->is_closing) {
        throw_error(&class_Error, "Cannot use \"yield from\" in a force-closed generator");
    } else if (op_instance_of_class(source, &class_Generator)) {
        Generator *inner = (Generator *)source.bits, *last = inner;
        while (inner_of(last)) last = inner_of(last);
        if (inner->status == GENERATOR_FINISHED && inner->result.tag == TAG_UNDEF)
            throw_error(&class_Error,
                        "Generator passed to yield from was aborted without proper return and is unable to continue");
        else if (last == generator)
            throw_error(&class_Error, "Impossible to yield from the Generator being currently run");
        else if (last->status == GENERATOR_RUNNING) refuse_running();
        else return value_retain(source);
    } else if (source.tag == TAG_ARRAY || op_instance_of_class(source, &class_Traversable)) {
        return op_iterate(source, NULL, site);
    } else {
        throw_error(&class_Error, "Can use \"yield from\" only with arrays and Traversables");
    }
    return UNDEF_VALUE;
}

void op_yield_from(Generator *generator, Value source, const Site *site) {
    current_site = site;
    generator->is_special = true;
    generator->source_site = site;
    generator->position = 0;
    generator->source = source_open(generator, source, site);
    value_release(source);
    if (pending_exception) slot_replace(&generator->source, UNDEF_VALUE);
    Generator *inner = inner_of(generator);
    if (!inner || inner->status == GENERATOR_FINISHED) return;
    // Only a generator that was started by itself can be rewound.
    if (!has_started(inner)) inner->is_past_first_yield = true;
    generator->has_delegated = true;
}

void op_generator_return(Generator *generator, Value result) {
    slot_replace(&generator->result, dereference_owned(result));
}

static bool generator_must_close(Object *object) {
    Generator *generator = (Generator *)object;
    return generator->status == GENERATOR_SUSPENDED && has_started(generator) &&
           (generator->frame.function->flags & HAS_FINALLY);
}

static void generator_close(Object *object) {
    Generator *generator = (Generator *)object, *member = generator;
    // One that is running belongs to a suspended fiber, which will unwind it.
    while (member && member->status != GENERATOR_RUNNING && member->driver == generator) member = inner_of(member);
    if (generator->status != GENERATOR_SUSPENDED || (member && member->status == GENERATOR_RUNNING)) return;
    if (!generator_must_close(object)) return generator_finish(generator);
    source_drop(generator);
    Object *earlier = op_exception_take();
    generator->is_closing = true;
    pending_exception = object_retain(&close_signal);
    generator_resume(generator);
    if (pending_exception == &close_signal) pending_exception = NULL;
    if (earlier) throw_object(earlier);
}

static void generator_free(Object *object) {
    Generator *generator = (Generator *)object;
    if (generator->status != GENERATOR_FINISHED) generator_finish(generator);
    value_release(generator->value);
    value_release(generator->key);
    value_release(generator->received);
    value_release(generator->result);
}

static void generator_traverse(Object *object, Visit visit) {
    Generator *generator = (Generator *)object;
    Value held[] = {generator->value, generator->key, generator->received, generator->result, generator->source};
    for (size_t index = 0; index < sizeof held / sizeof *held; index++) visit(held[index]);
    Frame *frame = &generator->frame;
    for (int64_t index = 0; index < frame->count && !generator->lends_slots; index++) visit(frame->args[index]);
    if (frame->context && holds_context(frame->function)) visit(object_value(frame->context));
    if (generator->status != GENERATOR_SUSPENDED) return;
    for (int64_t index = 0; index < generator->live; index++) visit(generator->slots[index]);
}

Array *php_Generator___debugInfo(Object *object) {
    Array *info = array_new(0);
    array_set_string(info, LITERAL("function"),
                     string_value(function_full_name(((Generator *)object)->frame.function)));
    return info;
}

const NativeClass generator_native = {
    .free = generator_free,
    .traverse = generator_traverse,
    .close = generator_close,
    .must_close = generator_must_close,
    .refusal = "The \"Generator\" class is reserved for internal use and cannot be manually instantiated",
};

void php_Generator_rewind(Object *this) { generator_rewind((Generator *)this); }

Value generator_element(Generator *generator) {
    Generator *member = generator_current(generator);
    return member && member->value.tag != TAG_UNDEF ? value_retain(value_deref(member->value)) : NULL_VALUE;
}

Value php_Generator_key(Object *this) {
    Generator *member = generator_current((Generator *)this);
    return member && member->key.tag != TAG_UNDEF ? value_retain(member->key) : NULL_VALUE;
}

void generator_advance(Generator *generator) {
    generator_start(generator);
    if (likely(!pending_exception)) generator_resume(generator);
}

Value php_Generator_send(Object *this, Value value) {
    Generator *member = generator_current((Generator *)this);
    if (!member || pending_exception) return NULL_VALUE;
    if (member->status == GENERATOR_SUSPENDED) slot_replace(&member->received, value_retain(value));
    generator_resume((Generator *)this);
    return php_Generator_current(this);
}

Value php_Generator_throw(Object *this, Object *exception) {
    Generator *member = generator_current((Generator *)this);
    throw_object(object_retain(exception));
    if (member) generator_resume((Generator *)this);
    return pending_exception ? NULL_VALUE : php_Generator_current(this);
}

Value php_Generator_getReturn(Object *this) {
    Generator *generator = (Generator *)this;
    generator_start(generator);
    if (generator->result.tag != TAG_UNDEF) return value_retain(generator->result);
    if (!pending_exception)
        throw_error(&class_Exception, "Cannot get return value of a generator that hasn't returned");
    return NULL_VALUE;
}
