// A runtime just large enough for generated test programs.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#ifndef FAST
#define FAST extern inline __attribute__((gnu_inline, always_inline))
#endif

typedef struct {
    int64_t bits;
    uint64_t tag;
} Value;

extern int64_t counter;

void print_word(int64_t word);
void print_double(double number);
void print_text(const char *text);
bool is_odd(int64_t word);
Value mix(int64_t a, Value b, double c, Value d, Value e, int64_t f, Value g, int64_t h);
int64_t program(void);

FAST int64_t next_count(int64_t step) { return counter += step; }
