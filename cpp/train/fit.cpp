#include "train/fit.h"

#include <algorithm>

#include "base/errors.h"
#include "solver/solve.h"

namespace cvsvm {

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
    const Scaling scaling = scaling_of(problem, solution);
    return {std::move(solution), scaling};
}

}  // namespace cvsvm
