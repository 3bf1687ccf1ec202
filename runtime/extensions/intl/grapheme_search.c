// Comparing grapheme clusters. As in PHP, texts are equal if Unicode's root collation cannot tell them apart.
#include "graphemes.h"
#include "normalization.h"

// The comparable form of a text. `starts` has the position in `keys` of each cluster, and then their end.
typedef struct {
    Codes keys, starts;
    int64_t count;
} Clusters;

static Clusters clusters_of(String *text, bool ignores_case) {
    const MappingTable *equivalents = ignores_case ? &secondary_equivalents : &tertiary_equivalents;
    Clusters clusters = {0};
    Codes cluster = {0};
    for (const char *at = text->data, *end = string_end(text); at < end; clusters.count++) {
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

// `offset` is a cluster of the haystack. A negative `direction` asks for the last match from it, zero for the last of
// the successive matches up to it, and a positive one for the first from it.
int64_t php___grapheme_find(String *haystack, String *needle, int64_t offset, int64_t direction, bool ignores_case) {
    Clusters text = clusters_of(haystack, ignores_case), wanted = clusters_of(needle, ignores_case);
    int64_t found = -1;
    if (codes_count(&wanted.keys) == 0) {
        found = direction < 0 ? text.count : offset;
    } else if (direction == 0) {
        for (int64_t at = 0, end; at <= offset && at < text.count; at = larger(end, at + 1))
            if ((end = match_end(&text, at, &wanted)) >= 0) found = at;
    } else {
        for (int64_t at = direction > 0 ? offset : text.count - 1; at >= offset && at < text.count; at += direction) {
            if (match_end(&text, at, &wanted) < 0) continue;
            found = at;
            break;
        }
    }
    clusters_discard(&text);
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
    Clusters left = clusters_of(from, false), right = clusters_of(to, false);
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
