// Base64. Long texts go 48 bytes at a time where the processor has AVX-512, and 24 where it has AVX2, with table
// look-ups done as byte shuffles.
#include "text.h"

static const char base64_digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
static int8_t digit_values[256]; // negative for a byte that is no digit; filled on first use

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#include <cpuid.h>

// Zig's support library has nothing behind __builtin_cpu_supports.
static int vector_bits(void) {
    enum { SAVES_256_BITS = 0x06, SAVES_512_BITS = 0xe6 }; // the registers that the system keeps for each thread
    static int answer;
    if (answer) return answer;
    unsigned unused, features, more_features, saved;
    if (!__get_cpuid(1, &unused, &unused, &features, &unused) || !(features & bit_OSXSAVE)) return answer = 128;
    if (!__get_cpuid_count(7, 0, &unused, &features, &more_features, &unused)) return answer = 128;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(unused) : "c"(0));
    if ((more_features & bit_AVX512VBMI) && (saved & SAVES_512_BITS) == SAVES_512_BITS) return answer = 512;
    return answer = (features & bit_AVX2) && (saved & SAVES_256_BITS) == SAVES_256_BITS ? 256 : 128;
}
#define HAS_AVX2 (vector_bits() >= 256)
#define HAS_AVX512 (vector_bits() >= 512)
#else
#define HAS_AVX2 __builtin_cpu_supports("avx2")
#define HAS_AVX512 __builtin_cpu_supports("avx512vbmi")
#endif

#define AVX2 __attribute__((target("avx2")))
#define IN_BOTH_LANES(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)

// Returns how many groups of three bytes it encoded.
static AVX2 int64_t encode_wide(char *out, const char *bytes, int64_t length) {
    const __m256i spread = IN_BOTH_LANES(1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10);
    // What to add to a value, by its range: A-Z, a-z, each digit, '+' and '/'.
    const __m256i shifts = IN_BOTH_LANES(65, 71, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -19, -16, 0, 0);
    int64_t done = 0;
#pragma GCC unroll 4
    for (; length - done >= 28; done += 24, out += 32) {
        __m256i input = _mm256_loadu2_m128i((const __m128i *)(bytes + done + 12), (const __m128i *)(bytes + done));
        input = _mm256_shuffle_epi8(input, spread);
        __m256i values = _mm256_mulhi_epu16(input & _mm256_set1_epi32(0x0fc0fc00), _mm256_set1_epi32(0x04000040)) |
                         _mm256_mullo_epi16(input & _mm256_set1_epi32(0x003f03f0), _mm256_set1_epi32(0x01000010));
        __m256i ranges = _mm256_sub_epi8(_mm256_subs_epu8(values, _mm256_set1_epi8(51)),
                                         _mm256_cmpgt_epi8(values, _mm256_set1_epi8(25)));
        _mm256_storeu_si256((__m256i *)out, _mm256_add_epi8(values, _mm256_shuffle_epi8(shifts, ranges)));
    }
    return done / 3;
}

// Returns how many groups of four digits it decoded. It stops before any other byte, and early enough to write whole
// lanes.
static AVX2 int64_t decode_wide(char *out, const uint8_t *digits, int64_t length) {
    // A byte is no digit if the entries for its two nibbles share a bit.
    const __m256i low_faults =
        IN_BOTH_LANES(0x15, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x13, 0x1a, 0x1b, 0x1b, 0x1b, 0x1a);
    const __m256i high_faults =
        IN_BOTH_LANES(0x10, 0x10, 1, 2, 4, 8, 4, 8, 0x10, 0x10, 0x10, 0x10, 0x10, 0x10, 0x10, 0x10);
    const __m256i shifts = IN_BOTH_LANES(0, 16, 19, 4, -65, -65, -71, -71, 0, 0, 0, 0, 0, 0, 0, 0);
    const __m256i gather = IN_BOTH_LANES(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1);
    int64_t done = 0;
    for (; length - done >= 40; done += 32, out += 24) {
        __m256i input = _mm256_loadu_si256((const __m256i *)(digits + done));
        __m256i high = _mm256_srli_epi32(input, 4) & _mm256_set1_epi8(15), low = input & _mm256_set1_epi8(15);
        if (!_mm256_testz_si256(_mm256_shuffle_epi8(low_faults, low), _mm256_shuffle_epi8(high_faults, high))) break;
        __m256i range = _mm256_add_epi8(high, _mm256_cmpeq_epi8(input, _mm256_set1_epi8('/')));
        __m256i values = _mm256_add_epi8(input, _mm256_shuffle_epi8(shifts, range));
        values =
            _mm256_madd_epi16(_mm256_maddubs_epi16(values, _mm256_set1_epi16(0x0140)), _mm256_set1_epi32(0x00011000));
        values = _mm256_shuffle_epi8(values, gather);
        _mm_storeu_si128((__m128i *)out, _mm256_castsi256_si128(values));
        _mm_storeu_si128((__m128i *)(out + 12), _mm256_extracti128_si256(values, 1));
    }
    return done / 4;
}

// In these versions of LLVM the 512-bit width is a feature of its own, which Zig turns off.
#if defined(__clang__) && !defined(__apple_build_version__) && __clang_major__ >= 18 && __clang_major__ <= 21
#define AVX512 __attribute__((target("avx512bw,avx512vbmi,evex512")))
#else
#define AVX512 __attribute__((target("avx512bw,avx512vbmi")))
#endif

static const uint64_t FIRST_48_BYTES = (1ULL << 48) - 1;

static AVX512 int64_t encode_widest(char *out, const char *bytes, int64_t length) {
    uint32_t triples[16]; // where bytes 1, 0, 2 and 1 of each group lie
    for (int group = 0; group < 16; group++) triples[group] = 0x01020001 + group * 0x03030303;
    const __m512i spread = _mm512_loadu_si512(triples), digits = _mm512_loadu_si512(base64_digits);
    const __m512i first_bits = _mm512_set1_epi64(0x3036242a1016040a);
    int64_t done = 0;
    for (; length - done >= 64; done += 48, out += 64) {
        __m512i input = _mm512_permutexvar_epi8(spread, _mm512_loadu_si512(bytes + done));
        _mm512_storeu_si512(out, _mm512_permutexvar_epi8(_mm512_multishift_epi64_epi8(first_bits, input), digits));
    }
    return done / 3 + encode_wide(out, bytes + done, length - done);
}

static AVX512 int64_t decode_widest(char *out, const uint8_t *digits, int64_t length) {
    static uint8_t sources[64];
    if (!sources[0]) {
        for (int index = 0; index < 48; index++) sources[index] = index / 3 * 4 + 2 - index % 3;
    }
    const __m512i gather = _mm512_loadu_si512(sources);
    const __m512i low = _mm512_loadu_si512(digit_values), high = _mm512_loadu_si512(digit_values + 64);
    int64_t done = 0;
    for (; length - done > 64; done += 64, out += 48) {
        __m512i input = _mm512_loadu_si512(digits + done), values = _mm512_permutex2var_epi8(low, input, high);
        if (_mm512_movepi8_mask(values | input)) break;
        values =
            _mm512_madd_epi16(_mm512_maddubs_epi16(values, _mm512_set1_epi16(0x0140)), _mm512_set1_epi32(0x00011000));
        _mm512_mask_storeu_epi8(out, FIRST_48_BYTES, _mm512_permutexvar_epi8(gather, values));
    }
    return done / 4;
}

// The widest forms take some setting up, which only a long text repays.
#define WIDE(verb, out, input, length)                                                                                 \
    ((length) >= 256 && HAS_AVX512 ? verb##_widest(out, input, length) : HAS_AVX2 ? verb##_wide(out, input, length) : 0)
#else
#define WIDE(verb, out, input, length) 0
#endif

String *php_base64_encode(String *string) {
    String *result = string_allocate((string->length + 2) / 3 * 4);
    int64_t groups = WIDE(encode, result->data, string->data, string->length);
    char *out = result->data + 4 * groups;
    for (const char *at = string->data + 3 * groups, *end = string_end(string); at < end; at += 3) {
        uint32_t bits = read_triple(at, end);
        *out++ = base64_digits[bits >> 18];
        *out++ = base64_digits[bits >> 12 & 63];
        *out++ = end - at > 1 ? base64_digits[bits >> 6 & 63] : '=';
        *out++ = end - at > 2 ? base64_digits[bits & 63] : '=';
    }
    return result;
}

Value php_base64_decode(String *string, bool strict) {
    int8_t *values = digit_values;
    if (!values[0]) {
        memset(values, -1, sizeof digit_values);
        for (int value = 0; value < 64; value++) values[(int)base64_digits[value]] = value;
    }
    const uint8_t *at = (const uint8_t *)string->data, *end = at + string->length;
    String *result = string_allocate(string->length / 4 * 3 + 3);
    char *out = result->data;
    int64_t digits = 0, padding = 0;
    uint32_t bits = 0;
    for (; at < end; at++) {
        int64_t groups = digits == 0 && !padding ? WIDE(decode, out, at, end - at) : 0;
        at += 4 * groups;
        out += 3 * groups;
        for (; digits == 0 && !padding && end - at > 4; at += 4, out += 3) {
            int32_t group = values[at[0]] * (1 << 18) | values[at[1]] * (1 << 12) | values[at[2]] * 64 | values[at[3]];
            if (group < 0) break;
            uint32_t ordered = __builtin_bswap32((uint32_t)group << 8);
            memcpy(out, &ordered, 4);
        }
        if (*at == '=') {
            padding++;
        } else if (values[*at] < 0) {
            if (strict && *at != ' ' && *at != '\t' && *at != '\r' && *at != '\n') break;
        } else {
            if (strict && padding) break;
            bits = bits << 6 | values[*at];
            if (digits) *out++ = bits >> (6 - 2 * digits);
            digits = (digits + 1) % 4;
        }
    }
    if (!strict || (at == end && digits != 1 && (!padding || (padding <= 2 && digits + padding == 4)))) {
        return string_value(string_truncate(result, out));
    }
    string_release(result);
    return FALSE_VALUE;
}
