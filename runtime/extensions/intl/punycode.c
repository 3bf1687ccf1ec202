#include "punycode.h"

enum { BASE = 36, LEAST_THRESHOLD = 1, MOST_THRESHOLD = 26, SKEW = 38, DAMPING = 700, FIRST_BIAS = 72 };
enum { FIRST_CODE = 128, MOST_ENCODED = 1000, MOST_DECODED = 2000 };

static int threshold(int level, int bias) { return smaller(larger(level - bias, LEAST_THRESHOLD), MOST_THRESHOLD); }
static int32_t digit_of(int value) { return value < 26 ? 'a' + value : '0' + value - 26; }

static int value_of(int32_t digit) {
    return digit >= 'a' && digit <= 'z' ? digit - 'a' : digit >= '0' && digit <= '9' ? digit - '0' + 26 : -1;
}

static int adapt_bias(uint32_t delta, uint32_t count, bool is_first) {
    delta /= is_first ? DAMPING : 2;
    delta += delta / count;
    int level = 0;
    for (; delta > (BASE - LEAST_THRESHOLD) * MOST_THRESHOLD / 2; level += BASE) delta /= BASE - LEAST_THRESHOLD;
    return level + BASE * delta / (delta + SKEW);
}

static void add_number(Codes *out, uint32_t number, int bias) {
    for (uint32_t level = BASE, least; number >= (least = threshold(level, bias)); level += BASE) {
        codes_add(out, digit_of(least + (number - least) % (BASE - least)));
        number = (number - least) / (BASE - least);
    }
    codes_add(out, digit_of(number));
}

bool punycode_encode(Codes *out, const int32_t *label, int64_t count) {
    if (count > MOST_ENCODED) return false;
    uint32_t basic = 0, delta = 0;
    for (int64_t index = 0; index < count; index++)
        if (label[index] < FIRST_CODE) codes_add(out, label[index]), basic++;
    if (basic > 0) codes_add(out, '-');
    for (int32_t done = basic, code = FIRST_CODE, bias = FIRST_BIAS; done < count; delta++, code++) {
        int32_t next = LAST_CODE_POINT;
        for (int64_t index = 0; index < count; index++)
            if (label[index] >= code && label[index] < next) next = label[index];
        delta += (next - code) * (done + 1);
        code = next;
        for (int64_t index = 0; index < count; index++) {
            delta += label[index] < code;
            if (label[index] != code) continue;
            add_number(out, delta, bias);
            bias = adapt_bias(delta, done + 1, (uint32_t)done == basic);
            delta = 0;
            done++;
        }
    }
    return true;
}

bool punycode_decode(Codes *out, const int32_t *label, int64_t count) {
    if (count > MOST_DECODED) return false;
    int64_t basic = larger(count - 1, 0), position = 0, code = FIRST_CODE;
    while (basic > 0 && label[basic] != '-') basic--;
    for (int64_t index = 0; index < basic; index++) {
        if (label[index] >= FIRST_CODE) return false;
        codes_add(out, label[index]);
    }
    for (int64_t at = basic > 0 ? basic + 1 : 0, bias = FIRST_BIAS; at < count; position++) {
        int64_t before = position, length = codes_count(out) + 1;
        for (int64_t level = BASE, weight = 1;; level += BASE) {
            int digit = at < count ? value_of(label[at++]) : -1, least = threshold(level, bias);
            if (digit < 0 || (position += digit * weight) > INT32_MAX) return false;
            if (digit < least) break;
            if ((weight *= BASE - least) > INT32_MAX) return false;
        }
        bias = adapt_bias(position - before, length, before == 0);
        code += position / length;
        position %= length;
        if (code > LAST_CODE_POINT || is_surrogate(code)) return false;
        codes_add(out, 0);
        int32_t *place = codes_data(out) + position;
        memmove(place + 1, place, (length - 1 - position) * sizeof *place);
        *place = code;
    }
    return true;
}
