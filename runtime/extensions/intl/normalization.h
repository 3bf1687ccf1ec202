// Unicode's normal forms, on lists of code points.
#pragma once

#include "tables.h"

enum { FORM_D = 4, FORM_KD = 8, FORM_C = 16, FORM_KC = 32, FORM_KC_CF = 48 }; // as in Normalizer

// Starts as {0}.
typedef struct {
    Builder bytes;
} Codes;

static inline int32_t *codes_data(Codes *codes) {
    return codes->bytes.string ? (int32_t *)codes->bytes.string->data : NULL;
}
static inline int64_t codes_count(const Codes *codes) { return codes->bytes.length / sizeof(int32_t); }
static inline void codes_truncate(Codes *codes, int64_t count) { codes->bytes.length = count * sizeof(int32_t); }
static inline void codes_discard(Codes *codes) { builder_discard(&codes->bytes); }

static inline void codes_add(Codes *codes, int32_t code) {
    *(int32_t *)builder_reserve(&codes->bytes, sizeof code) = code;
    codes->bytes.length += sizeof code;
}

static inline void codes_add_all(Codes *codes, const int32_t *more, int64_t count) {
    for (int64_t index = 0; index < count; index++) codes_add(codes, more[index]);
}

static inline void builder_add_codes(Builder *builder, const int32_t *codes, int64_t count) {
    char *start = builder_reserve(builder, 4 * count), *out = start;
    for (int64_t index = 0; index < count; index++) out = utf8_write(out, codes[index]);
    builder->length += out - start;
}

static inline int combining_class(int32_t code) { return property_of(&normalization_properties, code) & 0xff; }

// The bit of `normalization_properties`.
static inline int32_t form_flag(int form) { return form == FORM_KC_CF ? 1 << 12 : form << 6; }

void codes_add_decomposed(Codes *codes, int32_t code, int form);
void codes_normalize(Codes *decomposed, int form); // orders the marks, and composes if the form does
