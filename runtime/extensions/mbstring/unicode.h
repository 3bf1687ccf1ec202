// The shapes of the generated Unicode tables. Each is sorted by the code point that its entries start with.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int32_t first;
    uint16_t span, step; // it covers first, first + step, ... first + span
    int32_t shift;
} CaseRun;

typedef struct {
    int32_t code;
    uint16_t result[3]; // padded with zeros
} CaseExpansion;

typedef struct {
    int32_t code;
    char text[8];
} Spelling;

extern const CaseRun upper_runs[], lower_runs[], title_runs[], fold_runs[];
extern const int upper_runs_count, lower_runs_count, title_runs_count, fold_runs_count;
extern const CaseExpansion upper_expansions[], lower_expansions[], title_expansions[], fold_expansions[];
extern const int upper_expansions_count, lower_expansions_count, title_expansions_count, fold_expansions_count;
extern const Spelling ascii_spellings[];
extern const int ascii_spellings_count;

// The code points at which a property turns on, then off, in turns.
extern const int32_t cased_characters[], case_ignorable_characters[], wide_characters[];
extern const int cased_characters_count, case_ignorable_characters_count, wide_characters_count;

// A bit for each code point up to U+FFFF that ordinary text has.
extern const uint32_t usual_characters[];

// How many entries start at or before the code point.
static inline int entries_up_to(const void *table, int count, size_t size, int32_t code) {
    int low = 0;
    while (low < count) {
        int middle = (low + count) / 2;
        if (*(const int32_t *)((const char *)table + middle * size) <= code) low = middle + 1;
        else count = middle;
    }
    return low;
}

#define ENTRIES_UP_TO(table, code) entries_up_to(table, table##_count, sizeof *table, code)
#define HAS_PROPERTY(table, code) (ENTRIES_UP_TO(table, code) % 2 == 1)
