// A set of bytes as a table, which a long loop reads faster than bits.
#pragma once

#include "text.h"

// `listed` starts out all false.
static inline void byte_table_fill(bool listed[256], ByteSet set) {
    for (int word = 0; word < 4; word++) {
        for (uint64_t bits = set.words[word]; bits; bits &= bits - 1) listed[64 * word + __builtin_ctzll(bits)] = true;
    }
}
