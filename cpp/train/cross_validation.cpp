#include "train/cross_validation.h"

#include <algorithm>
#include <atomic>

#include "base/errors.h"
#include "kernel/method.h"
#include "simd/arrays.h"
#include "solver/linear.h"
#include "train/fit.h"
#include "train/tabulation.h"

namespace cvsvm {
namespace {

// Scales the solution for a smaller C into a start for `problem`, whose bounds are `growth` times
// as large. The residual follows without a single kernel value.
Dual warm_start(const Dual& previous, const Problem& problem, double growth) {
    double factor = growth;
    if (problem.rule.channels == 1) {
        // No sum has to grow with C, so take the factor that lowers the objective most.
        double curvature = 0, slope = 0;
        for (size_t i = 0; i < previous.size(); ++i) {
            const double b = coefficient(previous[i]);
            curvature += b * (problem.target[i] - previous.residual()[i]);
            slope += b * problem.target[i] - problem.rule.tube * std::abs(b);
        }
        if (curvature > 0) factor = slope / curvature > std::sqrt(growth) ? growth : 1;
    }

    std::vector<Variable> variables = problem.variables;
    std::vector<double> residual(previous.size());
    for (size_t i = 0; i < previous.size(); ++i) {
        for (const size_t side : {kPlus, kMinus}) {
            const double part = previous[i].part[side], upper = variables[i].upper[side];
            const bool stays_full = factor == growth && part == previous[i].upper[side];
            variables[i].part[side] = stays_full ? upper : std::min(upper, factor * part);
        }
        residual[i] = problem.target[i] - factor * (problem.target[i] - previous.residual()[i]);
    }
    return {std::move(variables), std::move(residual), problem.rule};
}

// One fold's rows, and the way to a function's values on them.
class Fold {
  public:
    Fold(const Workspace& workspace, const std::vector<Index>& rows,
         const std::vector<Index>& sample_of_row, bool keeps_rows)
        : context_(workspace.context()), keeps_rows_(keeps_rows) {
        for (const Index row : rows) samples_.push_back(sample_of_row[row]);
        if (workspace.task_count() == 1 || context_.is_linear() || rows.empty()) return;
        columns_.assign(context_.samples, samples_, context_.team);
        rows_.emplace(context_, columns_, 0,
                      keeps_rows ? static_cast<Index>(sample_of_row.size()) : 0, kClassShare);
    }

    std::vector<double> values(const Fit& fitted, const Problem& problem,
                               const KernelMatrix& matrix) {
        const Dual& dual = fitted.solution.dual;
        std::vector<double> values(round_up(samples_.size(), kPadding));
        if (context_.is_linear()) {
            const std::vector<double> w = linear_weights(matrix, dual.variables());
            for (size_t t = 0; t < samples_.size(); ++t) {
                const float* x = context_.samples.original(samples_[t]);
                values[t] = loops<ArrayLoops>().dot_mixed(x, w.data(), w.size());
            }
        } else if (rows_) {
            Changes terms = changes_from_zero(dual.variables());
            for (Index& position : terms.positions) position = matrix.sample(position);
            for (double& weight : terms.weights) weight = -weight;
            if (keeps_rows_ && matrix.access() != KernelMatrix::Access::streamed) {
                KernelRows::keep(terms.positions, {&*rows_});
            }
            rows_->add(terms.positions, terms.weights, values.data());
        } else {
            // The one task has every sample in its matrix, so the residual has the answer.
            const size_t first_size = matrix.group(0).members.size();
            for (size_t t = 0; t < samples_.size(); ++t) {
                size_t i = samples_[t];
                if (i >= first_size) i += matrix.group_start(1) - first_size;
                values[t] = problem.target[i] - dual.residual()[i];
            }
        }
        for (double& value : values) value = fitted.scaling.scale * value - fitted.scaling.rho;
        return values;
    }

  private:
    const KernelContext context_;
    const bool keeps_rows_;
    std::vector<Index> samples_;
    Columns columns_;
    std::optional<KernelRows> rows_;
};

class CrossValidation {
  public:
    CrossValidation(Workspace& workspace, const std::vector<Formulation>& candidates,
                    const std::vector<std::vector<Index>>& folds, const StopRule& stop,
                    bool wants_values)
        : workspace_(workspace),
          data_(workspace.data()),
          candidates_(candidates),
          fold_rows_(folds),
          stop_(stop),
          folds_(folds.size()),
          failed_(candidates.size()) {
        std::vector<Index> sample_of_row(data_.samples.rows);
        for (Index s = 0; s < static_cast<Index>(sample_of_row.size()); ++s) {
            sample_of_row[workspace.row_of(s)] = s;
        }
        const bool keeps_rows = folds.size() <= 64;  // Each fold would index every sample.
        for (size_t f = 0; f < folds.size(); ++f) {
            workspace.context().team.checkpoint();
            folds_[f].emplace(workspace, folds[f], sample_of_row, keeps_rows);
            first_entries_.push_back(entries_);
            entries_ += folds[f].size();
        }
        const size_t cells = candidates.size() * entries_;
        if (data_.class_count == 0) values_.resize(cells);
        if (data_.class_count > 0 && wants_values) values_.resize(cells * data_.class_count);
        votes_ = std::vector<std::atomic<Index>>(cells * data_.class_count);
        solves_ = static_cast<double>(workspace.task_count() * folds.size() * candidates.size());
        stop_.patience /= std::sqrt(solves_);
    }

    HeldOut run() {
        workspace_.for_each_task([&](size_t task) {
            KernelMatrix matrix = workspace_.matrix(task);
            if (matrix.access() == KernelMatrix::Access::singly)
                matrix.keep(index_range(0, matrix.size()));
            const auto cycles =
                static_cast<double>(folds_.size() * candidates_.size() * matrix.size());
            matrix.context().team.for_each(folds_.size(), 500 * cycles, [&](size_t fold) {
                run_candidates(task, matrix, fold);
            });
        });

        HeldOut held_out{std::move(values_), {}, {failed_.begin(), failed_.end()}};
        for (size_t cell = 0; cell < votes_.size(); cell += data_.class_count) {
            const auto* votes = &votes_[cell];
            const auto* most = std::max_element(votes, votes + data_.class_count);
            held_out.winners.push_back(static_cast<Index>(most - votes));
        }
        return held_out;
    }

  private:
    void run_candidates(size_t task, KernelMatrix& matrix, size_t fold) {
        std::vector<char> held_out(data_.samples.rows);
        for (const Index row : fold_rows_[fold]) held_out[row] = true;

        std::optional<Dual> previous;
        for (size_t c = 0; c < candidates_.size(); ++c) {
            const Formulation& candidate = candidates_[c];
            const Problem problem = pose(candidate, workspace_, task, matrix, held_out);
            std::optional<Dual> start;
            if (previous) {
                const Formulation& last = candidates_[c - 1];
                if (candidate.C > last.C && candidate.nu == last.nu && candidate.p == last.p) {
                    start = warm_start(*previous, problem, candidate.C / last.C);
                }
                previous.reset();
            }
            try {
                Fit fitted = fit(matrix, problem, stop_, std::move(start), 1 / solves_);
                record(c, task, fold, folds_[fold]->values(fitted, problem, matrix));
                previous = std::move(fitted.solution.dual);
            } catch (const InputError&) {
                failed_[c] = true;
            }
        }
    }

    void record(size_t candidate, size_t task, size_t fold, const std::vector<double>& values) {
        const size_t classes = data_.class_count;
        const ClassPair pair = workspace_.classes_of(task);
        for (size_t t = 0; t < fold_rows_[fold].size(); ++t) {
            if (!std::isfinite(values[t])) failed_[candidate] = true;
            const size_t cell = candidate * entries_ + first_entries_[fold] + t;
            if (classes == 0) {
                values_[cell] = values[t];
                continue;
            }
            ++votes_[cell * classes + pair[!(values[t] > 0)]];
            const size_t own = data_.classes[fold_rows_[fold][t]];
            if (!values_.empty() && (own == pair[0] || own == pair[1])) {
                values_[cell * classes + pair[own == pair[0]]] = values[t];
            }
        }
    }

    Workspace& workspace_;
    const TrainingData& data_;
    const std::vector<Formulation>& candidates_;
    const std::vector<std::vector<Index>>& fold_rows_;
    StopRule stop_;
    std::vector<std::optional<Fold>> folds_;
    std::vector<size_t> first_entries_;
    size_t entries_ = 0;
    double solves_;
    std::vector<double> values_;
    std::vector<std::atomic<Index>> votes_;
    std::vector<std::atomic<bool>> failed_;
};

}  // namespace

HeldOut cross_validate(const TrainingData& data, const Kernel& kernel,
                       const std::vector<Formulation>& candidates,
                       const std::vector<std::vector<Index>>& folds, const StopRule& stop,
                       bool wants_values, Team& team) {
    // Only the side of a value matters here, or a sum of squares, so the smallest bound will do.
    double bound = HUGE_VAL;
    for (const Formulation& c : candidates) bound = std::min(bound, c.coefficient_bound(data));
    const Workspace::Plan plan{allows_table(data, kernel), /*reuses_tasks=*/true};
    std::optional<Workspace> workspace;
    try {
        workspace.emplace(data, kernel, method_for_training(kernel, data.samples, bound), plan,
                          team);
    } catch (const InputError&) {
        return {{}, {}, std::vector<char>(candidates.size(), true)};
    }
    return CrossValidation(*workspace, candidates, folds, stop, wants_values).run();
}

}  // namespace cvsvm
