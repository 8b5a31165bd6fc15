#pragma once

#include <numeric>
#include <vector>

#include "base/views.h"

namespace cvsvm {

// first, first + 1, ..., last - 1
inline std::vector<Index> index_range(size_t first, size_t last) {
    std::vector<Index> indices(last - first);
    std::iota(indices.begin(), indices.end(), static_cast<Index>(first));
    return indices;
}

}  // namespace cvsvm
