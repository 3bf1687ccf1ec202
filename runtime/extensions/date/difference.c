// The difference between two dates. In one zone, whole days go by the clock on the wall, and what is left over by the
// time that has passed.
#include "zones.h"

typedef struct {
    int64_t days, seconds;
} Distance;

// The clock changes only if both dates are in `zone`.
static Distance distance_between(int64_t early, int64_t end, int64_t offset, int64_t clock_change, Array *zone) {
    int64_t elapsed = end - early, on_clock = elapsed + clock_change;
    int64_t days = on_clock > 0 ? on_clock / DAY_SECONDS : 0, rest_on_clock = on_clock - days * DAY_SECONDS;
    if (!days || !clock_change) return (Distance){days, elapsed - days * DAY_SECONDS};
    bool is_short_day = days == 1 && php___zone_offset(zone, early + DAY_SECONDS - 1) != offset;
    if (clock_change < 0 || is_short_day) return (Distance){days, rest_on_clock};
    // The last whole day may end at a time that was skipped, and then does so after the gap.
    int64_t rest = end - zone_timestamp(zone, early + offset + days * DAY_SECONDS, offset);
    return (Distance){days, rest < 0 ? rest_on_clock : rest};
}

static int64_t days_in_month(int64_t year, int64_t month) {
    return php___day_number(year, month + 1, 1) - php___day_number(year, month, 1);
}

Array *php___amounts_between(int64_t early, Array *early_zone, int64_t late, Array *late_zone, int64_t microseconds,
                             bool is_inverted) {
    int64_t offset = php___zone_offset(early_zone, early), late_offset = php___zone_offset(late_zone, late);
    bool is_one_zone = early_zone == late_zone || value_identical(array_value(early_zone), array_value(late_zone));
    Distance distance =
        distance_between(early, late - (microseconds < 0), offset, is_one_zone ? late_offset - offset : 0, early_zone);
    // Counting backwards, a last day that is not complete is borrowed before its month is looked at.
    int64_t first_day = floor_divide(early + offset, DAY_SECONDS), last_day = first_day + distance.days;
    int64_t partial = is_inverted ? floor_divide(late + late_offset, DAY_SECONDS) - last_day : 0;
    Date start = date_of_day(first_day), end = date_of_day(last_day + partial);
    int64_t months = (end.year - start.year) * 12 + end.month - start.month, days = end.day - start.day - partial;
    for (int64_t borrowed = 0; days < 0; borrowed++, months--)
        days += is_inverted ? days_in_month(start.year, start.month + borrowed)
                            : days_in_month(end.year, end.month - 1 - borrowed);
    Value amounts[] = {int_value(months / 12),
                       int_value(months % 12),
                       int_value(days),
                       int_value(distance.seconds / 3600),
                       int_value(distance.seconds / 60 % 60),
                       int_value(distance.seconds % 60),
                       int_value((microseconds + 1000000) % 1000000),
                       int_value(distance.days)};
    return op_array_from_list(amounts, FIELD_COUNT + 1);
}

// The properties of a DateInterval.
Array *php___interval_fields(Array *amounts, int64_t invert, Value days) {
    static ArrayLiteral shape;
    if (unlikely(!shape.built)) {
        String *names[] = {string_of_byte('y'), string_of_byte('m'), string_of_byte('d'),
                           string_of_byte('h'), string_of_byte('i'), string_of_byte('s'),
                           string_of_byte('f'), LITERAL("invert"),   LITERAL("days")};
        shape.built = array_new_hash(FIELD_COUNT + 2);
        for (int index = 0; index < FIELD_COUNT + 2; index++) array_set_string(shape.built, names[index], NULL_VALUE);
        shape.built->refcount = IMMORTAL_COUNT;
    }
    Value fields[FIELD_COUNT + 2] = {[FIELD_COUNT] = int_value(invert), value_retain(days)};
    for (int index = 0; index < FIELD_COUNT; index++) fields[index] = array_get_int(amounts, index);
    Value *fraction = &fields[FIELD_COUNT - 1];
    *fraction = float_value((fraction->tag == TAG_INT ? fraction->bits : as_float(*fraction)) / 1e6);
    return op_array_from_shape(&shape, fields);
}
