// Day numbers, and a moment as text. Years are counted in eras of 400, from March, which puts the leap day last.
#define _GNU_SOURCE
#include "parsed_time.h"

#include <os_traits.h>
#include <time.h>

enum { DAYS_IN_ERA = 146097, EPOCH_FROM_ERA_START = 719468 };

typedef struct {
    Date date;
    int64_t timestamp, microsecond, offset, day_number, time;
    bool is_summer;
    String *abbreviation, *zone;
} Moment;

int64_t php___wrapped(int64_t number, int64_t factor, int64_t extra) { return wrapped(number, factor, extra); }

int64_t php___day_number(int64_t year, int64_t month, int64_t day) {
    if (likely((uint64_t)year - 1 < 1000000 && (uint64_t)month - 1 < 12)) { // the same, without regard to signs
        uint32_t from_march = month + (month < 3 ? 9 : -3), years = year - (month < 3);
        uint32_t days = years * 365 + years / 4 - years / 100 + years / 400 + (153 * from_march + 2) / 5;
        return days + day - 1 - EPOCH_FROM_ERA_START;
    }
    year += floor_divide(month - 3, 12);
    int64_t year_of_era = floor_modulo(year, 400), days_before_month = (153 * floor_modulo(month - 3, 12) + 2) / 5;
    int64_t day_of_era = year_of_era * 365 + year_of_era / 4 - year_of_era / 100 + days_before_month;
    return floor_divide(year, 400) * DAYS_IN_ERA + day_of_era + day - 1 - EPOCH_FROM_ERA_START;
}

Date date_of_day(int64_t day_number) {
    int64_t days = day_number + EPOCH_FROM_ERA_START;
    // Unsigned words of 32 bits are the quickest to divide.
    uint32_t day_of_era = floor_modulo(days, DAYS_IN_ERA);
    uint32_t year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36524 - day_of_era / 146096) / 365;
    uint32_t day_of_year = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
    uint32_t from_march = (5 * day_of_year + 2) / 153;
    return (Date){floor_divide(days, DAYS_IN_ERA) * 400 + year_of_era + (from_march >= 10), (from_march + 2) % 12 + 1,
                  day_of_year - (153 * from_march + 2) / 5 + 1};
}

int64_t php___weekday(int64_t day_number) { return (day_number % 7 + 11) % 7; }

int64_t php___iso_day_of_year(int64_t year, int64_t week, int64_t day) {
    return wrapped(week, 7, wrapped(day, 1, -3 - (php___weekday(php___day_number(year, 1, 4)) ?: 7)));
}

Array *php___calendar_date(int64_t day_number) {
    Date date = date_of_day(day_number);
    return op_array_from_list((Value[]){int_value(date.year), int_value(date.month), int_value(date.day)}, 3);
}

static void add_padded(Builder *text, int64_t number, int width) {
    for (int64_t limit = 10; --width > 0; limit *= 10) {
        if (number < limit) builder_add_byte(text, '0');
    }
    builder_add_int(text, number);
}

static void add_year(Builder *text, int64_t year, bool with_plus) {
    if (year < 0 || with_plus) builder_add_byte(text, year < 0 ? '-' : '+');
    add_padded(text, year < 0 ? -year : year, 4);
}

static void add_offset(Builder *text, int64_t offset, const char *separator) {
    int64_t minutes = (offset < 0 ? -offset : offset) / 60;
    builder_add_byte(text, offset < 0 ? '-' : '+');
    add_padded(text, minutes / 60, 2);
    builder_add_c(text, separator);
    add_padded(text, minutes % 60, 2);
}

static bool is_utc(String *abbreviation) {
    return string_equals(abbreviation, LITERAL("UTC")) || string_equals(abbreviation, LITERAL("Z")) ||
           string_equals(abbreviation, LITERAL("+00:00"));
}

static void add_format(Builder *text, String *format, const Moment *moment);

static void add_letter(Builder *text, char letter, const Moment *moment) {
    static const char *const months[] = {"January", "February", "March",     "April",   "May",      "June",
                                         "July",    "August",   "September", "October", "November", "December"};
    static const char *const days[] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
    static const char *const suffixes[] = {"th", "st", "nd", "rd"};
    int64_t year = moment->date.year, month = moment->date.month, day = moment->date.day, hour = moment->time / 3600;
    int64_t weekday = php___weekday(moment->day_number), thursday = moment->day_number - (weekday + 6) % 7 + 3;
    switch (letter) {
    case 'd': return add_padded(text, day, 2);
    case 'j': return builder_add_int(text, day);
    case 'D': return builder_add(text, days[weekday], 3);
    case 'l': return builder_add_c(text, days[weekday]);
    case 'S': return builder_add_c(text, suffixes[day / 10 == 1 || day % 10 > 3 ? 0 : day % 10]);
    case 'w': return builder_add_int(text, weekday);
    case 'N': return builder_add_int(text, weekday ? weekday : 7);
    case 'z': return builder_add_int(text, moment->day_number - php___day_number(year, 1, 1));
    case 'W': return add_padded(text, (thursday - php___day_number(date_of_day(thursday).year, 1, 1)) / 7 + 1, 2);
    case 'o': return builder_add_int(text, date_of_day(thursday).year);
    case 'F': return builder_add_c(text, months[month - 1]);
    case 'M': return builder_add(text, months[month - 1], 3);
    case 'm': return add_padded(text, month, 2);
    case 'n': return builder_add_int(text, month);
    case 't': return builder_add_int(text, php___day_number(year, month + 1, 1) - php___day_number(year, month, 1));
    case 'L': return builder_add_int(text, year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
    case 'y': return add_padded(text, floor_modulo(year, 100), 2);
    case 'Y': return add_year(text, year, false);
    case 'x': return add_year(text, year, year >= 10000);
    case 'X': return add_year(text, year, true);
    case 'a': return builder_add_c(text, hour < 12 ? "am" : "pm");
    case 'A': return builder_add_c(text, hour < 12 ? "AM" : "PM");
    case 'B': return add_padded(text, (floor_modulo(moment->timestamp, DAY_SECONDS) + 3600) * 10 / 864 % 1000, 3);
    case 'g': return builder_add_int(text, (hour + 11) % 12 + 1);
    case 'h': return add_padded(text, (hour + 11) % 12 + 1, 2);
    case 'G': return builder_add_int(text, hour);
    case 'H': return add_padded(text, hour, 2);
    case 'i': return add_padded(text, moment->time / 60 % 60, 2);
    case 's': return add_padded(text, moment->time % 60, 2);
    case 'u': return add_padded(text, moment->microsecond, 6);
    case 'v': return add_padded(text, moment->microsecond / 1000, 3);
    case 'e': return builder_add_string(text, moment->zone);
    case 'T':
        if (moment->zone->data[0] >= 'A') return builder_add_string(text, moment->abbreviation);
        builder_add_c(text, "GMT");
        return add_offset(text, moment->offset, "");
    case 'I': return builder_add_int(text, moment->is_summer);
    case 'O': return add_offset(text, moment->offset, "");
    case 'P': return add_offset(text, moment->offset, ":");
    case 'p': return is_utc(moment->abbreviation) ? builder_add_byte(text, 'Z') : add_offset(text, moment->offset, ":");
    case 'Z': return builder_add_int(text, moment->offset);
    case 'U': return builder_add_int(text, moment->timestamp);
    case 'c':
        builder_printf(text, "%04lld", (long long)year);
        return add_format(text, LITERAL("-m-d\\TH:i:sP"), moment);
    case 'r':
        add_format(text, LITERAL("D, d M "), moment);
        builder_printf(text, "%04lld", (long long)year);
        return add_format(text, LITERAL(" H:i:s O"), moment);
    default: return builder_add_byte(text, letter);
    }
}

static void add_format(Builder *text, String *format, const Moment *moment) {
    for (int64_t index = 0; index < format->length; index++) {
        if (format->data[index] == '\\') builder_add_byte(text, format->data[++index]);
        else add_letter(text, format->data[index], moment);
    }
}

// `state` is the zone's offset, whether that is summer time, and its abbreviation.
static Moment moment_of(int64_t timestamp, Array *state) {
    int64_t offset = array_get_int(state, 0).bits, time = floor_modulo(timestamp, DAY_SECONDS) + offset;
    int64_t day_number = floor_divide(timestamp, DAY_SECONDS) + floor_divide(time, DAY_SECONDS);
    return (Moment){.date = date_of_day(day_number),
                    .timestamp = timestamp,
                    .offset = offset,
                    .day_number = day_number,
                    .time = floor_modulo(time, DAY_SECONDS),
                    .is_summer = array_get_int(state, 1).tag == TAG_TRUE,
                    .abbreviation = as_string(array_get_int(state, 2))};
}

String *php___format_date(String *format, int64_t timestamp, int64_t microsecond, Array *state, String *zone) {
    Moment moment = moment_of(timestamp, state);
    moment.microsecond = microsecond;
    moment.zone = zone;
    Builder text = {0};
    add_format(&text, format, &moment);
    return builder_finish(&text);
}

Value php___format_with_locale(String *format, int64_t timestamp, Array *state) {
    Moment moment = moment_of(timestamp, state);
    struct tm parts = {.tm_sec = moment.time % 60,
                       .tm_min = moment.time / 60 % 60,
                       .tm_hour = moment.time / 3600,
                       .tm_mday = moment.date.day,
                       .tm_mon = moment.date.month - 1,
                       .tm_year = moment.date.year - 1900,
                       .tm_wday = php___weekday(moment.day_number),
                       .tm_yday = moment.day_number - php___day_number(moment.date.year, 1, 1),
                       .tm_isdst = moment.is_summer,
                       OS_TM_ZONE(moment.offset, moment.abbreviation->data)};
    String *text = string_allocate(format->length * 32 + 256);
    int64_t length = strftime(text->data, text->length, format->data, &parts);
    if (length) return string_value(string_resize(text, length));
    string_release(text);
    return FALSE_VALUE;
}
