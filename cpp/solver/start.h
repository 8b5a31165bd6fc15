// Feasible points to start from.
#pragma once

#include <vector>

#include "kernel/matrix.h"
#include "solver/dual.h"

namespace cvsvm {

// target - Kb
std::vector<double> residual_of(const KernelMatrix& matrix, const Problem& problem,
                                const std::vector<Variable>& variables);

// Fills each side's variables to their bounds, in order of position, until its total is reached.
std::vector<Variable> start_in_order(const Problem& problem);

// The same, in order of how likely each is to end at its bound. Every variable that starts there
// wrongly costs two kernel rows.
std::vector<Variable> start_by_estimate(const Problem& problem, const KernelMatrix& matrix);

// Moves variables within their bounds until each channel has the sum that it should, if it is off
// by more than `tolerance` times the sum of the parts. Returns whether it was.
bool restore_sums(std::vector<Variable>& variables, const Problem& problem, double tolerance);

}  // namespace cvsvm
