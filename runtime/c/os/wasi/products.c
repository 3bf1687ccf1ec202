// The rare end of `multiply_overflows`. It is a function of its own because its callers would need a stack frame.
#include "php.h"

bool multiply_overflows_exactly(int64_t left, int64_t right) {
    int64_t product;
    return __builtin_mul_overflow(left, right, &product);
}
