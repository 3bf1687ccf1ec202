// The Mersenne Twister, the system's secure source, and the functions that use one of each.
#include "random.h"

#include <sys/random.h>
#include <unistd.h>

OUTLINED void twister_refill(Twister *twister) {
    uint32_t *words = twister->words;
    for (int index = 0, next = 1, far = 397; index < TWISTER_WORDS; index++, next++, far++) {
        if (next == TWISTER_WORDS) next = 0;
        if (far == TWISTER_WORDS) far = 0;
        uint32_t joined = (words[index] & 0x80000000) | (words[next] & 0x7fffffff);
        words[index] = words[far] ^ joined >> 1 ^ (-(words[twister->is_legacy ? index : next] & 1) & 0x9908b0df);
    }
    twister->position = 0;
}

void twister_seed(Twister *twister, uint32_t seed, bool is_legacy) {
    for (uint32_t index = 0; index < TWISTER_WORDS; index++) {
        twister->words[index] = seed;
        seed = 1812433253 * (seed ^ seed >> 30) + index + 1;
    }
    twister->is_legacy = is_legacy;
    twister_refill(twister);
}

static uint64_t twister_next(Source *source) {
    Twister *twister = source->state;
    if (unlikely(twister->position >= TWISTER_WORDS)) twister_refill(twister);
    uint32_t word = twister->words[twister->position++];
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680;
    word ^= word << 15 & 0xefc60000;
    return word ^ word >> 18;
}

Source twister_source(Twister *twister) { return (Source){twister_next, twister, 4}; }

int64_t draw_scaled(Source *source, int64_t min, int64_t max) {
    if (likely(source->next != twister_next || !((Twister *)source->state)->is_legacy))
        return draw_between(source, min, max);
    double fraction = (double)(twister_next(source) >> 1) / 0x1p31;
    return (int64_t)((uint64_t)min + (uint64_t)(((double)max - (double)min + 1) * fraction));
}

static void fill_securely(void *bytes, int64_t length) {
    for (int64_t done = 0; done < length; done += 256)
        if (getentropy((char *)bytes + done, (size_t)smaller(length - done, 256)))
            return throw_error(&class_Random_RandomException, "Could not gather sufficient random data");
}

static uint64_t secure_next(__attribute__((unused)) Source *source) {
    uint64_t bits = 0;
    fill_securely(&bits, sizeof bits);
    return bits;
}

Source secure_source(void) { return (Source){secure_next, NULL, 8}; }

String *php_random_bytes(int64_t length) {
    if (length < 1) return REJECT_ARGUMENT(1, "must be greater than 0");
    String *bytes = string_allocate(length);
    fill_securely(bytes->data, length);
    return bytes;
}

int64_t php_random_int(int64_t min, int64_t max) {
    Source source = secure_source();
    if (min <= max) return draw_between(&source, min, max);
    throw_argument_error(&class_ValueError, 1, "must be less than or equal to argument #2 ($max)");
    return 0;
}

static Twister global_twister;
static Source global_source;

void php_mt_srand(Value seed, int64_t mode) {
    if (mode == 1) raise_error(E_DEPRECATED, "The MT_RAND_PHP variant of Mt19937 is deprecated");
    twister_seed(&global_twister, (uint32_t)(seed.tag == TAG_INT ? (uint64_t)seed.bits : secure_next(NULL)), mode == 1);
    global_source = twister_source(&global_twister);
}

static inline Source *seeded_source(void) {
    if (unlikely(!global_source.next)) php_mt_srand(NULL_VALUE, 0);
    return &global_source;
}

int64_t php_rand(Value min, Value max) {
    if (min.tag == TAG_UNDEF && max.tag == TAG_UNDEF) return (int64_t)(twister_next(seeded_source()) >> 1);
    if (both_ints(min, max))
        return draw_scaled(seeded_source(), smaller(min.bits, max.bits), larger(min.bits, max.bits));
    throw_error(&class_ArgumentCountError, "%s() expects exactly 2 arguments, 1 given", current_builtin_name());
    return 0;
}

int64_t php_mt_rand(Value min, Value max) {
    if (!both_ints(min, max) || min.bits <= max.bits) return php_rand(min, max);
    throw_argument_error(&class_ValueError, 2, "must be greater than or equal to argument #1 ($min)");
    return 0;
}

Value php_shuffle(Ref *variable) {
    array_take_over(variable, draw_permutation(seeded_source(), as_array(variable->value)));
    return TRUE_VALUE;
}

Value php_array_rand(Array *array, int64_t count) {
    Array *keys = draw_keys(seeded_source(), array, count);
    if (!keys || count > 1) return keys ? array_value(keys) : NULL_VALUE;
    Value key = value_copy_at(keys, 0);
    array_release(keys);
    return key;
}
