#include "kernel/method.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "simd/arrays.h"

namespace cvsvm {
namespace {

constexpr size_t kRowsAtOnce = 256;
constexpr float kUnlimited = std::numeric_limits<float>::infinity();

bool is_histogram_kernel(const Kernel& kernel) {
    return kernel.is(KernelType::chi2) || kernel.is(KernelType::inter);
}

// No value is negative, or so large that a product of two overflows.
bool are_counts(MatrixView samples) {
    int others = 0;
    for (const float x : Span(samples.data, samples.rows * samples.cols)) {
        others |= (x < 0) | (x > 1e18f);
    }
    return others == 0;
}

// Keeps the error of one term of a decision function near 2e-5, or at that of rounding the value.
float norm_limit(const Kernel& kernel, double coefficient) {
    const double limit = std::clamp(200 / coefficient, 1.0, 32.0) / kernel.formula.gamma;
    return limit > 1e-12 && limit < 1e30 ? static_cast<float>(limit) : -1;
}

// The mean of up to a few hundred evenly spaced samples.
std::vector<float> rough_mean(MatrixView samples) {
    std::vector<const float*> rows;
    const size_t step = divide_up(samples.rows, kRowsAtOnce);
    for (size_t i = 0; i < samples.rows; i += step) rows.push_back(samples.row(i));
    const std::vector<double> weights(rows.size(), 1.0 / static_cast<double>(rows.size()));
    std::vector<double> mean(samples.cols);
    loops<ArrayLoops>().add_rows(rows.data(), weights.data(), rows.size(), mean.data(),
                                 mean.size());
    return {mean.begin(), mean.end()};
}

// How many samples have a squared distance above `limit` from `origin`, or from zero if it is
// empty.
size_t count_beyond(float limit, const std::vector<float>& origin, MatrixView samples, Team& team) {
    const auto dot_rows = loops<ArrayLoops>().dot_rows;
    std::atomic<size_t> total{0};
    const auto cycles = static_cast<double>(samples.rows * (samples.cols / 4 + 10));
    team.for_ranges(samples.rows, kRowsAtOnce, cycles, [&](size_t first, size_t last) {
        std::vector<float> moved(origin.size());
        size_t count = 0;
        for (size_t i = first; i < last; ++i) {
            const float* x = samples.row(i);
            for (size_t k = 0; k < moved.size(); ++k) moved[k] = x[k] - origin[k];
            if (!origin.empty()) x = moved.data();
            float norm;
            dot_rows(x, 1, x, 1, samples.cols, &norm);
            count += !(norm <= limit);
        }
        total += count;
    });
    return total;
}

// Centring costs the zeros, and rounds away detail that feature-by-feature rows need. So it is
// done only if it brings every sample within the limit, and more than `tolerated` were beyond it.
// Returns how many are beyond it in the end.
size_t centre_if_it_helps(Method& method, MatrixView samples, size_t tolerated, Team& team) {
    const size_t beyond = count_beyond(method.norm_limit, {}, samples, team);
    if (beyond <= tolerated) return beyond;
    std::vector<float> mean = rough_mean(samples);
    if (count_beyond(method.norm_limit, mean, samples, team) > 0) return beyond;
    method.origin = std::move(mean);
    return 0;
}

Method basic_method(const Kernel& kernel, MatrixView samples, double coefficient) {
    constexpr size_t kFewFeatures = 4;  // Norms would cost as much as they save.
    Method method;
    method.skips_zeros = !is_histogram_kernel(kernel) || are_counts(samples);
    if (samples.cols > kFewFeatures) method.norm_limit = norm_limit(kernel, coefficient);
    return method;
}

}  // namespace

Method method_for_training(const Kernel& kernel, MatrixView samples, double coefficient,
                           Team& team) {
    Method method = basic_method(kernel, samples, coefficient);
    if (kernel.is(KernelType::rbf) && method.norm_limit > 0) {
        centre_if_it_helps(method, samples, samples.rows / 4, team);
    } else if (kernel.is(KernelType::linear)) {
        // The linear solver uses kernel values only for differences of residuals, which do not
        // depend on the origin. It is worth moving if it is most of a typical sample's norm.
        std::vector<float> mean = rough_mean(samples);
        const float offset = std::inner_product(mean.begin(), mean.end(), mean.begin(), 0.0f);
        const MatrixView some{samples.data, std::min(samples.rows, kRowsAtOnce), samples.cols};
        if (2 * count_beyond(offset / 4, mean, some, team) < some.rows) method.origin = mean;
    }
    return method;
}

Method method_for_prediction(const Kernel& kernel, MatrixView vectors, double coefficient,
                             Team& team) {
    Method method = basic_method(kernel, vectors, coefficient);
    bool is_quick = method.norm_limit > 0;
    if (is_quick && kernel.is(KernelType::rbf)) {
        is_quick = centre_if_it_helps(method, vectors, 0, team) == 0;
    } else if (kernel.is(KernelType::chi2)) {
        for (size_t i = 0; is_quick && i < vectors.rows; ++i) {
            is_quick =
                std::accumulate(vectors.row(i), vectors.row(i + 1), 0.0) <= method.norm_limit;
        }
    }
    method.norm_limit = is_quick ? kUnlimited : -1;
    return method;
}

bool suits(const Method& method, const Kernel& kernel, MatrixView samples) {
    return !method.skips_zeros || !is_histogram_kernel(kernel) || are_counts(samples);
}

}  // namespace cvsvm
