#pragma once

#include <array>
#include <vector>

#include "base/views.h"

namespace cvsvm {

// Decision functions, f_q(x) = the sum of alpha[k] K(vector index[k], x), less rho[q], where k runs
// from starts[q] up to starts[q + 1].
struct Functions {
    std::vector<double> rho;
    std::vector<std::int64_t> starts{0};
    std::vector<Index> index;
    std::vector<double> alpha;

    size_t size() const { return rho.size(); }
};

// The classes that a function tells apart. A positive value is a vote for the first.
using ClassPair = std::array<size_t, 2>;

// In the order of the functions: (0, 1), (0, 2), ..., (1, 2), ...
inline std::vector<ClassPair> class_pairs(size_t classes) {
    std::vector<ClassPair> pairs;
    for (size_t i = 0; i < classes; ++i) {
        for (size_t j = i + 1; j < classes; ++j) pairs.push_back({i, j});
    }
    return pairs;
}

}  // namespace cvsvm
