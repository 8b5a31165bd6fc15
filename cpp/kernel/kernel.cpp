#include "kernel/kernel.h"

#include <cmath>

#include "base/errors.h"

namespace cvsvm {

void report_non_finite(const Kernel& kernel) {
    const double degree = kernel.formula.degree;
    if (kernel.is(KernelType::poly) && degree != std::floor(degree)) {
        throw InputError(
            "the POLY kernel is not a finite number on these samples: with a fractional degree, "
            "gamma * x.y + coef0 must not be negative, nor its power overflow; use a whole degree, "
            "raise coef0 or scale the features");
    }
    throw InputError(
        "the kernel or the decision function overflows on these samples; scale the features, or "
        "lower gamma, degree or C");
}

}  // namespace cvsvm
