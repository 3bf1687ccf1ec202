// The local time that a parsed time means next to another. PHP code holds one as a __ParsedTime.
#include "zones.h"

// The first properties of that class.
enum {
    SLOT_FIELDS,
    SLOT_RELATIVE,
    SLOT_HAS_RELATIVE,
    SLOT_HAS_DATE,
    SLOT_TIME_COUNT,
    SLOT_WEEKDAY,
    SLOT_WEEKDAY_RULE,
    SLOT_BUSINESS_DAYS,
    SLOT_DAY_OF_MONTH,
    SLOT_WEEKDAY_OF_MONTH,
    SLOT_ZONE_COUNT,
    SLOT_ZONE,
};

static Value optional_value(int64_t number) { return number == UNSET ? NULL_VALUE : int_value(number); }
static inline int64_t optional_number(Value value) { return value.tag == TAG_NULL ? UNSET : value.bits; }
static inline int64_t number_at(Array *list, int index) { return optional_number(array_get_int(list, index)); }

// The slot starts as a list in which each field is `usual`.
static void store_fields(Value *slot, const int64_t *fields, int64_t usual) {
    Value values[FIELD_COUNT];
    bool is_usual = true;
    for (int field = 0; field < FIELD_COUNT; field++) {
        is_usual &= fields[field] == usual;
        values[field] = usual == UNSET ? optional_value(fields[field]) : int_value(fields[field]);
    }
    if (!is_usual) slot_replace(slot, array_value(op_array_from_list(values, FIELD_COUNT)));
}

void parsed_time_store(const ParsedTime *time, Object *fresh) {
    Value *slots = fresh->slots;
    store_fields(&slots[SLOT_FIELDS], time->fields, UNSET);
    store_fields(&slots[SLOT_RELATIVE], time->relative, 0);
    slots[SLOT_HAS_RELATIVE] = bool_value(time->has_relative);
    slots[SLOT_HAS_DATE] = bool_value(time->has_date);
    slots[SLOT_TIME_COUNT] = int_value(time->time_count);
    slots[SLOT_WEEKDAY] = optional_value(time->weekday);
    slots[SLOT_WEEKDAY_RULE] = int_value(time->weekday_rule);
    slots[SLOT_BUSINESS_DAYS] = optional_value(time->business_days);
    slots[SLOT_DAY_OF_MONTH] = int_value(time->day_of_month);
    slots[SLOT_WEEKDAY_OF_MONTH] = int_value(time->weekday_of_month);
}

static void load(ParsedTime *time, Object *object) {
    Value *slots = object->slots;
    for (int field = 0; field < FIELD_COUNT; field++) {
        time->fields[field] = number_at(as_array(slots[SLOT_FIELDS]), field);
        time->relative[field] = number_at(as_array(slots[SLOT_RELATIVE]), field);
    }
    time->has_relative = slots[SLOT_HAS_RELATIVE].tag == TAG_TRUE;
    time->has_date = slots[SLOT_HAS_DATE].tag == TAG_TRUE;
    time->time_count = slots[SLOT_TIME_COUNT].bits;
    time->weekday = optional_number(slots[SLOT_WEEKDAY]);
    time->weekday_rule = slots[SLOT_WEEKDAY_RULE].bits;
    time->business_days = optional_number(slots[SLOT_BUSINESS_DAYS]);
    time->day_of_month = slots[SLOT_DAY_OF_MONTH].bits;
    time->weekday_of_month = slots[SLOT_WEEKDAY_OF_MONTH].bits;
    time->counts_elapsed_time = false;
}

int64_t php___seconds_of(int64_t hours, int64_t minutes, int64_t seconds) {
    return wrapped(hours, 3600, wrapped(minutes, 60, seconds));
}

static int64_t day_number_in(const ParsedTime *time, int64_t year, int64_t month, int64_t day) {
    if (time->day_of_month == LAST) return php___day_number(year, wrapped(month, 1, 1), 0);
    return php___day_number(year, month, time->day_of_month == FIRST ? 1 : day);
}

static int64_t days_to_weekday(const ParsedTime *time, int64_t today) {
    if (time->weekday_rule == 2) return (time->weekday ?: 7) - (today ?: 7);
    if (time->weekday < 0) return -7 - time->weekday - today;
    int64_t distance = time->weekday - today;
    return (time->relative[DAY] < 0 ? distance < 0 : distance <= -time->weekday_rule) ? distance + 7 : distance;
}

static bool is_weekend(int64_t day_number) { return php___weekday(day_number) % 6 == 0; }

static int64_t add_business_days(int64_t day_number, int64_t count) {
    int64_t step = count > 0 ? 1 : -1;
    // A weekend counts as the working day behind it.
    while (is_weekend(day_number)) day_number = wrapped(step, -1, day_number);
    day_number = wrapped(count / 5, 7, day_number);
    for (int64_t left = count % 5 * step; left > 0; left -= !is_weekend(day_number))
        day_number = wrapped(step, 1, day_number);
    return day_number;
}

// `fields` gives those that the time lacks.
static WallTime resolve(const ParsedTime *time, int64_t *fields) {
    for (int field = 0; field < FIELD_COUNT; field++) {
        if (time->fields[field] != UNSET) fields[field] = time->fields[field];
    }
    const int64_t *relative = time->relative;
    int64_t months = relative[MONTH];
    if (time->weekday_of_month) {
        fields[DAY] = 1;
        fields[MONTH] = wrapped(months, 1, fields[MONTH] + time->weekday_of_month - 1);
        months = 0;
    }
    int64_t local = wrapped(day_number_in(time, fields[YEAR], fields[MONTH], fields[DAY]), DAY_SECONDS,
                            php___seconds_of(fields[HOUR], fields[MINUTE], fields[SECOND]));
    int64_t day_number = floor_divide(local, DAY_SECONDS);
    if (time->weekday != UNSET) day_number += days_to_weekday(time, php___weekday(day_number));
    Date date = date_of_day(day_number);
    day_number = day_number_in(time, wrapped(relative[YEAR], 1, date.year), wrapped(months, 1, date.month),
                               wrapped(relative[DAY], 1, date.day));
    if (time->business_days != UNSET) day_number = add_business_days(day_number, time->business_days);
    int64_t microsecond = wrapped(relative[MICROSECOND], 1, fields[MICROSECOND]);
    int64_t seconds = wrapped(relative[SECOND], 1, floor_divide(microsecond, 1000000));
    int64_t shift = php___seconds_of(relative[HOUR], relative[MINUTE], seconds);
    int64_t elapsed = time->counts_elapsed_time ? shift : 0;
    local = wrapped(day_number, DAY_SECONDS, wrapped(shift - elapsed, 1, floor_modulo(local, DAY_SECONDS)));
    return (WallTime){local, elapsed, floor_modulo(microsecond, 1000000)};
}

static void split_local_time(int64_t *fields, int64_t local, int64_t microsecond) {
    Date date = date_of_day(floor_divide(local, DAY_SECONDS));
    int64_t clock = floor_modulo(local, DAY_SECONDS);
    int64_t parts[] = {date.year, date.month, date.day, clock / 3600, clock / 60 % 60, clock % 60, microsecond};
    __builtin_memcpy(fields, parts, sizeof parts);
}

WallTime parsed_time_resolve_at(ParsedTime *time, int64_t local, int64_t microsecond) {
    if (time->has_date && !time->time_count) clear_time(time);
    for (int field = 0; field < FIELD_COUNT; field++) {
        if (time->fields[field] != UNSET) microsecond = 0;
    }
    int64_t base[FIELD_COUNT];
    split_local_time(base, local, microsecond);
    return resolve(time, base);
}

static Array *moment_of(WallTime wall, Array *zone, int64_t preferred_offset) {
    int64_t timestamp = zone_timestamp(zone, wall.local, preferred_offset) + wall.elapsed;
    return op_array_from_list((Value[]){int_value(timestamp), int_value(wall.microsecond)}, 2);
}

static Array *apply(const ParsedTime *time, Array *zone, int64_t timestamp, int64_t microsecond) {
    int64_t offset = php___zone_offset(zone, timestamp), base[FIELD_COUNT];
    split_local_time(base, timestamp + offset, microsecond);
    return moment_of(resolve(time, base), zone, offset);
}

Array *php___time_resolved(Object *parsed, Array *zone, Array *home, int64_t timestamp, int64_t microsecond) {
    ParsedTime time;
    load(&time, parsed);
    int64_t local = timestamp + php___zone_offset(home, timestamp);
    WallTime wall = parsed_time_resolve_at(&time, local, microsecond);
    bool names_zone = parsed->slots[SLOT_ZONE].tag != TAG_NULL;
    return moment_of(wall, zone, names_zone ? php___zone_earlier_offset(zone, wall.local) : UNSET);
}

Array *php___time_applied(Object *parsed, Array *zone, int64_t timestamp, int64_t microsecond) {
    ParsedTime time;
    load(&time, parsed);
    return apply(&time, zone, timestamp, microsecond);
}

Array *php___time_moved(Value parsed, Array *amounts, int64_t sign, bool counts_elapsed_time, Array *zone,
                        int64_t timestamp, int64_t microsecond) {
    ParsedTime time = {.weekday = UNSET, .business_days = UNSET};
    if (parsed.tag == TAG_OBJECT) load(&time, as_object(parsed));
    time.counts_elapsed_time = counts_elapsed_time;
    for (int field = 0; field < FIELD_COUNT; field++) {
        time.fields[field] = UNSET;
        time.relative[field] = number_at(amounts, field) * sign;
    }
    return apply(&time, zone, timestamp, microsecond);
}

Array *php___fields_replaced(Array *given, Array *zone, int64_t timestamp, int64_t microsecond) {
    int64_t offset = php___zone_offset(zone, timestamp), fields[FIELD_COUNT];
    split_local_time(fields, timestamp + offset, microsecond);
    ARRAY_EACH(given, position) fields[array_key_at(given, position).bits] = array_value_at(given, position).bits;
    int64_t second = fields[SECOND] + floor_divide(fields[MICROSECOND], 1000000);
    int64_t local = wrapped(php___day_number(fields[YEAR], fields[MONTH], fields[DAY]), DAY_SECONDS,
                            php___seconds_of(fields[HOUR], fields[MINUTE], second));
    return moment_of((WallTime){local, 0, floor_modulo(fields[MICROSECOND], 1000000)}, zone, offset);
}
