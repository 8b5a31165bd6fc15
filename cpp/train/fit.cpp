#include "train/fit.h"

#include <algorithm>

#include "base/errors.h"
#include "solver/solve.h"

namespace cvsvm {

namespace {

// When NU_SVR's tube has shut, what is left of its totals sits in parts that cancel. If those dwarf
// the coefficients, the coefficients have lost their digits.
bool is_drowned_in_slack(const Dual& dual) {
    double slack = 0, largest = 0;
    for (const Variable& v : dual.variables()) {
        slack = std::max(slack, std::min(v.part[kPlus], v.part[kMinus]));
        largest = std::max(largest, std::abs(coefficient(v)));
    }
    return slack > 1e5 * largest;
}

// With a shut tube the totals do not bind, and the problem is EPS_SVR's with p = 0.
std::optional<Solution> solve_without_totals(KernelMatrix& matrix, const Problem& problem,
                                             const StopRule& stop) {
    Solution solution = solve(matrix, {problem.target, problem.variables}, stop, std::nullopt, 0);
    double total = 0;
    for (const Variable& v : solution.dual.variables()) total += v.part[kPlus];
    if (total > problem.totals[kPlus]) return std::nullopt;
    return solution;
}

}  // namespace

Fit fit(KernelMatrix& matrix, const Problem& problem, const StopRule& stop,
        std::optional<Dual> start, double share) {
    double capacity[2] = {};
    for (const Variable& v : problem.variables) {
        capacity[kPlus] += v.upper[kPlus];
        capacity[kMinus] += v.upper[kMinus];
    }
    if (!std::isfinite(capacity[kPlus] + capacity[kMinus])) {
        throw InputError("C times the weights overflows; lower C");
    }
    const bool needs_both = matrix.group_count() == 2;
    if (capacity[kPlus] == 0 || (needs_both && capacity[kMinus] == 0)) {
        const double vote = capacity[kPlus] > 0 ? 1 : needs_both ? -1 : 0;
        Dual nothing(problem.variables, problem.target, problem.rule);
        return {{std::move(nothing), {vote, vote}, Ending::converged, 0}, {1, -vote}};
    }

    Solution solution = solve(matrix, problem, stop, std::move(start), share);
    if (!solution.is_opencvs && is_drowned_in_slack(solution.dual)) {
        if (auto better = solve_without_totals(matrix, problem, stop))
            solution = std::move(*better);
    }
    const Scaling scaling = scaling_of(problem, solution);
    return {std::move(solution), scaling};
}

}  // namespace cvsvm
