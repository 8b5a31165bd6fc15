#include "solver/solve.h"

#include <algorithm>

#include "solver/audit.h"
#include "solver/block_smo.h"
#include "solver/linear.h"
#include "solver/opencv_steps.h"
#include "solver/start.h"

namespace cvsvm {
namespace {

// The gap is aimed a little lower than asked, to leave room for the kernel's rounding.
constexpr double kSafety = 0.95;

// Polishing ends when a solve has taken this many steps in all. OpenCV's default run has as many,
// and gains less from each, so beyond that it has not converged and there is nothing to match.
constexpr double kPolishSteps = 1000;

bool is_linear(const KernelMatrix& matrix) {
    return matrix.context().samples.kernel().is(KernelType::linear);
}

// Far more than a sensible problem needs, and a second or two for a small hopeless one.
double work_budget(const KernelMatrix& matrix, const StopRule& stop) {
    const Samples& samples = matrix.context().samples;
    const auto n = static_cast<double>(matrix.size());
    const double all_rows = n * n * samples.kernel().cycles(samples.features());
    return stop.patience * (3e8 + 3e6 * n + 1000 * n * n) + 30 * all_rows + stop.count * (n + 200);
}

Dual cold_start(KernelMatrix& matrix, const Problem& problem) {
    std::vector<Variable> variables = start_by_estimate(problem, matrix);
    if (matrix.access() == KernelMatrix::Access::kept && !is_linear(matrix))
        matrix.keep(changes_from_zero(variables).positions);
    std::vector<double> residual = residual_of(matrix, problem, variables);
    return {std::move(variables), std::move(residual), problem.rule};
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

// Takes a solver through the stop rule's stages: solve, refine, check.
template <class Solver>
class Schedule {
  public:
    Schedule(const KernelMatrix& matrix, const Problem& problem, Dual& dual, Effort& effort,
             Solver& solver)
        : matrix_(matrix),
          problem_(problem),
          dual_(dual),
          effort_(effort),
          solver_(solver),
          largest_target_(largest_magnitude(problem.target)) {}

    Ending run(const StopRule& stop) {
        const double coarse = std::max(stop.epsilon, kSolvedGap * target_scale(problem_));
        const bool is_solved = reach(coarse);
        Ending ending = is_solved            ? Ending::converged
                        : effort_.is_spent() ? Ending::capped
                                             : Ending::stalled;
        if (is_solved && stop.epsilon < coarse) ending = refine(stop, coarse);
        const bool is_true = confirm(std::max(stop.epsilon, kSolvedGap), is_solved);
        return is_true || !is_solved ? ending : Ending::stalled;
    }

  private:
    // Whether the gap could be brought within `tolerance`.
    bool reach(double tolerance) {
        double goal = std::max(kSafety * tolerance, 0x1p-50 * largest_target_);
        for (;;) {
            const double gap = solver_.run(goal);
            if (gap > goal) return false;
            if (!problem_.is_relative) return gap <= tolerance;

            // The margin is known only to within the gap, so the goal is approached in stages.
            const double margin = std::abs(half_spread(dual_.levels()));
            if (gap <= kSafety * tolerance * margin) return true;
            if (std::max(margin, gap) <= residual_noise(matrix_, dual_)) return false;
            goal = margin > gap ? 0.9 * kSafety * tolerance * margin : gap / 30;
        }
    }

    // Goes on from the gap `coarse` towards the rule's epsilon.
    Ending refine(const StopRule& stop, double coarse) {
        const bool is_polish = stop.mode == StopRule::Mode::polish;
        const double budget = effort_.work_limit;
        if (is_polish) {
            effort_.step_limit = kPolishSteps;
        } else {
            effort_.work_limit = std::min(budget, 30 * effort_.work + 1e8);
        }
        // Kernel values have 24 bits, so a gap below 2^-32 of the residuals is only noise.
        const double scale = std::max(largest_target_, largest_magnitude(dual_.residual()));
        const double noise = std::min(0x1p-32 * scale, coarse / 1000);
        const bool is_fine = !effort_.is_spent() && reach(std::max(stop.epsilon, noise));

        // The gap does not fall steadily, so a run that was cut short may have left it high.
        effort_.step_limit = HUGE_VAL;
        effort_.work_limit = effort_.work + budget;
        if (!is_fine && !reach(coarse)) return Ending::stalled;
        return is_polish || (is_fine && noise <= stop.epsilon) ? Ending::converged
                                                               : Ending::stalled;
    }

    // Whether the gap is true. If not, the dual is left with the true residual, after trying to
    // correct the solution from it if `may_correct`.
    bool confirm(double tolerance, bool may_correct) {
        effort_.work_limit = 3 * effort_.work + 1e7;
        std::optional<Dual> best;
        for (int tries = may_correct ? 4 : 1;;) {
            const double unit =
                problem_.is_relative ? std::min(1.0, std::abs(half_spread(dual_.levels()))) : 1;
            auto residual = audit(matrix_, problem_, dual_, tolerance * unit, effort_.peak);
            if (!residual && (!best || dual_.gap() <= tolerance * unit)) return true;
            if (residual) dual_.residual() = std::move(*residual);
            if (dual_.gap() <= kSafety * tolerance * unit)
                return true;  // Only the levels were off.
            if (!best || dual_.gap() < best->gap()) best = dual_;
            if (--tries == 0) break;
            reach(tolerance / 2);
        }
        dual_ = std::move(*best);
        return false;
    }

    const KernelMatrix& matrix_;
    const Problem& problem_;
    Dual& dual_;
    Effort& effort_;
    Solver& solver_;
    const double largest_target_;
};

}  // namespace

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
