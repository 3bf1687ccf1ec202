// Feeding an algorithm in blocks.
#include "hash.h"

void hash_start(HashState *state, const Algorithm *algorithm, uint64_t seed) {
    state->total = state->waiting = 0;
    algorithm->start(state, algorithm, seed);
}

void digest_add(HashState *state, const Algorithm *algorithm, const void *bytes, int64_t length) {
    const uint8_t *at = bytes, *end = at + length;
    int64_t size = algorithm->block_size, held = algorithm->holds_last_block;
    state->total += length;
    if (state->waiting && (int64_t)state->waiting + length >= size + held) {
        memcpy(state->buffer + state->waiting, at, size - state->waiting);
        at += size - state->waiting;
        algorithm->consume(state, algorithm, state->buffer, 1);
        state->waiting = 0;
    }
    if (end - at >= size + held) {
        int64_t count = (end - at - held) / size;
        algorithm->consume(state, algorithm, at, count);
        at += count * size;
    }
    memcpy(state->buffer + state->waiting, at, end - at);
    state->waiting += end - at;
}

void hash_pad(HashState *state, const Algorithm *algorithm, bool is_big_endian) {
    int64_t size = algorithm->block_size, used = state->waiting + 1, count = used + size / 8 > size ? 2 : 1;
    uint64_t bits = is_big_endian ? __builtin_bswap64(state->total * 8) : state->total * 8;
    state->buffer[used - 1] = 0x80;
    memset(state->buffer + used, 0, count * size - used);
    memcpy(state->buffer + count * size - 8, &bits, 8);
    algorithm->consume(state, algorithm, state->buffer, count);
}

void hash_finish_big_endian(HashState *state, const Algorithm *algorithm, uint8_t *digest) {
    hash_pad(state, algorithm, true);
    for (int index = 0; index < algorithm->digest_size / 4; index++)
        store_big_endian(digest + 4 * index, state->words[index], 4);
}

void hash_finish_little_endian(HashState *state, const Algorithm *algorithm, uint8_t *digest) {
    hash_pad(state, algorithm, false);
    memcpy(digest, state->words, algorithm->digest_size);
}

String *hash_output(const uint8_t *digest, int64_t size, bool binary) {
    return binary ? string_new((const char *)digest, size) : string_hex(digest, size);
}

String *hash_of(const Algorithm *algorithm, String *data, bool binary) {
    HashState state;
    uint8_t digest[LARGEST_DIGEST];
    hash_start(&state, algorithm, 0);
    digest_add(&state, algorithm, data->data, data->length);
    algorithm->finish(&state, algorithm, digest);
    return hash_output(digest, algorithm->digest_size, binary);
}

#ifdef __x86_64__
#include <cpuid.h>

bool has_sha_instructions(void) {
    static int answer = -1;
    unsigned unused, features;
    if (answer < 0) answer = __get_cpuid_count(7, 0, &unused, &features, &unused, &unused) && features & bit_SHA;
    return answer;
}
#endif
