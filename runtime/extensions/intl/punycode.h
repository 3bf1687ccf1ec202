// Punycode (RFC 3492). Both directions take quadratic time, so they refuse long labels, at ICU's limits.
#pragma once

#include "normalization.h"

bool punycode_encode(Codes *out, const int32_t *label, int64_t count);
bool punycode_decode(Codes *out, const int32_t *label, int64_t count); // `out` starts empty
