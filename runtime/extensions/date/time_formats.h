// Finds the formats of time_scanner.php in a text.
#pragma once
#include "php.h"

// Without `start`, a group that took no part.
typedef struct {
    const char *start;
    int64_t length;
} Span;

typedef struct {
    Span year, month, day, hour, minute, second, fraction, meridian, zone;
    Span week, weekday, sign, amount, ordinal, unit, word, side;
} Groups;

enum { NO_ACTION = -1 };

void time_format_add(int action, const char *pattern);
// Moves past the longest format and gives its action, or past one byte if there is none.
int time_format_read(const char **cursor, const char *limit, Groups *groups);
