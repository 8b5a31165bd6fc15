#pragma once

#include "kernel/tile.h"

namespace cvsvm {

// One value of a built-in kernel in double precision: slow, and for checking the quick ones.
double exact_kernel(const Formula& formula, const float* x, const float* y, size_t features);

}  // namespace cvsvm
