#include "solver/linear.h"

#include <algorithm>

#include "simd/arrays.h"
#include "solver/interior_point.h"

namespace cvsvm {
namespace {

// The share of the interior-point method's cost that SMO may use first. With few features that
// method is so cheap that SMO beats it only on the easiest large problems.
double patience_with_smo(const KernelMatrix& matrix) {
    const auto features = static_cast<double>(matrix.context().samples.features());
    const bool is_large = matrix.access() == KernelMatrix::Access::streamed;
    return std::clamp(features / 300, is_large ? 0.08 : 0.25, 0.6);
}

// A generous estimate of the error in a residual that comes from a table of the samples as given,
// or else infinity. Wide samples are far dearer to check than to solve, and often need no check.
double table_error(const KernelMatrix& matrix, const Dual& dual) {
    const KernelContext& context = matrix.context();
    if (!context.samples.table() || !context.samples.method().origin.empty()) return HUGE_VAL;
    double squares = 0, largest_norm = 0;
    for (size_t i = 0; i < dual.size(); ++i) {
        const double b = coefficient(dual[i]), norm = context.diagonal[matrix.sample(i)];
        squares += b * b * norm;
        largest_norm = std::max(largest_norm, norm);
    }
    return largest_norm > 1e-25 ? 0x1p-20 * std::sqrt(squares * largest_norm) : HUGE_VAL;
}

}  // namespace

std::vector<double> linear_weights(const KernelMatrix& matrix,
                                   const std::vector<Variable>& variables) {
    const Samples& samples = matrix.context().samples;
    Changes terms = changes_from_zero(variables);
    std::vector<const float*> rows;
    rows.reserve(terms.positions.size());
    for (const Index i : terms.positions) rows.push_back(samples.original(matrix.sample(i)));
    for (double& weight : terms.weights) weight = -weight;
    std::vector<double> w(samples.features());
    loops<ArrayLoops>().add_rows(rows.data(), terms.weights.data(), rows.size(), w.data(),
                                 w.size());
    return w;
}

std::vector<double> linear_residual(const KernelMatrix& matrix, const Problem& problem,
                                    const std::vector<Variable>& variables) {
    std::vector<double> residual = problem.target;
    const auto is_zero = [](const Variable& v) { return coefficient(v) == 0; };
    if (std::all_of(variables.begin(), variables.end(), is_zero)) return residual;
    const std::vector<double> w = linear_weights(matrix, variables);

    const Samples& samples = matrix.context().samples;
    const auto dot = loops<ArrayLoops>().dot_mixed;
    const auto cycles = static_cast<double>(residual.size() * (w.size() / 2 + 10));
    matrix.context().team.for_ranges(residual.size(), 256, cycles, [&](size_t first, size_t last) {
        for (size_t i = first; i < last; ++i) {
            if (variables[i].upper[kPlus] == 0 && variables[i].upper[kMinus] == 0) continue;
            residual[i] -= dot(samples.original(matrix.sample(i)), w.data(), w.size());
        }
    });
    return residual;
}

LinearSolver::LinearSolver(KernelMatrix& matrix, const Problem& problem, Dual& dual, Effort& effort,
                           Progress& progress)
    : matrix_(matrix),
      problem_(problem),
      dual_(dual),
      effort_(effort),
      smo_(make_smo(matrix, dual, effort, progress)),
      handover_work_(patience_with_smo(matrix) * interior_point_cycles(matrix, problem)) {}

double LinearSolver::run(double tolerance) {
    if (std::isinf(handover_work_)) return refine(tolerance);

    const double limit = effort_.work_limit;
    effort_.work_limit = std::min(limit, handover_work_);
    const double gap = refine(tolerance);
    effort_.work_limit = limit;
    if (gap <= tolerance || effort_.steps >= effort_.step_limit) return gap;

    handover_work_ = HUGE_VAL;
    follow_path(tolerance);
    return refine(tolerance);
}

// Alternates SMO and exact residuals while that helps, and ends at the best point it has seen.
double LinearSolver::refine(double tolerance) {
    constexpr int kTries = 4;
    double best_gap = dual_.gap();
    if (best_gap <= tolerance || effort_.is_spent()) return best_gap;

    // The first run always counts as the best: the gap of a poor start can be small.
    std::optional<Dual> best;
    if (effort_.steps > 0) best = dual_;
    for (int failures = 0; failures < kTries && !effort_.is_spent();) {
        const bool is_there = smo_->run(0.9 * tolerance) <= 0.9 * tolerance;
        if (is_there && table_error(matrix_, dual_) <= 0.01 * tolerance) return dual_.gap();
        dual_.residual() = linear_residual(matrix_, problem_, dual_.variables());
        const double gap = dual_.gap();
        if (gap <= tolerance) return gap;
        failures += best && gap > 0.7 * best_gap;
        if (!best || gap < best_gap) best = dual_, best_gap = gap;
    }
    dual_ = *best;
    return best_gap;
}

void LinearSolver::follow_path(double tolerance) {
    const Dual start = dual_;
    double best_gap = HUGE_VAL;
    const auto accept = [&](std::vector<Variable> variables) {
        std::vector<double> residual = linear_residual(matrix_, problem_, variables);
        Dual candidate(std::move(variables), std::move(residual), problem_.rule);
        const double gap = candidate.gap();
        if (gap < best_gap) dual_ = std::move(candidate), best_gap = gap;
        return gap <= tolerance;
    };
    effort_.steps += static_cast<double>(follow_central_path(matrix_, problem_, start, accept));
}

}  // namespace cvsvm
