// Sums are made on the digits as they are, eight at a time. The rest goes through limbs.
#include "decimals.h"

enum { LONGEST_RESULT = INT32_MAX };
enum { INT_DIGITS = 18 }; // so many always fit an int
enum { FEW_LIMBS = 16 };  // whose digits go on the stack

static const char *skip_digits(const char *at, const char *end) {
    for (; end - at >= 8; at += 8) {
        uint64_t word = load_word(at);
        if (((word + 0x4646464646464646) | (word - EIGHT_ZEROS)) & 0x8080808080808080) break;
    }
    while ((uint8_t)(*at - '0') < 10) at++;
    return at;
}

bool decimal_read(Decimal *number, const char *text) {
    const char *end = text + strlen(text), *at = text + (*text == '-' || *text == '+');
    while (*at == '0') at++;
    number->whole = at;
    at = skip_digits(at, end);
    number->whole_length = at - number->whole;
    number->fraction = at += *at == '.';
    at = skip_digits(at, end);
    int64_t length = number->scale = at - number->fraction;
    while (length && number->fraction[length - 1] == '0') length--;
    number->fraction_length = length;
    number->is_negative = *text == '-' && !decimal_is_zero(number);
    return at == end;
}

// Writes the number times ten to the `scale`, as exactly `width` digits, which are whole limbs.
static void write_scaled(char *digits, int64_t width, const Decimal *number, int64_t scale) {
    int64_t kept = smaller(scale, number->fraction_length);
    int64_t padding = width - scale - number->whole_length;
    // What follows overwrites any excess.
    if (padding > LIMB_DIGITS) memset(digits, '0', padding);
    else if (width) memset(digits, '0', LIMB_DIGITS);
    bytes_copy(digits + width - scale - number->whole_length, number->whole, number->whole_length);
    bytes_copy(digits + width - scale, number->fraction, kept);
    if (scale > kept) memset(digits + width - scale + kept, '0', scale - kept);
}

static Natural scaled(const Decimal *number, int64_t scale) {
    int64_t count = limbs_for(number->whole_length + scale);
    char small[FEW_LIMBS * LIMB_DIGITS];
    char *digits = count <= FEW_LIMBS ? small : heap_allocate(heap_size_of(count, LIMB_DIGITS));
    write_scaled(digits, count * LIMB_DIGITS, number, scale);
    Natural natural = natural_from_digits(digits, count);
    if (digits != small) heap_free(digits);
    return natural;
}

// The text of `count` digits, of which the last `places` follow the point. There may be fewer than that.
static String *text_of_digits(const char *digits, int64_t count, int64_t places, int64_t scale, bool is_negative) {
    if (places > scale) count = larger(0, count - (places - scale)), places = scale;
    while (count && *digits == '0') digits++, count--;
    int64_t whole = larger(0, count - places), sign = is_negative && count;
    String *text = string_allocate(sign + larger(whole, 1) + (scale ? scale + 1 : 0));
    char *out = text->data;
    if (sign) *out++ = '-';
    out = whole ? bytes_copy(out, digits, whole) : bytes_copy(out, "0", 1);
    if (!scale) return text;
    *out++ = '.';
    if (count - whole < scale) memset(out, '0', scale);
    bytes_copy(out + places - (count - whole), digits + whole, count - whole);
    return text;
}

static String *text_of_natural(OWNED Natural number, int64_t places, int64_t scale, bool is_negative) {
    char small[FEW_LIMBS * LIMB_DIGITS];
    char *digits = number.count <= FEW_LIMBS ? small : heap_allocate(number.count * LIMB_DIGITS);
    natural_write(digits, number);
    String *text = text_of_digits(digits, number.count * LIMB_DIGITS, places, scale, is_negative);
    if (digits != small) heap_free(digits);
    natural_free(number);
    return text;
}

static int compare_sizes(const Decimal *left, const Decimal *right) {
    if (left->whole_length != right->whole_length) return left->whole_length < right->whole_length ? -1 : 1;
    int64_t shared = smaller(left->fraction_length, right->fraction_length);
    int order = memcmp(left->whole, right->whole, left->whole_length);
    if (!order && shared > 0) order = memcmp(left->fraction, right->fraction, shared);
    int64_t difference = order ?: left->fraction_length - right->fraction_length;
    return (difference > 0) - (difference < 0);
}

static Decimal cut(Decimal number, int64_t scale) {
    number.fraction_length = smaller(number.fraction_length, scale);
    while (number.fraction_length && number.fraction[number.fraction_length - 1] == '0') number.fraction_length--;
    number.is_negative &= !decimal_is_zero(&number);
    return number;
}

int64_t decimal_compare(const Decimal *left, const Decimal *right, int64_t scale) {
    Decimal first = cut(*left, scale), second = cut(*right, scale);
    if (first.is_negative != second.is_negative) return first.is_negative ? -1 : 1;
    return first.is_negative ? compare_sizes(&second, &first) : compare_sizes(&first, &second);
}

// Each byte is a digit. Raised by 246, one that passes nine carries into the next, and one that does not is lowered.
static void add_digits(char *sum, const char *other, int64_t width, bool subtracts) {
    uint64_t carry = subtracts;
    while ((width -= 8) >= 0) {
        uint64_t first = __builtin_bswap64(load_word(sum + width)) - EIGHT_ZEROS + 0xf6f6f6f6f6f6f6f6;
        uint64_t second = __builtin_bswap64(load_word(other + width)) - EIGHT_ZEROS, word;
        carry = __builtin_add_overflow(first, (subtracts ? 0x0909090909090909 - second : second) + carry, &word);
        word = __builtin_bswap64(word - (word >> 7 & 0x0101010101010101) * 0xf6 + EIGHT_ZEROS);
        memcpy(sum + width, &word, sizeof word);
    }
}

static String *add_signed(const Decimal *left, const Decimal *right, bool is_right_negative, int64_t scale) {
    bool subtracts = left->is_negative != is_right_negative, swaps = subtracts && compare_sizes(left, right) < 0;
    int64_t places = larger(left->fraction_length, right->fraction_length);
    int64_t width = limbs_for(larger(left->whole_length, right->whole_length) + 1 + places) * LIMB_DIGITS;
    char small[FEW_LIMBS * LIMB_DIGITS],
        *digits = 2 * width <= (int64_t)sizeof small ? small : heap_allocate(2 * width);
    write_scaled(digits, width, swaps ? right : left, places);
    write_scaled(digits + width, width, swaps ? left : right, places);
    add_digits(digits, digits + width, width, subtracts);
    String *text = text_of_digits(digits, width, places, scale, left->is_negative != swaps);
    if (digits != small) heap_free(digits);
    return text;
}

String *decimal_add(const Decimal *left, const Decimal *right, int64_t scale) {
    return add_signed(left, right, right->is_negative, scale);
}

String *decimal_subtract(const Decimal *left, const Decimal *right, int64_t scale) {
    return add_signed(left, right, !right->is_negative, scale);
}

String *decimal_text(const Decimal *number, int64_t scale) {
    return add_signed(number, &(Decimal){.whole = "", .fraction = ""}, number->is_negative, scale);
}

static int64_t digit_count(const Decimal *number) { return number->whole_length + number->fraction_length; }

static int64_t digits_as_int(const Decimal *number) {
    int64_t value = 0;
    for (int64_t index = 0; index < number->whole_length; index++) value = value * 10 + (number->whole[index] - '0');
    for (int64_t index = 0; index < number->fraction_length; index++)
        value = value * 10 + (number->fraction[index] - '0');
    return value;
}

String *decimal_multiply(const Decimal *left, const Decimal *right, int64_t scale) {
    int64_t places = left->fraction_length + right->fraction_length;
    bool is_negative = left->is_negative != right->is_negative;
    if (digit_count(left) + digit_count(right) <= INT_DIGITS) {
        char digits[INT_TEXT_SIZE];
        int64_t count = int_format(digits, digits_as_int(left) * digits_as_int(right));
        return text_of_digits(digits, count, places, scale, is_negative);
    }
    Natural first = scaled(left, left->fraction_length), second = scaled(right, right->fraction_length);
    Natural product = natural_multiply(first, second);
    natural_free(first);
    natural_free(second);
    return text_of_natural(product, places, scale, is_negative);
}

static String *refuse_zero(const char *message) { return throw_error(&class_DivisionByZeroError, "%s", message), NULL; }

static Natural divide(OWNED Natural dividend, OWNED Natural divisor, Natural *remainder) {
    Natural quotient = natural_divide(dividend, divisor, remainder);
    natural_free(dividend);
    natural_free(divisor);
    return quotient;
}

String *decimal_divide(const Decimal *left, const Decimal *right, int64_t scale) {
    if (decimal_is_zero(right)) return refuse_zero("Division by zero");
    Natural quotient =
        divide(scaled(left, right->fraction_length + scale), scaled(right, right->fraction_length), NULL);
    return text_of_natural(quotient, scale, scale, left->is_negative != right->is_negative);
}

String *decimal_modulo(const Decimal *left, const Decimal *right, int64_t scale) {
    if (decimal_is_zero(right)) return refuse_zero("Modulo by zero");
    int64_t places = larger(left->fraction_length, right->fraction_length);
    Natural remainder;
    natural_free(divide(scaled(left, places), scaled(right, places), &remainder));
    return text_of_natural(remainder, places, scale, left->is_negative);
}

String *decimal_square_root(const Decimal *number, int64_t scale) {
    Natural square = scaled(number, 2 * scale), root = natural_square_root(square);
    natural_free(square);
    return text_of_natural(root, scale, scale, false);
}

static const Decimal unit = {.whole = "1", .whole_length = 1, .fraction = ""};

bool decimal_power_fits(const Decimal *base, int64_t exponent) {
    double digits = (double)exponent * digit_count(base);
    return __builtin_fabs(digits) <= LONGEST_RESULT || !compare_sizes(base, &unit);
}

String *decimal_power(const Decimal *base, int64_t exponent, int64_t scale) {
    if (exponent < 0 && decimal_is_zero(base)) return refuse_zero("Negative power of zero");
    uint64_t count = exponent < 0 ? -(uint64_t)exponent : (uint64_t)exponent;
    Natural factor = scaled(base, base->fraction_length), power = natural_power(factor, count);
    natural_free(factor);
    int64_t places = base->fraction_length * count;
    if (exponent < 0) power = divide(scaled(&unit, places + scale), power, NULL), places = scale;
    return text_of_natural(power, places, scale, base->is_negative && count % 2);
}

String *decimal_power_modulo(const Decimal *base, const Decimal *exponent, const Decimal *modulus, int64_t scale,
                             int64_t position) {
    if (exponent->fraction_length) return REJECT_ARGUMENT(position, "cannot have a fractional part");
    if (exponent->is_negative) return REJECT_ARGUMENT(position, "must be greater than or equal to 0");
    if (modulus->fraction_length) return REJECT_ARGUMENT(position + 1, "cannot have a fractional part");
    if (decimal_is_zero(modulus)) return refuse_zero("Modulo by zero");
    Natural parts[] = {scaled(base, 0), scaled(exponent, 0), scaled(modulus, 0)};
    Natural power = natural_power_modulo(parts[0], parts[1], parts[2]);
    bool is_odd = parts[1].count && parts[1].limbs[0] % 2;
    for (int index = 0; index < 3; index++) natural_free(parts[index]);
    return text_of_natural(power, 0, scale, base->is_negative && is_odd);
}

// The digit that is worth ten to the `-place`.
static int digit_at(const Decimal *number, int64_t place) {
    if (place > 0) return place <= number->fraction_length ? number->fraction[place - 1] - '0' : 0;
    return place > -number->whole_length ? number->whole[number->whole_length - 1 + place] - '0' : 0;
}

static bool rounds_away(const Decimal *number, int64_t precision, Rounding rounding) {
    int64_t last = number->fraction_length; // the place of the last digit that is not zero
    while (last > -number->whole_length && !digit_at(number, last)) last--;
    if (decimal_is_zero(number) || last <= precision) return false;
    if (rounding >= TOWARDS_ZERO)
        return rounding == AWAY_FROM_ZERO || rounding == (number->is_negative ? NEGATIVE_INFINITY : POSITIVE_INFINITY);
    int next = digit_at(number, precision + 1);
    if (next != 5 || last > precision + 1) return next >= 5;
    return rounding == HALF_AWAY_FROM_ZERO || rounding == (digit_at(number, precision) % 2 ? HALF_EVEN : HALF_ODD);
}

String *decimal_round(const Decimal *number, int64_t precision, Rounding rounding) {
    int64_t scale = larger(precision, 0);
    bool is_raised = rounds_away(number, precision, rounding);
    if (!is_raised && precision <= -number->whole_length && precision < 0) return string_from_c("0");
    int64_t zeros = heap_size_of(precision < 0 ? -larger(precision, -INT64_MAX) : 0, 1);
    int64_t places = smaller(scale, number->fraction_length);
    int64_t width = heap_size_of(limbs_for(larger(number->whole_length, zeros) + 1 + places), LIMB_DIGITS);
    char *digits = heap_allocate(width), *end = digits + width - zeros;
    write_scaled(digits, width, number, places);
    memset(end, '0', zeros);
    while (is_raised && (is_raised = ++*--end > '9')) *end = '0';
    String *text = text_of_digits(digits, width, places, scale, number->is_negative);
    heap_free(digits);
    return text;
}

String *decimal_round_by_mode(const Decimal *number, int64_t precision, Object *mode, int64_t position) {
    static const char *const names[] = {"HalfAwayFromZero", "HalfTowardsZero", "HalfEven",         "HalfOdd",
                                        "TowardsZero",      "AwayFromZero",    "NegativeInfinity", "PositiveInfinity"};
    if (precision > INT32_MAX)
        return REJECT_ARGUMENT(position, "must be between %lld and %d", (long long)INT64_MIN, INT32_MAX);
    Rounding rounding = HALF_AWAY_FROM_ZERO;
    while (strcmp(names[rounding], as_string(mode->slots[0])->data)) rounding++;
    return decimal_round(number, precision, rounding);
}

const char *decimal_exponent(const Decimal *number, int64_t *exponent) {
    if (number->fraction_length) return "cannot have a fractional part";
    *exponent = 0;
    for (int64_t index = 0; index < number->whole_length; index++) {
        int digit = number->whole[index] - '0';
        if (__builtin_mul_overflow(*exponent, 10, exponent) ||
            __builtin_add_overflow(*exponent, number->is_negative ? -digit : digit, exponent))
            return "is too large";
    }
    return NULL;
}

bool decimal_check_scale(int64_t scale, int64_t position) {
    return (scale >= 0 && scale <= INT32_MAX) || REJECT_ARGUMENT(position, "must be between 0 and %d", INT32_MAX);
}
