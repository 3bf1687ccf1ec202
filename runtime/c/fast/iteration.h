// The fast paths of loops over arrays and generators, and of the body of a generator.
#pragma once

Value iteration_start(Value iterable, Class *scope, const Site *site);
int64_t iteration_seek(Iteration *iteration, int64_t position, const Site *site);
Value iteration_value(Iteration *iteration, const Site *site);
Value iteration_key(Iteration *iteration, const Site *site);
void yield_with_key(Generator *generator, OWNED Value key, OWNED Value value, const Site *site);

FAST Value op_iterate(Value iterable, Class *scope, const Site *site) {
    return likely(iterable.tag == TAG_ARRAY) ? value_retain(iterable) : iteration_start(iterable, scope, site);
}

FAST int64_t op_iterator_seek(Value subject, int64_t position, const Site *site) {
    if (likely(subject.tag == TAG_ARRAY)) return array_seek(as_array(subject), position);
    return iteration_seek((Iteration *)subject.bits, position, site);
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
