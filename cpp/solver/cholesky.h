#pragma once

#include <vector>

#include "base/team.h"

namespace cvsvm {

// A symmetric positive semidefinite matrix, and then its factor L, with A = LL'.
class Cholesky {
  public:
    // All zero. Only the lower triangle counts.
    explicit Cholesky(size_t size);

    size_t size() const { return size_; }
    size_t stride() const { return stride_; }
    double* row(size_t i) { return &values_[i * stride_]; }
    const double* row(size_t i) const { return &values_[i * stride_]; }

    // An unknown whose pivot is lost in rounding is dropped: its column of L is zero, and `solve`
    // leaves it zero.
    void factor(Team& team);

    // x = inverse(A) x
    void solve(double* x) const;

  private:
    size_t size_, stride_;
    std::vector<double> values_;
    std::vector<double> inverse_pivots_;
};

}  // namespace cvsvm
