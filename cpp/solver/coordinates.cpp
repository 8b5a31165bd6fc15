#include "solver/coordinates.h"

#include <algorithm>

#include "simd/arrays.h"

namespace cvsvm {

Coordinates::Coordinates(std::vector<const float*> samples, size_t features, Team& team)
    : samples_(std::move(samples)), mean_(features) {
    const size_t count = samples_.size();
    const std::vector<double> shares(count, 1 / static_cast<double>(count));
    loops<ArrayLoops>().add_rows(samples_.data(), shares.data(), count, mean_.data(), features);
    if (features > count) factor_gram_matrix(team);
}

void Coordinates::factor_gram_matrix(Team& team) {
    constexpr size_t kDepth = 48;
    Cholesky& gram = factor_.emplace(samples_.size());
    std::vector<double> transposed(kDepth * gram.stride());
    for (size_t first = 0; first < mean_.size(); first += kDepth) {
        team.checkpoint();
        const size_t depth = std::min(kDepth, mean_.size() - first);
        for (size_t i = 0; i < samples_.size(); ++i) {
            for (size_t k = 0; k < depth; ++k) {
                transposed[k * gram.stride() + i] = samples_[i][first + k] - mean_[first + k];
            }
        }
        loops<ArrayLoops>().add_squares(transposed.data(), depth, gram.size(), gram.stride(),
                                        gram.row(0));
    }
    gram.factor(team);
}

void Coordinates::write(size_t i, double sign, double* out) const {
    for (size_t k = 0; k < dimension(); ++k) {
        out[k] = sign * (!factor_ ? samples_[i][k] - mean_[k] : k <= i ? factor_->row(i)[k] : 0);
    }
}

}  // namespace cvsvm
