// Chooses a Method from the data.
#pragma once

#include "base/team.h"
#include "kernel/kernel.h"

namespace cvsvm {

// For kernel values between these samples, to be multiplied by coefficients up to `coefficient`.
Method method_for_training(const Kernel& kernel, MatrixView samples, double coefficient,
                           Team& team);

// For kernel values between support vectors and unknown samples. All rows are treated alike, so a
// value is the same whichever of its two samples is the row.
Method method_for_prediction(const Kernel& kernel, MatrixView vectors, double coefficient,
                             Team& team);

// Whether `method` may skip zeros against these samples too.
bool suits(const Method& method, const Kernel& kernel, MatrixView samples);

}  // namespace cvsvm
