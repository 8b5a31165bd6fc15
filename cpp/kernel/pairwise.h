#pragma once

#include "base/team.h"
#include "kernel/kernel.h"

namespace cvsvm {

// out[i * b.rows + j] = K(a[i], b[j]), for finite samples, by the method that loses least.
void pairwise_kernel(const Kernel& kernel, MatrixView a, MatrixView b, float* out, Team& team);

}  // namespace cvsvm
