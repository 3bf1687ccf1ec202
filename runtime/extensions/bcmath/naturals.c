// Long multiplication and division, and what is made of them.
#include "naturals.h"

#include <math.h>

// So many products of two limbs fit in a 64-bit sum, with a carry.
enum { PRODUCTS_PER_SUM = 1800 };

static Natural allocate(int64_t count) {
    return (Natural){heap_allocate(heap_size_of(count + 1, sizeof(uint32_t))), count};
}

static Natural trimmed(Natural number) {
    while (number.count && !number.limbs[number.count - 1]) number.count--;
    return number;
}

static Natural copy_of(Natural number) {
    Natural copy = allocate(number.count);
    memcpy(copy.limbs, number.limbs, number.count * sizeof(uint32_t));
    return copy;
}

static Natural one(void) { return copy_of((Natural){(uint32_t[]){1}, 1}); }

static void replace(Natural *number, Natural replacement) {
    natural_free(*number);
    *number = replacement;
}

Natural natural_from_digits(const char *digits, int64_t limb_count) {
    Natural number = allocate(limb_count);
    for (int64_t index = limb_count; index--; digits += LIMB_DIGITS) {
        uint64_t word = load_word(digits) - EIGHT_ZEROS; // neighbours join into pairs, fours and then all eight
        word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
        word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
        number.limbs[index] = word * 10000 + (word >> 32);
    }
    return trimmed(number);
}

void natural_write(char *digits, Natural number) {
    for (int64_t index = number.count; index--; digits += LIMB_DIGITS) {
        uint64_t word = number.limbs[index] / 10000 | (uint64_t)(number.limbs[index] % 10000) << 32;
        uint64_t high = (word * 10486 >> 20) & 0x0000007f0000007f; // each half divided by 100
        word = high | (word - high * 100) << 16;
        high = (word * 103 >> 10) & 0x000f000f000f000f; // each quarter divided by 10
        word = (high | (word - high * 10) << 8) + EIGHT_ZEROS;
        memcpy(digits, &word, sizeof word);
    }
}

static Natural multiply_by_limb(Natural number, uint32_t factor) {
    Natural product = allocate(number.count + 1);
    uint64_t carry = 0;
    for (int64_t index = 0; index < number.count; index++, carry /= LIMB_BASE) {
        carry += (uint64_t)number.limbs[index] * factor;
        product.limbs[index] = carry % LIMB_BASE;
    }
    product.limbs[number.count] = carry;
    return trimmed(product);
}

Natural natural_multiply(Natural left, Natural right) {
    if (right.count == 1) return multiply_by_limb(left, right.limbs[0]);
    if (left.count == 1) return multiply_by_limb(right, left.limbs[0]);
    Natural product = allocate(left.count + right.count);
    uint64_t carry = 0;
    for (int64_t place = 0; place < product.count; place++) {
        int64_t index = larger(0, place - right.count + 1), end = smaller(place + 1, left.count);
        uint64_t sum = carry;
        for (carry = 0; index < end; carry += sum / LIMB_BASE, sum %= LIMB_BASE) {
            const uint32_t *rising = left.limbs + index, *falling = right.limbs + place - index;
            int64_t count = smaller(end - index, PRODUCTS_PER_SUM);
#pragma GCC unroll 4
            for (int64_t step = 0; step < count; step++) sum += (uint64_t)rising[step] * falling[-step];
            index += count;
        }
        product.limbs[place] = sum % LIMB_BASE;
        carry += sum / LIMB_BASE;
    }
    return trimmed(product);
}

// In place. Gives the remainder.
static uint32_t divide_by_limb(Natural *number, uint32_t divisor) {
    uint64_t rest = 0;
    for (int64_t index = number->count; index--; rest %= divisor) {
        rest = rest * LIMB_BASE + number->limbs[index];
        number->limbs[index] = rest / divisor;
    }
    *number = trimmed(*number);
    return rest;
}

// `window` has one limb more than the divisor, and is less than LIMB_BASE times it. Leaves the remainder there.
static uint32_t divide_window(uint32_t *window, Natural divisor, double leading) {
    int64_t count = divisor.count, borrow = 0;
    double top = ((double)window[count] * LIMB_BASE + window[count - 1]) * LIMB_BASE + window[count - 2];
    int64_t digit = (top + 1) / leading + 1e-6; // never too small, and at most two too large
    for (int64_t index = 0; index < count; index++) {
        uint64_t product = (uint64_t)digit * divisor.limbs[index];
        int64_t limb = (int64_t)window[index] - (int64_t)(product % LIMB_BASE) - borrow;
        int64_t wraps = (limb < 0) + (limb < -LIMB_BASE) + (limb < -2 * LIMB_BASE);
        window[index] = limb + wraps * LIMB_BASE;
        borrow = product / LIMB_BASE + wraps;
    }
    for (int64_t excess = window[count] - borrow; excess < 0; digit--) {
        uint32_t carry = 0;
        for (int64_t index = 0; index < count; index++) {
            window[index] += divisor.limbs[index] + carry;
            if ((carry = window[index] >= LIMB_BASE)) window[index] -= LIMB_BASE;
        }
        excess += carry;
    }
    window[count] = 0;
    return digit;
}

Natural natural_divide(Natural dividend, Natural divisor, Natural *remainder) {
    Natural rest = copy_of(dividend), quotient;
    if (divisor.count == 1) {
        quotient = rest;
        rest = allocate(1);
        rest.limbs[0] = divide_by_limb(&quotient, divisor.limbs[0]);
    } else {
        const uint32_t *top = divisor.limbs + divisor.count - 1;
        double leading = (double)top[0] * LIMB_BASE + top[-1];
        quotient = allocate(larger(0, dividend.count - divisor.count + 1));
        rest.limbs[rest.count] = 0;
        for (int64_t place = quotient.count; place--;)
            quotient.limbs[place] = divide_window(rest.limbs + place, divisor, leading);
    }
    if (remainder) *remainder = trimmed(rest);
    else natural_free(rest);
    return trimmed(quotient);
}

Natural natural_power(Natural base, uint64_t exponent) {
    Natural power = one();
    for (int bit = exponent ? 63 - __builtin_clzll(exponent) : -1; bit >= 0; bit--) {
        replace(&power, natural_multiply(power, power));
        if (exponent >> bit & 1) replace(&power, natural_multiply(power, base));
    }
    return power;
}

static void multiply_modulo(Natural *number, Natural factor, Natural modulus) {
    Natural product = natural_multiply(*number, factor);
    natural_free(*number);
    natural_free(natural_divide(product, modulus, number));
    natural_free(product);
}

Natural natural_power_modulo(Natural base, Natural exponent, Natural modulus) {
    Natural power = one(), square = one(), bits = copy_of(exponent);
    multiply_modulo(&power, square, modulus);
    multiply_modulo(&square, base, modulus);
    while (bits.count) {
        if (divide_by_limb(&bits, 2)) multiply_modulo(&power, square, modulus);
        if (bits.count) multiply_modulo(&square, square, modulus);
    }
    natural_free(square);
    natural_free(bits);
    return power;
}

static bool is_less(Natural left, Natural right) {
    int64_t index = left.count - 1;
    if (left.count != right.count) return left.count < right.count;
    while (index >= 0 && left.limbs[index] == right.limbs[index]) index--;
    return index >= 0 && left.limbs[index] < right.limbs[index];
}

// `right` is moved up by `shift` limbs.
static Natural add(Natural left, Natural right, int64_t shift) {
    Natural sum = allocate(larger(left.count, right.count + shift) + 1);
    uint32_t carry = 0;
    for (int64_t index = 0; index < sum.count; index++, carry /= LIMB_BASE) {
        if (index < left.count) carry += left.limbs[index];
        if (index >= shift && index - shift < right.count) carry += right.limbs[index - shift];
        sum.limbs[index] = carry % LIMB_BASE;
    }
    return trimmed(sum);
}

// Newton's method, coming down from the root of the upper half, rounded up.
Natural natural_square_root(Natural number) {
    if (!number.count) return allocate(0);
    Natural unit = {(uint32_t[]){1}, 1}, root;
    if (number.count <= 2) {
        uint32_t guess = sqrt(number.limbs[0] + (number.count == 2 ? (double)number.limbs[1] * LIMB_BASE : 0));
        root = add(unit, (Natural){&guess, 1}, 0);
    } else {
        int64_t shift = larger(1, number.count / 4);
        root = natural_square_root((Natural){number.limbs + 2 * shift, number.count - 2 * shift});
        replace(&root, add(root, unit, 0));
        replace(&root, add((Natural){0}, root, shift));
    }
    for (;;) {
        Natural next = natural_divide(number, root, NULL);
        replace(&next, add(next, root, 0));
        divide_by_limb(&next, 2);
        if (!is_less(next, root)) return natural_free(next), root;
        replace(&root, next);
    }
}
