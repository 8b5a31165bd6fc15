#pragma once

#include <algorithm>
#include <cmath>

#include "base/views.h"

namespace cvsvm {

inline double largest_magnitude(Span<const double> values) {
    double largest = 0;
    for (const double value : values) largest = std::max(largest, std::abs(value));
    return largest;
}

}  // namespace cvsvm
