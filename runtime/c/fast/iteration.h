// The fast paths of loops over arrays and generators, and of the body of a generator.
#pragma once

Value iteration_start(Value iterable, Class *scope, const Site *site);
int64_t iteration_seek(Iteration *iteration, int64_t position, const Site *site);
Value iteration_value(Iteration *iteration, const Site *site);
Value iteration_key(Iteration *iteration, const Site *site);
void yield_with_key(Generator *generator, OWNED Value key, OWNED Value value, const Site *site);

void generator_settle(Generator *generator, const Site *site);
int64_t iteration_settle(Iteration *iteration, int64_t position);
Generator *generator_current(Generator *generator); // starts it; the one that holds its element, or NULL at the end
Value generator_element(Generator *generator);
void generator_advance(Generator *generator);

FAST bool generator_is_plain(Generator *generator) {
    return likely(generator->status == GENERATOR_SUSPENDED) && likely(!generator->is_special);
}

// Runs a generator that stands alone to its next `yield`. False if anything else happened, which is then dealt with.
// Being inlined gives each loop its own indirect call, which the processor predicts.
FAST bool generator_step(Generator *generator, const Site *site) {
    Frame *caller = current_frame;
    generator->frame.caller = caller;
    generator->frame.call_site = site;
    generator->status = GENERATOR_RUNNING;
    current_frame = &generator->frame;
    generator->resume(generator, generator->frame.context, generator->state, generator->slots);
    current_frame = caller;
    if (likely(generator_is_plain(generator) && !pending_exception)) return true;
    generator_settle(generator, site);
    return false;
}

FAST bool php_Generator_valid(Object *this) {
    return generator_is_plain((Generator *)this) || generator_current((Generator *)this);
}

FAST Value php_Generator_current(Object *this) {
    Generator *generator = (Generator *)this;
    return generator_is_plain(generator) ? value_retain(generator->value) : generator_element(generator);
}

FAST void php_Generator_next(Object *this) {
    if (generator_is_plain((Generator *)this)) generator_step((Generator *)this, current_site);
    else generator_advance((Generator *)this);
}

FAST Value op_iterate(Value iterable, Class *scope, const Site *site) {
    return likely(iterable.tag == TAG_ARRAY) ? value_retain(iterable) : iteration_start(iterable, scope, site);
}

FAST int64_t op_iterator_seek(Value subject, int64_t position, const Site *site) {
    if (likely(subject.tag == TAG_ARRAY)) return array_seek(as_array(subject), position);
    Iteration *iteration = (Iteration *)subject.bits;
    if (!iteration->yielder || !generator_is_plain(iteration->yielder))
        return iteration_seek(iteration, position, site);
    return generator_step(iteration->yielder, site) ? position : iteration_settle(iteration, position);
}

FAST Value op_iterator_value(Value subject, int64_t position, const Site *site) {
    if (likely(subject.tag == TAG_ARRAY)) return value_retain(array_value_at(as_array(subject), position));
    Generator *generator = ((Iteration *)subject.bits)->yielder;
    return likely(generator) ? value_retain(generator->value) : iteration_value((Iteration *)subject.bits, site);
}

FAST Value op_iterator_key(Value subject, int64_t position, const Site *site) {
    if (likely(subject.tag == TAG_ARRAY)) return value_retain(array_key_at(as_array(subject), position));
    Generator *generator = ((Iteration *)subject.bits)->yielder;
    return likely(generator) ? value_retain(generator->key) : iteration_key((Iteration *)subject.bits, site);
}

FAST Value *op_generator_slots(Generator *generator) { return generator->slots; }

FAST void op_generator_suspend(Generator *generator, int64_t state, int64_t live) {
    generator->state = (int32_t)state;
    generator->live = (int32_t)live;
    generator->status = GENERATOR_SUSPENDED;
}

FAST void op_yield(Generator *generator, OWNED Value key, OWNED Value value, const Site *site) {
    generator->source_site = site;
    if (unlikely(key.tag > TAG_INT || generator->key.tag > TAG_INT || generator->is_closing))
        return yield_with_key(generator, key, value, site);
    Value old = generator->value;
    if (key.tag == TAG_UNDEF) key = int_value(++generator->largest_key);
    else if (key.tag == TAG_INT && key.bits > generator->largest_key) generator->largest_key = key.bits;
    generator->key = key;
    generator->value = value;
    value_release_at(old, site);
}

FAST Value op_generator_received(Generator *generator) {
    Value received = generator->received;
    generator->received.tag = TAG_NULL;
    return received;
}
