// Comparing grapheme clusters. As in PHP, texts are equal if Unicode's root collation cannot tell them apart.
#include "graphemes.h"
#include "normalization.h"

// The comparable form of a text. `starts` has the position in `keys` of each cluster, and then their end.
typedef struct {
    Codes keys, starts;
    int64_t count;
} Clusters;

static Clusters clusters_of(const char *at, const char *end, bool ignores_case) {
    const MappingTable *equivalents = ignores_case ? &secondary_equivalents : &tertiary_equivalents;
    Clusters clusters = {0};
    Codes cluster = {0};
    for (; at < end; clusters.count++) {
        codes_add(&clusters.starts, codes_count(&clusters.keys));
        codes_truncate(&cluster, 0);
        for (const char *stop = grapheme_end(at, end); at < stop;)
            codes_add_decomposed(&cluster, utf8_read(&at, stop), FORM_D);
        codes_normalize(&cluster, FORM_D);
        for (int64_t index = 0; index < codes_count(&cluster); index++) {
            const int32_t *code = codes_data(&cluster) + index, *mapping = mapping_of(equivalents, *code);
            codes_add_all(&clusters.keys, mapping ? mapping + 1 : code, mapping ? mapping[0] : 1);
        }
    }
    codes_add(&clusters.starts, codes_count(&clusters.keys));
    builder_reserve(&clusters.keys.bytes, 1);
    codes_discard(&cluster);
    return clusters;
}

static void clusters_discard(Clusters *clusters) {
    codes_discard(&clusters->keys);
    codes_discard(&clusters->starts);
}

// The cluster after a match that starts at `first`, or -1.
static int64_t match_end(Clusters *text, int64_t first, Clusters *needle) {
    const int32_t *starts = codes_data(&text->starts);
    int64_t length = codes_count(&needle->keys), stop = starts[first] + length, last = first;
    if (starts[first] == starts[first + 1] || stop > codes_count(&text->keys) ||
        memcmp(codes_data(&text->keys) + starts[first], codes_data(&needle->keys), length * sizeof(int32_t)) != 0)
        return -1;
    while (starts[last] < stop) last++;
    return starts[last] == stop ? last : -1;
}

// The first or the last cluster up to `limit` at which the needle starts, or -1. With no `direction`, matches are taken
// one after another from the start, and the last of them counts.
static int64_t find_in(const char *start, const char *end, Clusters *needle, int64_t limit, int direction,
                       bool ignores_case) {
    Clusters text = clusters_of(start, end, ignores_case);
    int64_t found = -1;
    for (int64_t at = 0, next; at < text.count && at <= limit && (found < 0 || direction <= 0); at = next) {
        next = match_end(&text, at, needle);
        if (next >= 0) found = at;
        if (next < 0 || direction != 0) next = at + 1;
    }
    clusters_discard(&text);
    return found;
}

// Gives the number of a cluster. A positive `direction` asks for the first match from the byte `offset`, a negative one
// for the last from there, and zero for the last up to there. The part searched grows, so a near match costs little.
int64_t php___grapheme_find(String *haystack, String *needle, int64_t offset, int64_t direction, bool ignores_case) {
    const char *from = haystack->data + offset, *start = NULL, *end = NULL, *last = string_end(haystack);
    Clusters wanted = clusters_of(needle->data, string_end(needle), ignores_case);
    int64_t found = -1;
    if (codes_count(&wanted.keys) == 0) {
        found = grapheme_count(haystack->data, direction < 0 ? last : from);
    } else if (direction == 0) {
        found = find_in(haystack->data, last, &wanted, grapheme_count(haystack->data, from), 0, ignores_case);
    } else {
        for (int64_t size = 64; found < 0 && (start != from || end != last); size *= 8) {
            start = direction > 0 ? from : grapheme_skip_back(from, last, size);
            end = direction > 0 ? grapheme_skip(from, last, size) : last;
            found = find_in(start, end, &wanted, INT64_MAX, direction, ignores_case);
        }
        if (found >= 0) found += grapheme_count(haystack->data, start);
    }
    clusters_discard(&wanted);
    return found;
}

static bool clusters_equal(Clusters *left, int64_t left_index, Clusters *right, int64_t right_index) {
    const int32_t *one = codes_data(&left->starts) + left_index, *other = codes_data(&right->starts) + right_index;
    return one[1] - one[0] == other[1] - other[0] &&
           memcmp(codes_data(&left->keys) + one[0], codes_data(&right->keys) + other[0],
                  (one[1] - one[0]) * sizeof(int32_t)) == 0;
}

int64_t php___grapheme_distance(String *from, String *to, int64_t insertion, int64_t replacement, int64_t deletion) {
    Clusters left = clusters_of(from->data, string_end(from), false);
    Clusters right = clusters_of(to->data, string_end(to), false);
    int64_t *costs = heap_allocate((right.count + 1) * sizeof *costs);
    for (int64_t column = 0; column <= right.count; column++) costs[column] = column * insertion;
    for (int64_t row = 0; row < left.count; row++) {
        int64_t diagonal = costs[0];
        costs[0] += deletion;
        for (int64_t column = 0; column < right.count; column++) {
            int64_t replaced = diagonal + (clusters_equal(&left, row, &right, column) ? 0 : replacement);
            diagonal = costs[column + 1];
            costs[column + 1] = smaller(replaced, smaller(diagonal + deletion, costs[column] + insertion));
        }
    }
    int64_t distance = costs[right.count];
    heap_free(costs);
    clusters_discard(&left);
    clusters_discard(&right);
    return distance;
}
