// The engine classes and Randomizer.
//
// A builtin engine keeps its state as the bytes of a string in its first slot, so cloning and serializing need no C.
// The length of the string tells the algorithm.
#include "random.h"

#include <math.h>

typedef unsigned __int128 Wide;

#define PCG_MULTIPLIER ((Wide)2549297995355413924u << 64 | 4865540595714422341u)
#define PCG_INCREMENT ((Wide)6364136223846793005u << 64 | 1442695040888963407u)

enum { PCG_SIZE = 16, XOSHIRO_SIZE = 32 };

static inline uint64_t rotate_left(uint64_t bits, unsigned count) {
    return bits << (count & 63) | bits >> (-count & 63);
}
static inline Wide pcg_load(const uint64_t *state) { return (Wide)state[0] << 64 | state[1]; }

static inline void pcg_store(uint64_t *state, Wide number) {
    state[0] = (uint64_t)(number >> 64);
    state[1] = (uint64_t)number;
}

static uint64_t pcg_next(Source *source) {
    uint64_t *state = source->state;
    pcg_store(state, pcg_load(state) * PCG_MULTIPLIER + PCG_INCREMENT);
    return rotate_left(state[0] ^ state[1], -(unsigned)(state[0] >> 58));
}

static uint64_t xoshiro_next(Source *source) {
    uint64_t *state = source->state, result = rotate_left(state[1] * 5, 7) * 9, shifted = state[1] << 17;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotate_left(state[3], 45);
    return result;
}

static uint64_t user_next(Source *source) {
    Value bytes = method_call(source->state, LITERAL("generate"), 0, NULL);
    uint64_t bits = 0;
    source->size = bytes.tag == TAG_STRING ? (int)smaller(as_string(bytes)->length, 8) : 0;
    if (source->size) memcpy(&bits, as_string(bytes)->data, (size_t)source->size);
    else if (!pending_exception)
        throw_error(&class_Random_BrokenRandomEngineError, "A random engine must return a non-empty string");
    value_release(bytes);
    return bits;
}

static Source source_of(Object *engine) {
    if (!(engine->class->flags & IS_BUILTIN)) return (Source){user_next, engine, 0};
    if (engine->class->slot_count == 0 || engine->slots[0].tag != TAG_STRING) return secure_source();
    String *state = as_string(engine->slots[0]);
    if (state->refcount != 1) engine->slots[0] = string_value(state = string_resize(state, state->length));
    if (state->length == sizeof(Twister)) return twister_source((Twister *)state->data);
    return (Source){state->length == PCG_SIZE ? pcg_next : xoshiro_next, state->data, 8};
}

String *twister_state_new(int64_t seed, bool is_legacy) {
    String *state = string_allocate(sizeof(Twister));
    twister_seed((Twister *)state->data, (uint32_t)seed, is_legacy);
    return state;
}

String *pcg_state_new(Value seed) {
    String *state = string_allocate(PCG_SIZE);
    Wide number = seed.tag == TAG_INT ? (uint64_t)seed.bits : pcg_load((uint64_t *)as_string(seed)->data);
    pcg_store((uint64_t *)state->data, (PCG_INCREMENT + number) * PCG_MULTIPLIER + PCG_INCREMENT);
    return state;
}

// SplitMix64 spreads the seed over the four words.
String *xoshiro_state_new(int64_t seed) {
    String *state = string_allocate(XOSHIRO_SIZE);
    for (uint64_t index = 0; index < 4; index++) {
        uint64_t word = (uint64_t)seed + (index + 1) * 0x9e3779b97f4a7c15;
        word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
        word = (word ^ word >> 27) * 0x94d049bb133111eb;
        ((uint64_t *)state->data)[index] = word ^ word >> 31;
    }
    return state;
}

String *engine_generate(Object *this) {
    Source source = source_of(this);
    uint64_t bits = source.next(&source);
    return string_new((char *)&bits, source.size);
}

void pcg_jump(Object *this, int64_t advance) {
    if (advance < 0) return throw_argument_error(&class_ValueError, 1, "must be greater than or equal to 0");
    uint64_t *state = source_of(this).state;
    for (Wide multiplier = PCG_MULTIPLIER, increment = PCG_INCREMENT; advance; advance >>= 1) {
        if (advance & 1) pcg_store(state, pcg_load(state) * multiplier + increment);
        increment *= multiplier + 1;
        multiplier *= multiplier;
    }
}

static void xoshiro_advance(Object *engine, const uint64_t polynomial[4]) {
    Source source = source_of(engine);
    uint64_t sum[4] = {0}, *state = source.state;
    for (int bit = 0; bit < 256; bit++, xoshiro_next(&source))
        for (int index = 0; index < 4; index++) sum[index] ^= state[index] & -(polynomial[bit / 64] >> bit % 64 & 1);
    memcpy(state, sum, sizeof sum);
}

void xoshiro_jump(Object *this) {
    xoshiro_advance(this, (uint64_t[]){0x180ec6d33cfd0aba, 0xd5a61266f0c9392c, 0xa9582618e03fc9aa, 0x39abdc4529b1661c});
}

void xoshiro_jump_long(Object *this) {
    xoshiro_advance(this, (uint64_t[]){0x76e15d3efefdcbbf, 0xc5004e441c522fb3, 0x77710069854ee241, 0x39109bb02acbe635});
}

static Source randomizer_source(Object *randomizer) {
    Value engine = randomizer->slots[0];
    return engine.tag == TAG_OBJECT ? source_of(as_object(engine)) : secure_source();
}

int64_t randomizer_next_int(Object *this) {
    Source source = randomizer_source(this);
    return (int64_t)(source.next(&source) >> 1);
}

double randomizer_next_float(Object *this) {
    Source source = randomizer_source(this);
    return (double)(draw_bytes(&source, 8) >> 11) * 0x1p-53;
}

// Goualard's gamma section: one of the evenly spaced floats, counted from the end where floats are sparsest.
double randomizer_float_between(Object *this, double min, double max, bool has_min, bool has_max) {
    bool from_max = fabs(min) <= fabs(max);
    double gap = from_max ? max - nextafter(max, -INFINITY) : nextafter(min, INFINITY) - min;
    double quotient = max / gap - min / gap;
    double error = from_max ? -min / gap - (quotient - max / gap) : max / gap - (quotient + min / gap);
    uint64_t steps = (uint64_t)ceil(quotient) + (quotient == ceil(quotient) && error > 0);
    if (steps + has_min + has_max < 2) return NAN;
    Source source = randomizer_source(this);
    uint64_t step = draw_up_to(&source, steps + has_min + has_max - 2, 8) + !(from_max ? has_max : has_min);
    if (step == steps) return from_max ? min : max;
    double high = (double)(step >> 2) * gap, low = (double)(step & 3) * gap;
    return from_max ? 4 * (max / 4 - high) - low : 4 * (min / 4 + high) + low;
}

int64_t randomizer_int(Object *this, int64_t min, int64_t max) {
    Source source = randomizer_source(this);
    if (min <= max) return draw_scaled(&source, min, max);
    throw_argument_error(&class_ValueError, 2, "must be greater than or equal to argument #1 ($min)");
    return 0;
}

String *randomizer_bytes(Object *this, int64_t length) {
    if (length < 1) return REJECT_ARGUMENT(1, "must be greater than 0");
    Source source = randomizer_source(this);
    String *bytes = string_allocate(length);
    for (int64_t done = 0; done < length && !pending_exception; done += source.size) {
        uint64_t bits = source.next(&source);
        memcpy(bytes->data + done, &bits, (size_t)smaller(source.size, length - done));
    }
    return bytes;
}

String *randomizer_bytes_from(Object *this, String *alphabet, int64_t length) {
    if (alphabet->length == 0) return REJECT_ARGUMENT(1, "must not be empty");
    if (length < 1) return REJECT_ARGUMENT(2, "must be greater than 0");
    Source source = randomizer_source(this);
    String *bytes = string_allocate(length);
    uint64_t last = (uint64_t)alphabet->length - 1, mask = last ? UINT64_MAX >> __builtin_clzll(last) : 0;
    int attempts = 0;
    for (int64_t done = 0; done < length && !pending_exception;) {
        if (last > 255) {
            bytes->data[done++] = alphabet->data[draw_between(&source, 0, (int64_t)last)];
            continue;
        }
        uint64_t bits = source.next(&source);
        for (int index = 0; index < source.size && done < length && !pending_exception; index++, bits >>= 8) {
            if ((bits & mask) > last) may_draw_again(&attempts);
            else bytes->data[done++] = alphabet->data[bits & mask], attempts = 0;
        }
    }
    return bytes;
}

Array *randomizer_shuffle(Object *this, Array *array) {
    Source source = randomizer_source(this);
    return draw_permutation(&source, array);
}

Array *randomizer_keys(Object *this, Array *array, int64_t count) {
    Source source = randomizer_source(this);
    return draw_keys(&source, array, count);
}
