#include "model/terms.h"

#include <algorithm>
#include <numeric>

namespace cvsvm {

Terms::Terms(const Functions& functions, size_t vector_count, size_t class_count, size_t tile_size)
    : order(vector_count), places(functions.index.size()), alpha(places.size()) {
    const auto for_each_term = [&](auto visit) {
        for (size_t q = 0; q < functions.size(); ++q) {
            for (auto k = functions.starts[q]; k < functions.starts[q + 1]; ++k) {
                visit(q, functions.index[k], functions.alpha[k]);
            }
        }
    };

    // Files do not say which class a vector is from, but its sign does. Only speed depends on this.
    std::iota(order.begin(), order.end(), 0);
    if (class_count > 2) {
        const std::vector<ClassPair> pairs = class_pairs(class_count);
        std::vector<size_t> classes(vector_count);
        for_each_term([&](size_t q, Index v, double a) { classes[v] = pairs[q][a < 0]; });
        std::stable_sort(order.begin(), order.end(),
                         [&](Index a, Index b) { return classes[a] < classes[b]; });
    }
    std::vector<Index> place_of(vector_count);
    for (size_t place = 0; place < vector_count; ++place) {
        place_of[order[place]] = static_cast<Index>(place);
    }

    // A counting sort by tile, which keeps each tile's terms in order of function.
    const size_t tiles = divide_up(vector_count, tile_size);
    std::vector<size_t> ends(tiles + 1), function_of(places.size());
    for_each_term([&](size_t, Index v, double) { ++ends[place_of[v] / tile_size + 1]; });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for_each_term([&](size_t q, Index v, double a) {
        const size_t k = ends[place_of[v] / tile_size]++;
        places[k] = place_of[v];
        alpha[k] = a;
        function_of[k] = q;
    });

    for (size_t tile = 0, k = 0; tile < tiles; ++tile) {
        tile_starts.push_back(runs.size());
        while (k < ends[tile]) {
            const size_t first = k++;
            while (k < ends[tile] && k - first < tile_size && function_of[k] == function_of[first])
                ++k;
            runs.push_back({function_of[first], first, k});
        }
    }
    tile_starts.push_back(runs.size());
}

}  // namespace cvsvm
