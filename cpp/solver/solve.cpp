#include "solver/solve.h"

#include <algorithm>

#include "base/knob.h"
#include "solver/block_smo.h"
#include "solver/linear.h"
#include "solver/opencv_steps.h"
#include "solver/start.h"

namespace cvsvm {
namespace {

// The gap is aimed a little lower than asked, to leave room for the kernel's rounding.
constexpr double kSafety = 0.95;

// OpenCV's default run has this many steps, so a problem that needs many more for kSolvedGap is one
// where OpenCV does not converge, and there is nothing to match by polishing.
constexpr double kPolishSteps = 1000;

bool is_linear(const KernelMatrix& matrix) {
    return matrix.context().samples.kernel().is(KernelType::linear);
}

// Far more than a sensible problem needs, and a second or so for a small hopeless one.
double work_budget(const KernelMatrix& matrix, const StopRule& stop) {
    const Samples& samples = matrix.context().samples;
    const auto n = static_cast<double>(matrix.size());
    const double all_rows = n * n * samples.kernel().cycles(samples.features());
    return stop.patience * (3e9 + 1000 * n * n) + 30 * n * n + 10 * all_rows +
           stop.count * (n + 200);
}

Dual cold_start(KernelMatrix& matrix, const Problem& problem) {
    std::vector<Variable> variables = start_by_estimate(problem, matrix);
    std::vector<double> residual;
    if (is_linear(matrix)) {
        residual = linear_residual(matrix, problem, variables);
    } else {
        const Changes changes = changes_from_zero(variables);
        residual = problem.target;
        if (matrix.access() == KernelMatrix::Access::kept) matrix.keep(changes.positions);
        matrix.add_rows(changes.positions, changes.weights, residual.data());
    }
    return {std::move(variables), std::move(residual), problem.rule};
}

double largest_magnitude(const std::vector<double>& values) {
    double largest = 0;
    for (const double value : values) largest = std::max(largest, std::abs(value));
    return largest;
}

// Targets on a small scale need a gap on that scale to be solved in any useful sense.
double target_scale(const Problem& problem) {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (size_t i = 0; i < problem.target.size(); ++i) {
        const Variable& v = problem.variables[i];
        if (v.upper[kPlus] == 0 && v.upper[kMinus] == 0) continue;
        low = std::min(low, problem.target[i]);
        high = std::max(high, problem.target[i]);
    }
    return high > low ? std::min(1.0, high - low) : 1;
}

template <class Solver>
class Schedule {
  public:
    Schedule(const KernelMatrix& matrix, const Problem& problem, Dual& dual, Effort& effort,
             Solver& solver)
        : matrix_(matrix), problem_(problem), dual_(dual), effort_(effort), solver_(solver) {}

    Ending run(const StopRule& stop) {
        const double coarse = std::max(stop.epsilon, kSolvedGap * target_scale(problem_));
        if (!reach(coarse)) return effort_.is_spent() ? Ending::capped : Ending::stalled;
        if (stop.epsilon >= coarse) return Ending::converged;

        const Effort before = effort_;
        if (stop.mode == StopRule::Mode::polish) {
            effort_.step_limit = std::min(2 * kPolishSteps, effort_.steps + kPolishSteps);
            effort_.step_limit = KNOB(POLISH, 1) * kPolishSteps;
        } else {
            effort_.work_limit = std::min(effort_.work_limit, 10 * effort_.work + 1e8);
        }
        // Kernel values have 24 bits, so a gap below 2^-32 of the residuals is only noise.
        const double scale =
            std::max(largest_magnitude(problem_.target), largest_magnitude(dual_.residual()));
        const double noise = std::min(0x1p-32 * scale, coarse / 1000);
        const bool is_fine = !effort_.is_spent() && reach(std::max(stop.epsilon, noise));

        // The gap does not fall steadily, so a run that was cut short may have left it high.
        effort_.step_limit = HUGE_VAL;
        effort_.work_limit = effort_.work + before.work_limit;
        if (!is_fine && !reach(coarse)) return Ending::stalled;
        const bool met_epsilon = is_fine && noise <= stop.epsilon;
        return met_epsilon || stop.mode == StopRule::Mode::polish ? Ending::converged
                                                                  : Ending::stalled;
    }

  private:
    // Whether the gap could be brought within `tolerance`.
    bool reach(double tolerance) {
        const double resolution = 0x1p-50 * largest_magnitude(problem_.target);
        double goal = std::max(kSafety * tolerance, resolution);
        for (;;) {
            const double gap = solver_.run(goal);
            if (gap > goal) return false;
            if (!problem_.is_relative) return gap <= tolerance;

            // The margin is known only to within the gap, so the goal is approached in stages.
            const double margin = half_spread(dual_.levels());
            if (gap <= kSafety * tolerance * margin) return true;
            if (std::max(margin, gap) <= residual_noise(matrix_, dual_)) return false;
            goal = margin > gap ? 0.9 * kSafety * tolerance * margin : gap / 30;
        }
    }

    const KernelMatrix& matrix_;
    const Problem& problem_;
    Dual& dual_;
    Effort& effort_;
    Solver& solver_;
};

}  // namespace

double residual_noise(const KernelMatrix& matrix, const Dual& dual) {
    double squares = 0;
    for (size_t i = 0; i < dual.size(); ++i) {
        const double term = coefficient(dual[i]) * matrix.context().diagonal[matrix.sample(i)];
        squares += term * term;
    }
    return (is_linear(matrix) ? 0x1p-44 : 0x1p-26) * std::sqrt(squares);
}

Solution solve(KernelMatrix& matrix, const Problem& problem, const StopRule& stop,
               std::optional<Dual> start, double share) {
    Progress progress(matrix.context().team, share, std::max(stop.epsilon, kSolvedGap));
    if (stop.mode == StopRule::Mode::opencv_steps) return take_opencv_steps(matrix, problem, stop);

    Dual dual = start ? std::move(*start) : cold_start(matrix, problem);
    Effort effort;
    effort.work_limit = work_budget(matrix, stop);
    Ending ending;
    if (is_linear(matrix)) {
        LinearSolver solver(matrix, problem, dual, effort, progress);
        ending = Schedule(matrix, problem, dual, effort, solver).run(stop);
    } else {
        BlockSmo solver(matrix, dual, effort, progress);
        ending = Schedule(matrix, problem, dual, effort, solver).run(stop);
    }
    const Levels levels = dual.levels();
    return {std::move(dual), levels, ending, effort.steps};
}

}  // namespace cvsvm
