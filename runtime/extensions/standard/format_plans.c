// The quick way through sprintf(): a constant format is read once into a plan, which writes straight into a buffer.
//
// A plan knows only %s, %d, %x and %X, in order, with widths. Anything else, in the format or among the values, is
// left to string_format.c, and so a plan never warns, throws or converts.
#include "blocks.h"

enum { PLAN_COUNT = 256, LONGEST_FORMAT = 400, WIDEST_FIELD = 64, BUFFER_SIZE = 1024 };

// Some text, and then a field, unless it is the last.
typedef struct {
    uint16_t start, length;
    uint8_t width;
    char conversion, padding;
    bool left_aligned;
} Step;

typedef struct {
    int64_t field_count;
    int64_t most_bytes; // that it writes, besides strings
    char text[LONGEST_FORMAT + sizeof(Block)];
    Step steps[];
} Plan;

static const char *read_field(const char *at, Step *step) {
    step->left_aligned = *at == '-';
    step->padding = *at == '0' ? '0' : ' ';
    at += *at == '-' || *at == '0';
    if (*at == '0') return NULL;
    int width = 0;
    while (byte_is(*at, BYTE_DIGIT) && width <= WIDEST_FIELD) width = width * 10 + *at++ - '0';
    step->width = width;
    step->conversion = *at;
    return width <= WIDEST_FIELD && *at && strchr("sdxX", *at) ? at + 1 : NULL;
}

static COLD Plan *plan_new(String *format) {
    if (format->length > LONGEST_FORMAT) return NULL;
    int64_t most_fields = bytes_count(format->data, string_end(format), LITERAL("%")), length = 0;
    Plan *plan = heap_allocate(sizeof(Plan) + (most_fields + 1) * sizeof(Step));
    Step *step = plan->steps;
    *step = (Step){0};
    plan->most_bytes = format->length + 2 * sizeof(Block);
    for (const char *at = format->data; at && at < string_end(format);) {
        if (*at != '%' || at[1] == '%') {
            plan->text[length++] = *at;
            at += *at == '%' ? 2 : 1;
            step->length++;
        } else if ((at = read_field(at + 1, step))) {
            plan->most_bytes += larger(step->width, 20);
            *++step = (Step){.start = length};
        } else {
            plan->most_bytes = BUFFER_SIZE;
        }
    }
    plan->field_count = step - plan->steps;
    if (plan->most_bytes < BUFFER_SIZE) return plan;
    heap_free(plan);
    return NULL;
}

static inline const Plan *plan_for(String *format) {
    static struct {
        String *format;
        Plan *plan;
    } known[PLAN_COUNT];
    size_t slot = ((uintptr_t)format * 0x9e3779b97f4a7c15 >> 40) % PLAN_COUNT;
    // Formats are constants, so a slot is never given up; a collision takes the next one.
    for (int probe = 0; probe < 4; probe++, slot = (slot + 1) % PLAN_COUNT) {
        if (likely(known[slot].format == format)) return known[slot].plan;
        if (known[slot].format) continue;
        known[slot].format = format;
        return known[slot].plan = plan_new(format);
    }
    return NULL;
}

// These two may write up to a block too much.
static inline char *write_text(char *out, const char *text, int64_t length) {
    block_store(out, block_load(text));
    for (int64_t done = sizeof(Block); done < length; done += sizeof(Block))
        block_store(out + done, block_load(text + done));
    return out + length;
}

static inline char *write_padding(char *out, char padding, int64_t count) {
    for (int64_t done = 0; done < count; done += sizeof(Block)) block_store(out + done, (Block){0} + padding);
    return out + larger(count, 0);
}

static inline int decimal_length(uint64_t number) {
    static const uint64_t powers[] = {0,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                      1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    int estimate = (64 - __builtin_clzll(number | 1)) * 1233 >> 12;
    return estimate + (number >= powers[estimate]);
}

// The digits of a number below 10^8, one in each byte and the first lowest, found without branches.
static inline uint64_t eight_digits(uint64_t number) {
    uint64_t halves = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = halves * 10486 >> 20 & 0x7f0000007f, pairs = hundreds | (halves - 100 * hundreds) << 16;
    uint64_t tens = pairs * 103 >> 10 & 0x000f000f000f000f;
    return (tens | (pairs - 10 * tens) << 8) + 0x3030303030303030;
}

static inline char *write_number(char *out, const Step *step, int64_t number) {
    bool is_hex = byte_lower(step->conversion) == 'x';
    bool negative = number < 0 && !is_hex;
    uint64_t magnitude = negative ? -number : number;
    int length = is_hex ? (67 - __builtin_clzll(magnitude | 1)) / 4 : decimal_length(magnitude);
    int64_t missing = step->width - length - negative;
    bool sign_leads = step->padding == '0' && step->conversion == 'd';
    if (negative && sign_leads) *out++ = '-';
    if (step->width && !step->left_aligned) out = write_padding(out, step->padding, missing);
    if (negative && !sign_leads) *out++ = '-';
    if (is_hex) {
        const char *digits = step->conversion == 'x' ? "0123456789abcdef" : "0123456789ABCDEF";
        for (int index = length; index-- > 0; magnitude >>= 4) out[index] = digits[magnitude & 15];
    } else if (length <= 8) {
        uint64_t digits = eight_digits(magnitude) >> (64 - 8 * length);
        memcpy(out, &digits, 8);
    } else {
        for (int index = length; index-- > 0; magnitude /= 10) out[index] = '0' + magnitude % 10;
    }
    return step->left_aligned ? write_padding(out + length, ' ', missing) : out + length;
}

String *format_by_plan(String *format, Array *values) {
    if (format->refcount < IMMORTAL_COUNT / 2 || !array_is_flat(values)) return NULL;
    const Plan *plan = plan_for(format);
    if (!plan || plan->field_count > values->count) return NULL;
    char buffer[BUFFER_SIZE], *out = buffer;
    int64_t room = BUFFER_SIZE - plan->most_bytes;
    const Step *step = plan->steps;
    for (int64_t index = 0; index < plan->field_count; index++, step++) {
        out = write_text(out, plan->text + step->start, step->length);
        Value value = array_raw_at(values, index);
        if (value.tag == TAG_INT) {
            out = write_number(out, step, value.bits);
            continue;
        }
        String *text = as_string(value);
        if (value.tag != TAG_STRING || step->conversion != 's' || (room -= text->length) < 0) return NULL;
        if (step->width && !step->left_aligned) out = write_padding(out, step->padding, step->width - text->length);
        if (text->length <= (int64_t)sizeof(Block)) block_store(out, block_load_last(text->data, string_end(text)));
        else memcpy(out, text->data, text->length);
        out += text->length;
        if (step->left_aligned) out = write_padding(out, ' ', step->width - text->length);
    }
    out = write_text(out, plan->text + step->start, step->length);
    return string_of_span(buffer, out);
}
