// What a text says about a time. The members mean what the properties of __ParsedTime do.
#pragma once
#include "php.h"

#define UNSET INT64_MIN

enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, MICROSECOND, FIELD_COUNT };
enum { FIRST = 1, LAST = 2 };
enum { DAY_SECONDS = 86400 };

typedef struct {
    int64_t fields[FIELD_COUNT], relative[FIELD_COUNT];
    int64_t time_count, weekday, weekday_rule, business_days, day_of_month, weekday_of_month;
    bool has_date, has_relative;
    bool counts_elapsed_time; // otherwise hours, minutes and seconds move the clock on the wall
} ParsedTime;

typedef struct {
    int64_t year, month, day;
} Date;

// A local time, and the seconds that then pass whatever the clock does.
typedef struct {
    int64_t local, elapsed, microsecond;
} WallTime;

static inline int64_t floor_divide(int64_t number, int64_t divisor) {
    return number / divisor - (number % divisor < 0);
}

static inline int64_t floor_modulo(int64_t number, int64_t divisor) {
    return number % divisor + (number % divisor < 0 ? divisor : 0);
}

static inline int64_t wrapped(int64_t number, int64_t factor, int64_t extra) {
    return (uint64_t)number * factor + extra;
}

static inline void clear_time(ParsedTime *time) {
    time->time_count = time->fields[HOUR] = time->fields[MINUTE] = time->fields[SECOND] = time->fields[MICROSECOND] = 0;
}

int64_t php___day_number(int64_t year, int64_t month, int64_t day);
int64_t php___weekday(int64_t day_number);
int64_t php___iso_day_of_year(int64_t year, int64_t week, int64_t day);
Date date_of_day(int64_t day_number);

void parsed_time_store(const ParsedTime *time, Object *fresh); // in a __ParsedTime
WallTime parsed_time_resolve_at(ParsedTime *time, int64_t local, int64_t microsecond);
