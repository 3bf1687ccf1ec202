// The generated tables of intl. Each is packed as text, and unpacked a page of code points at a time.
#pragma once

#include "../standard/utf8.h"

enum { PAGE_BITS = 8, PAGE_CODES = 1 << PAGE_BITS, PAGE_COUNT = (LAST_CODE_POINT >> PAGE_BITS) + 1 };

// A number is written in base 46, lowest digit first: from 'Q' while more follow, and the last from '#'.
static inline int32_t packed_read(const char **cursor) {
    int32_t number = 0, weight = 1;
    for (; **cursor >= 'Q'; weight *= 46) number += weight * (*(*cursor)++ - 'Q');
    return number + weight * (*(*cursor)++ - '#');
}

// Packed as the length and the value of each run of code points.
typedef struct {
    const char *packed;
    int32_t **pages;
} PropertyTable;

// Packed as the distance from the last entry, the length of the result, and each code point's distance from the one
// written before, doubled, with the sign in the lowest bit.
typedef struct {
    const char *packed;
    int32_t **pages;
} MappingTable;

const int32_t *property_page(const PropertyTable *table, int32_t page);
const int32_t *mapping_page(const MappingTable *table, int32_t page);

static inline int32_t property_of(const PropertyTable *table, int32_t code) {
    const int32_t *page = table->pages[code >> PAGE_BITS];
    return (likely(page) ? page : property_page(table, code >> PAGE_BITS))[code % PAGE_CODES];
}

// A length and that many code points, or NULL.
static inline const int32_t *mapping_of(const MappingTable *table, int32_t code) {
    const int32_t *page = table->pages[code >> PAGE_BITS];
    if (unlikely(!page)) page = mapping_page(table, code >> PAGE_BITS);
    return page[code % PAGE_CODES] ? page + page[code % PAGE_CODES] : NULL;
}

// The combining class, and above it a bit for each normal form that may not keep the character as it is.
extern const PropertyTable normalization_properties;
// One step of decomposition. Each table has only what differs from the one before.
extern const MappingTable canonical_mappings, compatibility_mappings, folding_mappings;
extern const char packed_compositions[]; // first, second, composite

extern const PropertyTable grapheme_classes;
// What stands for a decomposed character among those that the root collation holds equal, at each strength.
extern const MappingTable tertiary_equivalents, secondary_equivalents;

// The bidirectional class, then from bit 5 the joining type, then two flags.
extern const PropertyTable domain_properties;
enum { DOMAIN_MARK = 1 << 8, DOMAIN_DISALLOWED = 1 << 9 };
extern const MappingTable domain_mappings; // where UTS 46 differs from NFKC_Casefold

extern const char packed_rules[]; // see transliteration.c
extern const char rule_names[];   // ",name=node" for each
extern const char transliterator_ids[];
