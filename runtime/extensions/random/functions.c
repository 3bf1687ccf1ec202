// The Mersenne Twister, the system's secure source, and the functions that use one of each.
#include "random.h"

#include <sys/random.h>
#include <unistd.h>

static inline uint32_t twist(uint32_t word, uint32_t next, uint32_t legacy) {
    uint32_t is_odd = (next ^ ((word ^ next) & legacy)) & 1;
    return ((word & 0x80000000) | (next & 0x7fffffff)) >> 1 ^ (-is_odd & 0x9908b0df);
}

OUTLINED void twister_refill(Twister *twister) {
    uint32_t *words = twister->words;
    uint32_t legacy = twister->is_legacy;
    enum { FAR = 397, WRAP = TWISTER_WORDS - FAR, LAST = TWISTER_WORDS - 1 };
    for (int index = 0; index < WRAP; index++)
        words[index] = words[index + FAR] ^ twist(words[index], words[index + 1], legacy);
    for (int index = WRAP; index < LAST; index++)
        words[index] = words[index - WRAP] ^ twist(words[index], words[index + 1], legacy);
    words[LAST] = words[LAST - WRAP] ^ twist(words[LAST], words[0], legacy);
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

static inline uint32_t temper(uint32_t word) {
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680;
    word ^= word << 15 & 0xefc60000;
    return word ^ word >> 18;
}

static uint64_t twister_next(Source *source) {
    Twister *twister = source->state;
    if (unlikely(twister->position >= TWISTER_WORDS)) twister_refill(twister);
    return temper(twister->words[twister->position++]);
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
    // A word that is far from the top is never drawn again, so it needs none of the general machinery.
    Twister *twister = &global_twister;
    if (both_ints(min, max) && min.bits <= max.bits && global_source.next && !twister->is_legacy &&
        twister->position < TWISTER_WORDS) {
        uint64_t span = (uint64_t)max.bits - (uint64_t)min.bits;
        uint32_t word = temper(twister->words[twister->position]);
        if (likely(span < UINT32_MAX - word)) {
            twister->position++;
            return min.bits + word % (uint32_t)(span + 1);
        }
    }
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
