#pragma once

#include <functional>
#include <vector>

#include "kernel/matrix.h"
#include "solver/dual.h"

namespace cvsvm {

// Roughly the cycles that `follow_central_path` takes; infinite if there are too many of both
// samples and features.
double interior_point_cycles(const KernelMatrix& matrix, const Problem& problem);

// Solves a problem with the linear kernel by Mehrotra's predictor-corrector method, in a few dozen
// steps of O(samples * features^2) whatever C and the scales of the features are.
//
// Its iterates never touch a bound. Once it is clear which variables are heading for one, they are
// put there and the rest solved for exactly. Each such candidate is feasible and goes to `accept`,
// until that returns true or progress ends. The dual's residual must be exact. Returns the number
// of steps.
size_t follow_central_path(const KernelMatrix& matrix, const Problem& problem, const Dual& dual,
                           const std::function<bool(std::vector<Variable>)>& accept);

}  // namespace cvsvm
