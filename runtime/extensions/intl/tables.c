// Unpacks pages of the generated tables. They are kept until the program ends.
#include "tables.h"

#include <stdlib.h>

const int32_t *property_page(const PropertyTable *table, int32_t page) {
    int32_t *values = calloc(PAGE_CODES, sizeof *values), first = page << PAGE_BITS;
    const char *cursor = table->packed;
    for (int32_t start = 0, end; *cursor && start < first + PAGE_CODES; start = end) {
        end = start + packed_read(&cursor);
        int32_t value = packed_read(&cursor);
        for (int32_t code = larger(start, first); code < smaller(end, first + PAGE_CODES); code++)
            values[code - first] = value;
    }
    return table->pages[page] = values;
}

// A page starts with the offset of each result, which follow it.
const int32_t *mapping_page(const MappingTable *table, int32_t page) {
    int32_t *values = calloc(PAGE_CODES, sizeof *values), used = PAGE_CODES, code = 0, result = 0;
    for (const char *cursor = table->packed; *cursor && (code += packed_read(&cursor)) >> PAGE_BITS <= page;) {
        int32_t length = packed_read(&cursor);
        bool is_wanted = code >> PAGE_BITS == page;
        if (is_wanted) {
            values = realloc(values, (used + length + 1) * sizeof *values);
            values[code % PAGE_CODES] = used;
            values[used++] = length;
        }
        while (length-- > 0) {
            int32_t distance = packed_read(&cursor);
            result += distance & 1 ? -(distance >> 1) : distance >> 1;
            if (is_wanted) values[used++] = result;
        }
    }
    return table->pages[page] = values;
}
