#include "train/class_order.h"

#include <algorithm>
#include <numeric>

namespace cvsvm {
namespace {

struct Entry {
    Index label, row;

    bool operator<(const Entry& other) const { return label < other.label; }
};

Entry* median(Entry* a, Entry* b, Entry* c) {
    if (*a < *b) return *b < *c ? b : *a < *c ? c : a;
    return *a < *c ? a : *b < *c ? c : b;
}

// The quicksort phase of an introsort, which leaves runs of up to 16 unsorted.
void partition(Entry* first, Entry* last, int depth_left) {
    while (last - first > 16) {
        if (depth_left-- == 0) return std::partial_sort(first, last, last);
        std::swap(*first, *median(first + 1, first + (last - first) / 2, last - 1));
        Entry *left = first + 1, *right = last - 1;
        for (;; std::swap(*left++, *right--)) {
            while (*left < *first) ++left;
            while (*first < *right) --right;
            if (left >= right) break;
        }
        partition(left, last, depth_left);
        last = left;
    }
}

}  // namespace

std::vector<Index> order_by_class(Span<const Index> classes, size_t class_count) {
    std::vector<Entry> entries(classes.size());
    std::vector<size_t> next(class_count + 1);
    for (size_t i = 0; i < classes.size(); ++i) {
        entries[i] = {classes[i], static_cast<Index>(i)};
        ++next[classes[i] + 1];
    }
    int depth = 0;
    for (size_t n = entries.size(); n > 1; n /= 2) depth += 2;
    partition(entries.data(), entries.data() + entries.size(), depth);

    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<Index> order(entries.size());
    for (const Entry& entry : entries) order[next[entry.label]++] = entry.row;
    return order;
}

}  // namespace cvsvm
