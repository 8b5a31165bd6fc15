#include "kernel/method.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "simd/arrays.h"

namespace cvsvm {
namespace {

using Point = std::vector<float>;  // Empty for zero.

// No value is negative, or so large that a product of two overflows.
bool are_counts(MatrixView samples) {
    int others = 0;
    for (const float x : Span(samples.data, samples.rows * samples.cols)) {
        others |= (x < 0) | (x > 1e18f);
    }
    return others == 0;
}

// A few evenly spaced samples, which stand for all in choosing an origin.
class Survey {
  public:
    explicit Survey(MatrixView samples) : features_(samples.cols) {
        const size_t step = std::max<size_t>(samples.rows / 64, 4) | 1;
        for (size_t i = 0; i < samples.rows; i += step) rows_.push_back(samples.row(i));
    }

    Point mean() const {
        const std::vector<double> shares(rows_.size(), 1 / static_cast<double>(rows_.size()));
        std::vector<double> sum(features_);
        loops<ArrayLoops>().add_rows(rows_.data(), shares.data(), rows_.size(), sum.data(),
                                     features_);
        return {sum.begin(), sum.end()};
    }

    // The value that most samples share in each feature that has one, such as a scaled indicator,
    // and zero in the others. Empty unless that origin would turn many values into zeros.
    Point commonest() const {
        if (rows_.size() < 32) return {};
        Point value(features_), lead(features_), count(features_);
        for (const float* x : rows_) {  // Boyer and Moore's majority vote.
            for (size_t k = 0; k < features_; ++k) {
                value[k] = lead[k] == 0 ? x[k] : value[k];
                lead[k] += value[k] == x[k] ? 1.0f : -1.0f;
            }
        }
        for (const float* x : rows_) {
            for (size_t k = 0; k < features_; ++k) count[k] += value[k] == x[k] ? 1.0f : 0.0f;
        }
        const auto rows = static_cast<float>(rows_.size());
        float gained = 0;
        for (size_t k = 0; k < features_; ++k) {
            if (2 * count[k] <= rows) value[k] = 0;
            if (value[k] != 0) gained += count[k] / rows;
        }
        // Enough to outweigh the cost of visiting features by a list.
        return gained > 6 + 0.25f * static_cast<float>(features_) ? value : Point();
    }

    // Whether nearly all of them have a norm within `limit` from this origin.
    bool are_near(const Point& origin, float limit, const Kernel& kernel) const {
        Point scratch(origin.size());
        const auto is_far = [&](const float* x) {
            return !(kernel.norm(moved(x, origin, scratch.data()), features_) <= limit);
        };
        return 5 * static_cast<size_t>(std::count_if(rows_.begin(), rows_.end(), is_far)) <=
               rows_.size();
    }

  private:
    size_t features_;
    std::vector<const float*> rows_;
};

// The samples whose norm from the method's origin is within `limit`, and the others.
std::pair<std::vector<Index>, std::vector<Index>> near_and_far(const Kernel& kernel,
                                                               const Point& origin, float limit,
                                                               MatrixView samples) {
    std::vector<Index> near, far;
    Point scratch(origin.size());
    for (size_t i = 0; i < samples.rows; ++i) {
        const float norm = kernel.norm(moved(samples.row(i), origin, scratch.data()), samples.cols);
        (norm <= limit ? near : far).push_back(static_cast<Index>(i));
    }
    return {std::move(near), std::move(far)};
}

Method basic_method(const Kernel& kernel, MatrixView samples, double coefficient) {
    Method method;
    method.skips_zeros = !kernel.is_for_histograms() || are_counts(samples);

    // This keeps the error in a term of a decision function near 2e-5, or at that of rounding the
    // kernel value. With very few features, norms cost as much as they save.
    const double limit = std::clamp(200 / coefficient, 1.0, 32.0) / kernel.formula.gamma;
    if (limit < 1e-12 || limit > 1e30 || samples.cols <= 4) return method;
    method.norm_limit = static_cast<float>(limit);
    if (!kernel.is(KernelType::rbf)) return method;

    // An origin with many zeros is best, and the mean, which has none, is the last resort.
    const Survey survey(samples);
    const auto adopts = [&](Point origin) {
        if (!survey.are_near(origin, method.norm_limit, kernel)) return false;
        method.origin = std::move(origin);
        return true;
    };
    if (!adopts(survey.commonest()) && !adopts({})) adopts(survey.mean());
    return method;
}

}  // namespace

Method method_for_training(const Kernel& kernel, MatrixView samples, double coefficient) {
    Method method = basic_method(kernel, samples, coefficient);
    if (kernel.is(KernelType::linear)) {
        // The linear solver uses kernel values only for differences of residuals, which do not
        // depend on the origin. The mean is worth having if it is most of a typical sample's norm.
        const Survey survey(samples);
        Point mean = survey.mean();
        const bool is_offset =
            survey.are_near(mean, kernel.norm(mean.data(), mean.size()) / 4, kernel);
        method.origin = is_offset ? std::move(mean) : survey.commonest();
    } else if (!method.origin.empty()) {
        // Moving the origin rounds away detail by which samples very far from it differ. Up to 32
        // times the limit, that costs no more than the quick way does at the limit.
        if (!near_and_far(kernel, method.origin, 32 * method.norm_limit, samples).second.empty()) {
            method.origin.clear();
        }
    }
    return method;
}

std::vector<Cohort> cohorts_for_prediction(const Kernel& kernel, MatrixView vectors,
                                           double coefficient) {
    Method quick = basic_method(kernel, vectors, coefficient);
    if (!kernel.is(KernelType::rbf) && !kernel.is(KernelType::chi2)) {
        return {{quick, index_range(0, vectors.rows)}};
    }
    auto [near, far] = near_and_far(kernel, quick.origin, quick.norm_limit, vectors);
    quick.norm_limit = HUGE_VALF;

    // Each cohort prepares the new samples for itself, which a small one does not repay.
    if (!far.empty() && near.size() < 256) return {{Method(), index_range(0, vectors.rows)}};
    std::vector<Cohort> cohorts{{std::move(quick), std::move(near)}};
    if (!far.empty()) cohorts.push_back({Method(), std::move(far)});
    return cohorts;
}

bool suits(const Method& method, const Kernel& kernel, MatrixView samples) {
    return !method.skips_zeros || !kernel.is_for_histograms() || are_counts(samples);
}

}  // namespace cvsvm
