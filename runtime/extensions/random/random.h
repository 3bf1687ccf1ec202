// Sources of random bits, and the ways of drawing from them that give PHP's seeded sequences.
#pragma once

#include "../standard/arrays.h"

typedef struct Source {
    uint64_t (*next)(struct Source *source);
    void *state;
    int size; // in bytes, of what `next` last gave
} Source;

enum { TWISTER_WORDS = 624 };

typedef struct {
    uint32_t words[TWISTER_WORDS];
    uint32_t position;
    uint32_t is_legacy; // MT_RAND_PHP
} Twister;

extern Class class_Random_RandomException, class_Random_BrokenRandomEngineError;

void twister_seed(Twister *twister, uint32_t seed, bool is_legacy);
Source twister_source(Twister *twister);
Source secure_source(void);

// What these give is meaningless once the source has thrown.
uint64_t draw_bytes(Source *source, int size); // 4 or 8
uint64_t draw_up_to(Source *source, uint64_t max, int size);
int64_t draw_between(Source *source, int64_t min, int64_t max);
int64_t draw_scaled(Source *source, int64_t min, int64_t max); // as above, but as MT_RAND_PHP does where that applies
bool may_draw_again(int *attempts);                            // throws after too many
Array *draw_permutation(Source *source, Array *array);
Array *draw_keys(Source *source, Array *array, int64_t count); // NULL if it throws
