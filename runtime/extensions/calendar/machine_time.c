// Dates in the machine's time zone.
#include "php.h"

#include <time.h>

Value php___machine_date(int64_t timestamp) {
    struct tm date;
    if (!localtime_r(&(time_t){timestamp}, &date)) return FALSE_VALUE;
    Value parts[] = {int_value(date.tm_mon + 1), int_value(date.tm_mday), int_value(date.tm_year + 1900LL)};
    return array_value(op_array_from_list(parts, 3));
}

int64_t php___machine_midnight(int64_t month, int64_t day, int64_t year) {
    return mktime(&(struct tm){.tm_mday = day, .tm_mon = month - 1, .tm_year = year - 1900, .tm_isdst = -1});
}
