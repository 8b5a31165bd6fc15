#include "model/model.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/magnitude.h"
#include "simd/arrays.h"

namespace cvsvm {
namespace {

struct Scratch : Evaluator::Scratch {
    Buffer<double> sums;
};

// One sample takes less time than allocating for it would, so a thread keeps its scratch memory.
// It is taken out while in use, because a custom kernel may itself predict.
class ScratchLoan {
  public:
    ScratchLoan()
        : home_(kept()), scratch_(home_ ? std::move(home_) : std::make_unique<Scratch>()) {}
    ~ScratchLoan() { home_ = std::move(scratch_); }

    Scratch& get() const { return *scratch_; }

  private:
    static std::unique_ptr<Scratch>& kept() {
        thread_local std::unique_ptr<Scratch> scratch;
        return scratch;
    }

    std::unique_ptr<Scratch>& home_;
    std::unique_ptr<Scratch> scratch_;
};

// The most votes win, and a tie goes to the lowest class. `votes` is scratch for each class.
template <class Count>
void vote(const std::vector<float>& labels, const double* sums, size_t stride, Count count,
          double* votes, float* out) {
    const size_t classes = labels.size();
    std::fill_n(votes, classes * count, 0.0);
    for (size_t i = 0; i < classes; ++i) {
        for (size_t j = i + 1; j < classes; ++j, sums += stride) {
            for (size_t t = 0; t < count; ++t) {
                const double for_first = sums[t] > 0 ? 1 : 0;
                votes[i * count + t] += for_first;
                votes[j * count + t] += 1 - for_first;
            }
        }
    }
    for (size_t t = 0; t < count; ++t) {
        size_t winner = 0;
        for (size_t c = 1; c < classes; ++c) {
            winner = votes[c * count + t] > votes[winner * count + t] ? c : winner;
        }
        out[t] = labels[winner];
    }
}

}  // namespace

Model::Model(Kernel kernel, MatrixView vectors, Functions functions, std::vector<float> labels)
    : kernel_(std::move(kernel)),
      vectors_(vectors),
      functions_(std::move(functions)),
      labels_(std::move(labels)) {}

double Model::cycles() const {
    return static_cast<double>(vectors_.rows + 4) * kernel_.cycles(features()) +
           static_cast<double>(functions_.alpha.size()) / 2;
}

const std::list<Evaluator>& Model::evaluators() const {
    std::call_once(has_evaluators_, [&] {
        const double largest = largest_magnitude(functions_.alpha);
        std::list<Evaluator> made;
        for (Cohort& cohort : cohorts_for_prediction(kernel_, vectors_, largest)) {
            made.emplace_back(kernel_, vectors_, functions_, labels_.size(), std::move(cohort));
        }
        evaluators_.swap(made);
    });
    return evaluators_;
}

// Wide batches read the support vectors less often, and narrow ones share out better.
size_t Model::batch_size(size_t samples) const {
    constexpr size_t kMostSums = size_t{1} << 20;
    const bool is_mostly_overhead = cycles() < 200;
    const size_t wanted = kernel_.is(KernelType::custom) ? 1024
                          : is_mostly_overhead
                              ? 256
                              : std::clamp<size_t>(samples / 16 / 64 * 64, 64, 512);
    return std::clamp<size_t>(kMostSums / function_count() / kPadding * kPadding, 1, wanted);
}

// Calls use(first sample, count, sums, stride) for each batch, with sums as in Evaluator::add.
// After them comes a spare row for each class.
template <class Use>
void Model::evaluate(MatrixView samples, Team& team, const Use& use) const {
    const auto run = [&, &evaluators = evaluators()](size_t first, size_t last, Scratch& scratch) {
        const MatrixView batch{samples.row(first), last - first, samples.cols};
        const size_t stride = batch.rows == 1 ? 1 : round_up(batch.rows, kPadding);
        scratch.sums.ensure((function_count() + labels_.size()) * stride);
        double* sums = scratch.sums.data();
        for (size_t q = 0; q < function_count(); ++q)
            std::fill_n(sums + q * stride, stride, -functions_.rho[q]);
        for (const Evaluator& evaluator : evaluators)
            evaluator.add(batch, sums, stride, scratch, team);
        if (!std::isfinite(loops<ArrayLoops>().dot(sums, sums, function_count() * stride))) {
            require_finite(batch);
            report_non_finite(kernel_);
        }
        use(first, batch.rows, sums, stride);
    };
    if (samples.rows == 1) return run(0, 1, ScratchLoan().get());

    // A task is a few batches that share scratch memory, and is short enough to share out evenly.
    const size_t batch = batch_size(samples.rows);
    const double batch_cycles = cycles() * static_cast<double>(batch);
    const size_t task = batch * static_cast<size_t>(std::clamp(4e5 / batch_cycles, 1.0, 16.0));
    const double total = cycles() * static_cast<double>(samples.rows);
    team.for_ranges(samples.rows, task, total, [&](size_t first, size_t last) {
        Scratch scratch;
        for (; first < last; first += batch) run(first, std::min(first + batch, last), scratch);
    });
}

void Model::predict(MatrixView samples, bool raw, float* out, Team& team) const {
    evaluate(samples, team, [&](size_t first, size_t count, double* sums, size_t stride) {
        if (labels_.size() > 2) {
            constexpr std::integral_constant<size_t, 1>
                kOne;  // It lets the compiler drop the loops.
            double* votes = sums + function_count() * stride;
            return count == 1 ? vote(labels_, sums, stride, kOne, votes, out + first)
                              : vote(labels_, sums, stride, count, votes, out + first);
        }
        if (labels_.size() == 2 && !raw) {
            for (size_t t = 0; t < count; ++t) out[first + t] = labels_[!(sums[t] > 0)];
            return;
        }
        std::transform(sums, sums + count, out + first,
                       [](double f) { return static_cast<float>(f); });
        if (loops<ArrayLoops>().first_non_finite(out + first, count) < count) {
            report_non_finite(kernel_);
        }
    });
}

void Model::decide(MatrixView samples, double* out, Team& team) const {
    const size_t functions = function_count();
    evaluate(samples, team, [&](size_t first, size_t count, const double* sums, size_t stride) {
        for (size_t t = 0; t < count; ++t) {
            for (size_t q = 0; q < functions; ++q)
                out[(first + t) * functions + q] = sums[q * stride + t];
        }
    });
}

}  // namespace cvsvm
