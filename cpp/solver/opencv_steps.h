#pragma once

#include "kernel/matrix.h"
#include "solver/solution.h"

namespace cvsvm {

// Takes the steps that OpenCV takes, rounded as it rounds them, so that a run which is cut short
// ends where OpenCV's does: SMO on the most violating pair, from start_in_order, without shrinking.
//
// The plus side is the matrix's first group and the minus side its last.
Solution take_opencv_steps(KernelMatrix& matrix, const Problem& problem, const StopRule& stop);

}  // namespace cvsvm
