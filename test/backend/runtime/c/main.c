// The functions that generated test programs call.
#define FAST
#include "php.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

int64_t counter;

void print_word(int64_t word) { printf("%" PRId64 "\n", word); }
void print_text(const char *text) { puts(text); }
bool is_odd(int64_t word) { return word & 1; }

void print_double(double number) {
    int64_t bits;
    __builtin_memcpy(&bits, &number, sizeof bits);
    print_word(isnan(number) ? -1 : bits);
}

Value mix(int64_t a, Value b, double c, Value d, Value e, int64_t f, Value g, int64_t h) {
    print_double(c);
    return (Value){a + 3 * b.bits + 5 * d.bits + 7 * e.bits + 11 * f + 13 * g.bits,
                   b.tag + 3 * d.tag + 5 * e.tag + 7 * g.tag + 11 * h};
}

int main(void) { return (int)program(); }

// A static link routes the C library's loading of modules here.
void *__wrap___libc_dlopen_mode(const char *name, int mode) {
    (void)name, (void)mode;
    return 0;
}

void *__wrap___libc_dlsym(void *module, const char *name) { return (void)module, (void)name, (void *)0; }
int __wrap___libc_dlclose(void *module) { return (void)module, 0; }
