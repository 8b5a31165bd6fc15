#include "train/tabulation.h"

#include <algorithm>
#include <cmath>

#include "base/errors.h"
#include "train/train.h"

namespace cvsvm {
namespace {

constexpr size_t kTrialSize = 64;
constexpr size_t kFewClasses = 4, kFewFeatures = 32;

// Evenly spaced rows, each weighted to stand for those around it.
class Sample {
  public:
    explicit Sample(const TrainingData& data) : data_(data) {
        const auto [_, rows, features] = data.samples;
        for (size_t m = 0; m < kTrialSize; ++m) {
            // The shift keeps classes that take turns from hiding each other.
            const size_t row = m * rows / kTrialSize + m % (rows / kTrialSize);
            values_.insert(values_.end(), data.samples.row(row), data.samples.row(row + 1));
            if (!data.classes.empty()) classes_.push_back(data.classes[row]);
            if (!data.targets.empty()) targets_.push_back(data.targets[row]);
            const double weight = data.weights.empty() ? 1 : data.weights[row];
            weights_.push_back(weight * static_cast<double>(rows) / kTrialSize);
        }
    }

    bool has_every_class() const {
        for (Index c = 0; c < static_cast<Index>(data_.class_count); ++c) {
            if (std::find(classes_.begin(), classes_.end(), c) == classes_.end()) return false;
        }
        return true;
    }

    TrainingData view() const {
        const MatrixView samples{values_.data(), kTrialSize, data_.samples.cols};
        return {samples, classes_, data_.class_count, targets_, weights_};
    }

  private:
    const TrainingData& data_;
    std::vector<float> values_, targets_;
    std::vector<Index> classes_;
    std::vector<double> weights_;
};

// A guess at the share of the samples that will be support vectors, from a rough trial on a few.
double support_share(const TrainingData& data, const Kernel& kernel,
                     const Formulation& formulation) {
    if (formulation.type != SvmType::c_svc && formulation.type != SvmType::eps_svr) {
        return formulation.nu;
    }
    const Sample sample(data);
    if (!sample.has_every_class()) return 0;
    const StopRule rough{StopRule::Mode::solve, 0.1, 0, 1e-3};
    Team team(nullptr, Team::Threads::one);
    try {
        const Trained trial = train(sample.view(), kernel, formulation, rough, team);
        const double share = static_cast<double>(trial.support_rows.size()) / kTrialSize;

        // Where nearly all are needed, that stays so; otherwise the share falls as samples come.
        const double doublings = std::log2(static_cast<double>(data.samples.rows) / kTrialSize);
        return std::pow(share, 1 + doublings / 3);
    } catch (const InputError&) {
        return 0;  // The real training will report it, if it is not an accident of the sample.
    }
}

}  // namespace

// Beyond this size, the memory costs more than computing the values as they are needed.
bool allows_table(const TrainingData& data, const Kernel& kernel) {
    return !kernel.custom &&
           data.samples.rows <= std::min<size_t>(2000 + 10 * data.samples.cols, 4096);
}

bool repays_table(const TrainingData& data, const Kernel& kernel, const Formulation& formulation) {
    const auto [_, rows, features] = data.samples;
    if (!allows_table(data, kernel)) return false;

    // Short rows cost far more singly than their values do. A pair of small classes also needs most
    // of them, and pads them to several times their length.
    if (rows <= 2 * kTrialSize) return true;
    if (data.class_count > 2 && rows <= data.class_count * (features < 256 ? 32 : 128)) return true;
    if (data.class_count > kFewClasses) return false;

    // With few features, a value is almost as cheap as looking it up, and LINEAR hardly needs any.
    if (features <
        (kernel.is(KernelType::linear) ? std::max(rows / 8, kFewFeatures) : kFewFeatures))
        return false;
    return rows <= 5 * kTrialSize || support_share(data, kernel, formulation) > 0.25;
}

}  // namespace cvsvm
