// Chooses a Method from the data.
#pragma once

#include <vector>

#include "kernel/kernel.h"

namespace cvsvm {

// For kernel values between these samples, to be multiplied by coefficients up to `coefficient`.
Method method_for_training(const Kernel& kernel, MatrixView samples, double coefficient);

// Support vectors that are all treated alike, so that a value between one of them and a new sample
// is the same whichever of the two is the row.
struct Cohort {
    Method method;
    std::vector<Index> members;
};

// The vectors that can take the quick way, and those that cannot. Empty cohorts are left out.
std::vector<Cohort> cohorts_for_prediction(const Kernel& kernel, MatrixView vectors,
                                           double coefficient);

// Whether `method` may skip zeros against these samples too.
bool suits(const Method& method, const Kernel& kernel, MatrixView samples);

}  // namespace cvsvm
