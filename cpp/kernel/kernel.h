#pragma once

#include <functional>
#include <vector>

#include "base/indices.h"
#include "kernel/tile.h"

namespace cvsvm {

// Writes K(a[i], b[j]) to out[i * b.rows + j].
using CustomKernel = std::function<void(MatrixView a, MatrixView b, float* out)>;

struct Kernel {
    Formula formula;
    CustomKernel custom;

    bool is(KernelType type) const { return formula.type == type; }

    bool is_for_histograms() const { return is(KernelType::chi2) || is(KernelType::inter); }

    // A sample's sum of squares or, for a histogram, its sum.
    float norm(const float* x, size_t features) const;

    // Roughly what one value costs.
    double cycles(size_t features) const {
        return 1.5 + static_cast<double>(features) / (is(KernelType::chi2) ? 2 : 14);
    }
};

// Which of the equivalent ways to evaluate a kernel a set of samples uses.
//
// The quick way to a distance subtracts a sum of products from the two norms. Its error is a few
// roundings of gamma times the smaller norm, so rows with a large norm subtract feature by feature
// instead. Where every sample is far from the origin, moving the origin makes the norms small.
struct Method {
    std::vector<float> origin;  // Empty unless the samples are to be centred.
    float norm_limit = -1;      // Rows with a norm up to this take the quick way.
    bool skips_zeros = false;   // Whether a zero in a row is known to add nothing.
    bool rounds_as_opencv = false;
};

// x - origin, written to `scratch`; or x itself, if the origin is empty.
const float* moved(const float* x, const std::vector<float>& origin, float* scratch);

// Throws the InputError that explains why this kernel gave an infinity or NaN.
[[noreturn]] void report_non_finite(const Kernel& kernel);

}  // namespace cvsvm
