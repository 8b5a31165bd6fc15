#include "kernel/kernel.h"

#include <cmath>

#include "base/errors.h"
#include "simd/arrays.h"

namespace cvsvm {

float Kernel::norm(const float* x, size_t features) const {
    if (is_for_histograms()) return static_cast<float>(loops<ArrayLoops>().sum(x, features));
    float squares;
    loops<ArrayLoops>().dot_rows(x, 1, x, 1, features, &squares);
    return squares;
}

const float* moved(const float* x, const std::vector<float>& origin, float* scratch) {
    for (size_t k = 0; k < origin.size(); ++k) scratch[k] = x[k] - origin[k];
    return origin.empty() ? x : scratch;
}

void report_non_finite(const Kernel& kernel) {
    const double degree = kernel.formula.degree;
    if (kernel.is(KernelType::poly) && degree != std::floor(degree)) {
        throw InputError(
            "the POLY kernel is not a finite number on these samples: with a fractional degree, "
            "gamma * x.y + coef0 must not be negative, nor its power overflow; use a whole degree, "
            "raise coef0 or scale the features");
    }
    if (kernel.is(KernelType::chi2)) {
        throw InputError(
            "the CHI2 kernel overflows on these samples: it is for histograms, and negative "
            "features make it grow without limit; shift them, or use RBF");
    }
    throw InputError(
        "the kernel or the decision function overflows on these samples; scale the features, or "
        "lower gamma, degree or C");
}

}  // namespace cvsvm
