#pragma once

#include <optional>
#include <vector>

#include "solver/cholesky.h"

namespace cvsvm {

// Samples as points in double precision, with their mean at the origin and no more dimensions than
// they span: with more features than samples, the rows of their Gram matrix's Cholesky factor,
// which have the same dot products.
class Coordinates {
  public:
    Coordinates(std::vector<const float*> samples, size_t features, Team& team);

    size_t dimension() const { return factor_ ? samples_.size() : mean_.size(); }

    // Writes sample i, times `sign`.
    void write(size_t i, double sign, double* out) const;

  private:
    void factor_gram_matrix(Team& team);

    std::vector<const float*> samples_;
    std::vector<double> mean_;
    std::optional<Cholesky> factor_;
};

}  // namespace cvsvm
