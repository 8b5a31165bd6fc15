#include "model/terms.h"

#include <algorithm>
#include <numeric>

namespace cvsvm {

Terms::Terms(const Functions& functions, std::vector<Index> members, size_t vector_count,
             size_t class_count, size_t tile_size)
    : order(std::move(members)) {
    constexpr Index kAbsent = -1;
    std::vector<Index> place_of(vector_count, kAbsent);
    const auto number_places = [&] {
        for (size_t place = 0; place < order.size(); ++place)
            place_of[order[place]] = static_cast<Index>(place);
    };
    const auto for_each_term = [&](auto visit) {
        for (size_t q = 0; q < functions.size(); ++q) {
            for (auto k = functions.starts[q]; k < functions.starts[q + 1]; ++k) {
                const Index v = functions.index[k];
                if (place_of[v] != kAbsent) visit(q, v, functions.alpha[k]);
            }
        }
    };
    number_places();

    // Files do not say which class a vector is from, but its sign does. Only speed depends on this.

    if (class_count > 2) {
        const std::vector<ClassPair> pairs = class_pairs(class_count);
        std::vector<size_t> classes(vector_count);
        for_each_term([&](size_t q, Index v, double a) { classes[v] = pairs[q][a < 0]; });
        std::stable_sort(order.begin(), order.end(),
                         [&](Index a, Index b) { return classes[a] < classes[b]; });
        number_places();
    }

    // A counting sort by tile, which keeps each tile's terms in order of function.
    const size_t tiles = divide_up(order.size(), tile_size);
    std::vector<size_t> ends(tiles + 1);
    for_each_term([&](size_t, Index v, double) { ++ends[place_of[v] / tile_size + 1]; });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<size_t> function_of(ends.back());
    places.resize(ends.back());
    alpha.resize(ends.back());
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
