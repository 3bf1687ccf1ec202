// The gmp_ functions.
#include "numbers.h"

#include <limits.h>

enum { ROUND_ZERO, ROUND_UP, ROUND_DOWN };
enum { MSW_FIRST = 1, LSW_FIRST = 2, LITTLE_ENDIAN_WORDS = 4, BIG_ENDIAN_WORDS = 8, NATIVE_ENDIAN_WORDS = 16 };

int64_t php_random_int(int64_t min, int64_t max);

// Declares `name` as that argument's number, and returns `failure` if it has none.
#define READ(name, position, failure)                                                                                  \
    mpz_srcptr name = number_argument(name##_value, position);                                                         \
    if (!name) return failure

// A new instance, which `call` sets through `result`.
#define MAKE(call)                                                                                                     \
    ({                                                                                                                 \
        Object *made = number_new();                                                                                   \
        mpz_ptr result = number_of(made);                                                                              \
        call;                                                                                                          \
        made;                                                                                                          \
    })

// A list of two new instances, which `call` sets through `first` and `second`.
#define MAKE_PAIR(call)                                                                                                \
    ({                                                                                                                 \
        Value made[2] = {object_value(number_new())};                                                                  \
        made[1] = object_value(number_new());                                                                          \
        mpz_ptr first = number_of(as_object(made[0])), second = number_of(as_object(made[1]));                         \
        call;                                                                                                          \
        op_array_from_list(made, 2);                                                                                   \
    })

#define OF_ONE(Result, name, expression)                                                                               \
    Result php_gmp_##name(Value number_value) {                                                                        \
        READ(number, 1, 0);                                                                                            \
        return expression;                                                                                             \
    }

#define OF_TWO(Result, name, expression)                                                                               \
    Result php_gmp_##name(Value left_value, Value right_value) {                                                       \
        READ(left, 1, 0);                                                                                              \
        READ(right, 2, 0);                                                                                             \
        return expression;                                                                                             \
    }

// These three throw and give false.
static bool is_natural(int64_t sign, int64_t position) {
    return sign >= 0 || REJECT_ARGUMENT(position, "must be greater than or equal to 0");
}

static bool is_divisor(mpz_srcptr number, const char *operation) {
    if (!mpz_sgn(number)) throw_argument_error(&class_DivisionByZeroError, 2, "%s by zero", operation);
    return mpz_sgn(number);
}

static bool is_bit_index(int64_t index) {
    return (index >= 0 && index / GMP_NUMB_BITS < INT_MAX) ||
           REJECT_ARGUMENT(2, "must be between 0 and %d * %d", INT_MAX, GMP_NUMB_BITS);
}

static Object *factorial(mpz_srcptr number) {
    if (!is_natural(mpz_sgn(number), 1) || !number_has_room(mpz_get_d(number) * mpz_sizeinbase(number, 2))) return NULL;
    return MAKE(mpz_fac_ui(result, mpz_get_ui(number)));
}

// clang-format off
OF_ONE(int64_t, intval, mpz_get_si(number))
OF_ONE(int64_t, sign, mpz_sgn(number))
OF_ONE(int64_t, popcount, mpz_popcount(number))
OF_ONE(bool, perfect_square, mpz_perfect_square_p(number))
OF_ONE(bool, perfect_power, mpz_perfect_power_p(number))
OF_ONE(Object *, neg, MAKE(mpz_neg(result, number)))
OF_ONE(Object *, abs, MAKE(mpz_abs(result, number)))
OF_ONE(Object *, com, MAKE(mpz_com(result, number)))
OF_ONE(Object *, nextprime, MAKE(mpz_nextprime(result, number)))
OF_ONE(Object *, fact, factorial(number))
OF_ONE(Object *, sqrt, is_natural(mpz_sgn(number), 1) ? MAKE(mpz_sqrt(result, number)) : NULL)
OF_ONE(Array *, sqrtrem, is_natural(mpz_sgn(number), 1) ? MAKE_PAIR(mpz_sqrtrem(first, second, number)) : NULL)

OF_TWO(int64_t, cmp, mpz_cmp(left, right))
OF_TWO(int64_t, hamdist, mpz_hamdist(left, right))
OF_TWO(int64_t, jacobi, mpz_jacobi(left, right))
OF_TWO(Object *, add, MAKE(mpz_add(result, left, right)))
OF_TWO(Object *, sub, MAKE(mpz_sub(result, left, right)))
OF_TWO(Object *, mul, MAKE(mpz_mul(result, left, right)))
OF_TWO(Object *, gcd, MAKE(mpz_gcd(result, left, right)))
OF_TWO(Object *, lcm, MAKE(mpz_lcm(result, left, right)))
OF_TWO(Object *, and, MAKE(mpz_and(result, left, right)))
OF_TWO(Object *, or, MAKE(mpz_ior(result, left, right)))
OF_TWO(Object *, xor, MAKE(mpz_xor(result, left, right)))
OF_TWO(Object *, mod, is_divisor(right, "Modulo") ? MAKE(mpz_mod(result, left, right)) : NULL)
OF_TWO(Object *, divexact, is_divisor(right, "Division") ? MAKE(mpz_divexact(result, left, right)) : NULL)
// clang-format on

static bool can_divide(mpz_srcptr divisor, int64_t rounding) {
    if (!is_divisor(divisor, "Division")) return false;
    return (rounding >= ROUND_ZERO && rounding <= ROUND_DOWN) ||
           REJECT_ARGUMENT(3, "must be one of GMP_ROUND_ZERO, GMP_ROUND_PLUSINF, or GMP_ROUND_MINUSINF");
}

#define DIVISION(Result, part, make, ...)                                                                              \
    Result php_gmp_div_##part(Value left_value, Value right_value, int64_t rounding) {                                 \
        READ(left, 1, NULL);                                                                                           \
        READ(right, 2, NULL);                                                                                          \
        if (!can_divide(right, rounding)) return NULL;                                                                 \
        return make((rounding == ROUND_ZERO ? mpz_tdiv_##part                                                          \
                     : rounding == ROUND_UP ? mpz_cdiv_##part                                                          \
                                            : mpz_fdiv_##part)(__VA_ARGS__, left, right));                             \
    }

// clang-format off
DIVISION(Object *, q, MAKE, result)
DIVISION(Object *, r, MAKE, result)
DIVISION(Array *, qr, MAKE_PAIR, first, second)
// clang-format on

String *php_gmp_strval(Value number_value, int64_t base) {
    READ(number, 1, NULL);
    if ((base > -2 && base < 2) || base > 62 || base < -36)
        return REJECT_ARGUMENT(2, "must be between 2 and 62, or -2 and -36");
    return number_text(number, base);
}

static bool has_root(mpz_srcptr number, int64_t degree, const char *lowest) {
    if (degree <= 0) return REJECT_ARGUMENT(2, "must be greater than %s", lowest);
    return degree % 2 || mpz_sgn(number) >= 0 || REJECT_ARGUMENT(2, "must be odd if argument #1 ($a) is negative");
}

Object *php_gmp_root(Value number_value, int64_t degree) {
    READ(number, 1, NULL);
    return has_root(number, degree, "0") ? MAKE(mpz_root(result, number, degree)) : NULL;
}

Array *php_gmp_rootrem(Value number_value, int64_t degree) {
    READ(number, 1, NULL);
    return has_root(number, degree, "or equal to 1") ? MAKE_PAIR(mpz_rootrem(first, second, number, degree)) : NULL;
}

Object *php_gmp_pow(Value base_value, int64_t exponent) {
    READ(base, 1, NULL);
    if (!is_natural(exponent, 2) || !number_has_room((mpz_sizeinbase(base, 2) - 1.0) * exponent)) return NULL;
    return MAKE(mpz_pow_ui(result, base, exponent));
}

Object *php_gmp_powm(Value base_value, Value exponent_value, Value modulus_value) {
    READ(base, 1, NULL);
    READ(exponent, 2, NULL);
    READ(modulus, 3, NULL);
    if (!is_natural(mpz_sgn(exponent), 2)) return NULL;
    if (!mpz_sgn(modulus)) return throw_error(&class_DivisionByZeroError, "Modulo by zero"), NULL;
    return MAKE(mpz_powm(result, base, exponent, modulus));
}

Object *php_gmp_binomial(Value number_value, int64_t chosen) {
    READ(number, 1, NULL);
    return is_natural(chosen, 2) ? MAKE(mpz_bin_ui(result, number, chosen)) : NULL;
}

int64_t php_gmp_prob_prime(Value number_value, int64_t repetitions) {
    READ(number, 1, 0);
    return mpz_probab_prime_p(number, (int)repetitions);
}

Array *php_gmp_gcdext(Value left_value, Value right_value) {
    READ(left, 1, NULL);
    READ(right, 2, NULL);
    String *names[] = {LITERAL("g"), LITERAL("s"), LITERAL("t")};
    Array *parts = array_new_hash(3);
    mpz_ptr numbers[3];
    for (int index = 0; index < 3; index++)
        array_set_string(parts, names[index], object_value(MAKE(numbers[index] = result)));
    mpz_gcdext(numbers[0], numbers[1], numbers[2], left, right);
    return parts;
}

Value php_gmp_invert(Value number_value, Value modulus_value) {
    READ(number, 1, NULL_VALUE);
    READ(modulus, 2, NULL_VALUE);
    if (!mpz_sgn(modulus)) return throw_error(&class_DivisionByZeroError, "Division by zero"), NULL_VALUE;
    Object *inverse = number_new();
    if (mpz_invert(number_of(inverse), number, modulus)) return object_value(inverse);
    object_release(inverse);
    return FALSE_VALUE;
}

void php_gmp_setbit(Object *number, int64_t index, bool is_set) {
    if (is_bit_index(index)) (is_set ? mpz_setbit : mpz_clrbit)(number_of(number), index);
}

void php_gmp_clrbit(Object *number, int64_t index) { php_gmp_setbit(number, index, false); }

#define AT_BIT(Result, name, function)                                                                                 \
    Result php_gmp_##name(Value number_value, int64_t index) {                                                         \
        READ(number, 1, 0);                                                                                            \
        return is_bit_index(index) ? (int64_t)function(number, index) : 0;                                             \
    }

// clang-format off
AT_BIT(bool, testbit, mpz_tstbit)
AT_BIT(int64_t, scan0, mpz_scan0)
AT_BIT(int64_t, scan1, mpz_scan1)
// clang-format on

typedef struct {
    int order, endianness;
} Layout;

static bool read_layout(int64_t word_size, int64_t flags, Layout *layout) {
    int64_t ends = flags & (LITTLE_ENDIAN_WORDS | BIG_ENDIAN_WORDS | NATIVE_ENDIAN_WORDS);
    if (word_size < 1) return REJECT_ARGUMENT(2, "must be greater than or equal to 1");
    if (flags & MSW_FIRST && flags & LSW_FIRST) return REJECT_ARGUMENT(3, "cannot use multiple word order options");
    if (ends & (ends - 1)) return REJECT_ARGUMENT(3, "cannot use multiple endian options");
    *layout = (Layout){flags & LSW_FIRST ? -1 : 1, (ends == BIG_ENDIAN_WORDS) - (ends == LITTLE_ENDIAN_WORDS)};
    return true;
}

Object *php_gmp_import(String *data, int64_t word_size, int64_t flags) {
    Layout layout;
    if (!read_layout(word_size, flags, &layout)) return NULL;
    if (data->length % word_size) return REJECT_ARGUMENT(1, "must be a multiple of argument #2 ($word_size)");
    return MAKE(
        mpz_import(result, data->length / word_size, layout.order, word_size, layout.endianness, 0, data->data));
}

String *php_gmp_export(Value number_value, int64_t word_size, int64_t flags) {
    READ(number, 1, NULL);
    Layout layout;
    if (!read_layout(word_size, flags, &layout)) return NULL;
    if (!mpz_sgn(number)) return string_from_c("");
    if (word_size > INT64_MAX / 16) return REJECT_ARGUMENT(2, "is too large for argument #1 ($num)");
    String *data = string_allocate(((mpz_sizeinbase(number, 2) - 1) / (8 * word_size) + 1) * word_size);
    mpz_export(data->data, NULL, layout.order, word_size, layout.endianness, 0, number);
    return data;
}

static __gmp_randstate_struct *generator(void) {
    static gmp_randstate_t state;
    static bool is_seeded;
    if (!is_seeded) {
        gmp_randinit_mt(state);
        gmp_randseed_ui(state, php_random_int(INT64_MIN, INT64_MAX));
        is_seeded = true;
    }
    return state;
}

void php_gmp_random_seed(Value seed_value) {
    READ(seed, 1, );
    gmp_randseed(generator(), seed);
}

Object *php_gmp_random_bits(int64_t bits) {
    if (bits < 1 || bits > INT_MAX) return REJECT_ARGUMENT(1, "must be between 1 and %d", INT_MAX);
    return MAKE(mpz_urandomb(result, generator(), bits));
}

Object *php_gmp_random_range(Value low_value, Value high_value) {
    READ(low, 1, NULL);
    READ(high, 2, NULL);
    if (mpz_cmp(low, high) >= 0) return REJECT_ARGUMENT(1, "must be less than argument #2 ($maximum)");
    Object *drawn = MAKE(mpz_sub(result, high, low));
    mpz_add_ui(number_of(drawn), number_of(drawn), 1);
    mpz_urandomm(number_of(drawn), generator(), number_of(drawn));
    mpz_add(number_of(drawn), number_of(drawn), low);
    return drawn;
}

String *php___gmp_version(void) { return string_from_c(gmp_version); }
