#pragma once

#include "base/team.h"
#include "model/functions.h"

namespace cvsvm {

// Writes a row for each function of a linear model: the sum of its coefficients times its vectors,
// taken in double precision and in stored order, as OpenCV takes it. Throws InputError on overflow.
void sum_vectors(MatrixView vectors, const Functions& functions, float* out, Team& team);

}  // namespace cvsvm
