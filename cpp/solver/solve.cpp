#include "solver/solve.h"

#include <algorithm>

#include "base/magnitude.h"
#include "solver/audit.h"
#include "solver/linear.h"
#include "solver/opencv_steps.h"
#include "solver/smo.h"
#include "solver/start.h"

namespace cvsvm {
namespace {

// The gap is aimed a little lower than asked, to leave room for the kernel's rounding.
constexpr double kSafety = 0.95;

// Polishing ends when a solve has taken this many steps in all. OpenCV's default run has as many,
// and gains less from each, so beyond that it has not converged and there is nothing to match.
constexpr double kPolishSteps = 1000;

// Far more than a sensible problem needs, and a second or two for a small hopeless one: some ten
// thousand steps for each variable, and every row computed thirty times over.
double work_budget(const KernelMatrix& matrix, const StopRule& stop) {
    const Samples& samples = matrix.context().samples;
    const auto n = static_cast<double>(matrix.size());
    const double all_rows = n * n * samples.kernel().cycles(samples.features());
    return stop.patience * (3e8 + 3e6 * n + 1000 * n * n) + 30 * all_rows + stop.count * (n + 200);
}

Dual cold_start(KernelMatrix& matrix, const Problem& problem) {
    if (problem.totals[kPlus] == 0) return {problem.variables, problem.target, problem.rule};
    std::vector<Variable> variables = start_by_estimate(problem, matrix);
    if (matrix.access() == KernelMatrix::Access::kept && !matrix.context().is_linear())
        matrix.keep(changes_from_zero(variables).positions);
    std::vector<double> residual = residual_of(matrix, problem, variables);
    return {std::move(variables), std::move(residual), problem.rule};
}

// The scale of the decision function where that is less than 1, so that it takes a smaller gap to
// be solved in any useful sense. Regression has it from the bulk of its targets, and ONE_CLASS,
// which has none, from its residual.
double natural_scale(const Problem& problem, const Dual& dual) {
    std::vector<double> targets;
    for (size_t i = 0; i < dual.size(); ++i) {
        if (dual[i].upper[kPlus] > 0 && dual[i].upper[kMinus] > 0)
            targets.push_back(problem.target[i]);
    }
    double scale = problem.is_one_class() ? largest_magnitude(dual.residual()) : 1;
    if (!targets.empty()) {
        const auto ranked = [&](size_t rank) {
            std::nth_element(targets.data(), &targets[rank], targets.data() + targets.size());
            return targets[rank];
        };
        const size_t last = targets.size() - 1, tail = last / 20;
        scale = std::max(ranked(last - tail) - ranked(tail), (ranked(last) - ranked(0)) / 1000);
    }
    return scale > 0 ? std::min(1.0, scale) : 1;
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
        const double solved = kSolvedGap * natural_scale(problem_, dual_);
        const double coarse =
            stop.mode == StopRule::Mode::polish ? solved : std::max(stop.epsilon, solved);
        const bool is_solved = reach(coarse) && stays_feasible(coarse);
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

    // Coefficients that have been far larger than they end up have left their rounding errors in
    // the channels' sums. This takes those out, and returns whether the gap is then within
    // `tolerance`.
    bool stays_feasible(double tolerance) {
        for (int tries = 0; tries < 3; ++tries) {
            std::vector<Variable> variables = dual_.variables();
            if (!restore_sums(variables, problem_, 1e-9)) return true;
            std::vector<double> residual = residual_of(matrix_, problem_, variables);
            dual_ = Dual(std::move(variables), std::move(residual), problem_.rule);
            if (!reach(tolerance)) return false;
        }
        return true;
    }

    // Goes on from the gap `coarse` towards the rule's epsilon.
    Ending refine(const StopRule& stop, double coarse) {
        const bool is_polish = stop.mode == StopRule::Mode::polish;
        const double budget = effort_.work_limit;
        if (is_polish) {
            effort_.step_limit = kPolishSteps;
        } else {
            // A gap that has not fallen by then is not going to.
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
        effort_.work_limit = 3 * effort_.work + 1e7;  // A correction is small, or hopeless.
        std::optional<Dual> best;
        double corrections = 0;  // They hold only for the coefficients that they were made for.
        for (int tries = may_correct ? 4 : 1;;) {
            const double unit =
                problem_.is_relative ? std::min(1.0, std::abs(half_spread(dual_.levels()))) : 1;
            const double drift = 0x1p-48 * effort_.peak + corrections;
            auto residual = audit(matrix_, problem_, dual_, tolerance * unit, drift);
            if (!residual && (!best || dual_.gap() <= tolerance * unit)) return true;
            if (residual) {
                dual_.residual().swap(*residual);
                std::transform(residual->begin(), residual->end(), dual_.residual().begin(),
                               residual->begin(), std::minus<>());
                corrections += largest_magnitude(*residual);
            }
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
    if (matrix.context().is_linear()) {
        LinearSolver solver(matrix, problem, dual, effort, progress);
        ending = Schedule(matrix, problem, dual, effort, solver).run(stop);
    } else {
        const std::unique_ptr<Smo> solver = make_smo(matrix, dual, effort, progress);
        ending = Schedule(matrix, problem, dual, effort, *solver).run(stop);
    }
    const Levels levels = dual.levels();
    return {std::move(dual), levels, ending, effort.steps};
}

}  // namespace cvsvm
