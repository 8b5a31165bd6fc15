#pragma once

#include <optional>

#include "train/formulation.h"

namespace cvsvm {

struct Fit {
    Solution solution;
    Scaling scaling;
};

// Solves one task. If one of its two classes has no weight, the result is a constant vote for the
// other. `start` and `share` are as for `solve`.
Fit fit(KernelMatrix& matrix, const Problem& problem, const StopRule& stop,
        std::optional<Dual> start, double share);

}  // namespace cvsvm
