#include "train/tabulation.h"

#include <algorithm>
#include <cmath>

#include "train/cross_validation.h"

namespace cvsvm {
namespace {

constexpr size_t kTrialRows = 128;  // Half to train on, and half to test.

// Evenly spaced rows. Those to train on are weighted to stand for all.
class Excerpt {
  public:
    explicit Excerpt(const TrainingData& data) : data_(data) {
        const size_t rows = data.samples.rows;
        for (size_t m = 0; m < kTrialRows; ++m) {
            // The shift keeps classes that take turns from hiding each other.
            const size_t row = m * rows / kTrialRows + m / 2 % (rows / kTrialRows);
            values_.insert(values_.end(), data.samples.row(row), data.samples.row(row + 1));
            if (!data.classes.empty()) classes_.push_back(data.classes[row]);
            if (!data.targets.empty()) targets_.push_back(data.targets[row]);
            const double weight = data.weights.empty() ? 1 : data.weights[row];
            weights_.push_back(weight * static_cast<double>(2 * rows) / kTrialRows);
        }
    }

    bool has_every_class() const {
        for (Index c = 0; c < static_cast<Index>(data_.class_count); ++c) {
            if (std::find(classes_.begin(), classes_.end(), c) == classes_.end()) return false;
        }
        return true;
    }

    TrainingData view() const {
        const MatrixView samples{values_.data(), kTrialRows, data_.samples.cols};
        return {samples, classes_, data_.class_count, targets_, weights_};
    }

  private:
    const TrainingData& data_;
    std::vector<float> values_, targets_;
    std::vector<Index> classes_;
    std::vector<double> weights_;
};

// A guess at the share of the samples that will be support vectors: the share that a rough model
// from a few others leaves well inside its margin, or well outside its tube.
double support_share(const TrainingData& data, const Kernel& kernel,
                     const Formulation& formulation) {
    if (formulation.type != SvmType::c_svc && formulation.type != SvmType::eps_svr) {
        return 1.3 * formulation.nu;  // Nu is only a lower bound.
    }
    const Excerpt excerpt(data);
    if (!excerpt.has_every_class()) return 0;
    const TrainingData few = excerpt.view();
    std::vector<Index> tested;
    for (size_t m = 1; m < kTrialRows; m += 2) tested.push_back(static_cast<Index>(m));
    const StopRule rough{StopRule::Mode::solve, 0.1, 0, 1e-3};
    Team team(nullptr, Team::Threads::one);
    const HeldOut trial = cross_validate(few, kernel, {formulation}, {tested}, rough, true, team);
    if (trial.failed[0]) return 0;

    const auto is_needed = [&](size_t t) {
        if (few.class_count == 0)
            return std::abs(trial.values[t] - few.targets[tested[t]]) > 2 * formulation.p;
        const size_t own = few.classes[tested[t]];
        for (size_t other = 0; other < few.class_count; ++other) {
            const double margin =
                (own < other ? 1 : -1) * trial.values[t * few.class_count + other];
            if (other != own && margin < 0.5) return true;
        }
        return false;
    };
    double needed = 0;
    for (size_t t = 0; t < tested.size(); ++t) needed += is_needed(t);
    return needed / static_cast<double>(tested.size());
}

}  // namespace

// Beyond this size, the memory costs more than computing the values as they are needed.
bool allows_table(const TrainingData& data, const Kernel& kernel) {
    const size_t most_rows = std::min<size_t>(2000 + 10 * data.samples.cols, 4096);
    return !kernel.custom && data.samples.rows <= most_rows;
}

bool repays_table(const TrainingData& data, const Kernel& kernel, const Formulation& formulation) {
    constexpr size_t kShortRow = 128, kFewFeatures = 32, kManyFeatures = 256, kFewClasses = 4;
    constexpr size_t kManyLinearRows = 2000;
    const size_t rows = data.samples.rows, features = data.samples.cols;
    if (!allows_table(data, kernel)) return false;

    // Short rows cost far more singly than their values do. A pair of small classes also needs most
    // of them, and pads them to several times their length.
    const size_t small_class = features < kManyFeatures ? kShortRow / 4 : kShortRow;
    if (rows <= kShortRow || (data.class_count > 2 && rows <= data.class_count * small_class))
        return true;
    if (data.class_count > kFewClasses) return false;

    // With few features, a value is almost as cheap as looking it up.
    if (features < kFewFeatures) return false;

    // With many rows, LINEAR needs values only among its free variables, and those hardly outnumber
    // the features.
    const bool is_tall_linear = kernel.is(KernelType::linear) && features <= rows &&
                                rows > std::min(8 * features, kManyLinearRows);
    if (is_tall_linear && 2 * features < rows) return false;

    // A larger table must be of more use, as it falls out of the processor's caches.
    const double break_even_share = is_tall_linear ? 0.7 : 0.06 + static_cast<double>(rows) / 9000;

    // The trial has a table of its own, which must be small beside the one in question.
    return rows <= 3 * kTrialRows || support_share(data, kernel, formulation) >= break_even_share;
}

}  // namespace cvsvm
