#pragma once

#include <optional>

#include "kernel/matrix.h"
#include "solver/solution.h"

namespace cvsvm {

// Solves the problem in the way that the stop rule and the kernel call for. `start`, if given, is a
// feasible point with its residual. The solve accounts for `share` of the call's progress.
Solution solve(KernelMatrix& matrix, const Problem& problem, const StopRule& stop,
               std::optional<Dual> start, double share);

}  // namespace cvsvm
