#include "solver/cholesky.h"

#include <algorithm>
#include <cmath>

#include "simd/arrays.h"

namespace cvsvm {

Cholesky::Cholesky(size_t size)
    : size_(size),
      stride_(round_up(size, kPadding)),
      values_(stride_ * stride_),
      inverse_pivots_(size) {}

void Cholesky::factor(Team& team) {
    constexpr size_t kRowsAtOnce = 8;  // They share each earlier row while it is in the cache.
    const auto dot = loops<ArrayLoops>().dot;

    for (size_t first = 0; first < size_; first += kRowsAtOnce) {
        if (first >= 128) team.checkpoint();
        const size_t last = std::min(size_, first + kRowsAtOnce);
        for (size_t j = 0; j < last; ++j) {
            double* above = row(j);
            if (j >= first) {
                const double pivot = above[j] - dot(above, above, j);
                const bool is_kept = pivot > 1e-15 * above[j];
                inverse_pivots_[j] = is_kept ? 1 / std::sqrt(pivot) : 0;
                above[j] = pivot * inverse_pivots_[j];
            }
            for (size_t i = std::max(first, j + 1); i < last; ++i) {
                row(i)[j] = (row(i)[j] - dot(row(i), above, j)) * inverse_pivots_[j];
            }
        }
    }
}

void Cholesky::solve(double* x) const {
    const ArrayLoops& arrays = loops<ArrayLoops>();
    for (size_t i = 0; i < size_; ++i)
        x[i] = (x[i] - arrays.dot(row(i), x, i)) * inverse_pivots_[i];
    for (size_t i = size_; i-- > 0;) {
        x[i] *= inverse_pivots_[i];
        arrays.add_scaled(-x[i], row(i), x, i);
    }
}

}  // namespace cvsvm
