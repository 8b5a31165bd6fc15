#include "train/report.h"

#include <algorithm>

namespace cvsvm {

Report report_on(const Problem& problem, const Solution& solution, Scaling scaling) {
    const Dual& dual = solution.dual;
    Report report{};
    double squared_norm = 0, linear_part = 0, duality_gap = 0, total = 0;
    for (size_t i = 0; i < dual.size(); ++i) {
        const Variable& v = dual[i];
        const double b = coefficient(v), residual = dual.residual()[i];
        if (b != 0) ++(is_free(v) ? report.free_vectors : report.bounded_vectors);
        squared_norm += b * (problem.target[i] - residual);
        linear_part += b * problem.target[i];
        for (const size_t side : {kPlus, kMinus}) {
            // Where this is positive it is the sample's loss, which the primal counts in full.
            const double slope =
                sign_of(side) * (residual - solution.levels[side]) - problem.rule.tube;
            duality_gap += v.upper[side] * std::max(slope, 0.0) - v.part[side] * slope;
            total += v.part[side];
        }
    }

    // Once scaled, a NU_SVC solution is that of a C_SVC, and is reported as such.
    const double scale = std::abs(scaling.scale);
    linear_part = problem.is_relative ? total * scale : linear_part - problem.rule.tube * total;
    report.ending = static_cast<double>(solution.ending);
    report.steps = solution.steps;
    report.gap = dual.gap() * std::max(scale, 1.0);  // NU_SVC is solved in either unit.
    report.dual = linear_part - squared_norm * scale * scale / 2;
    report.primal = report.dual + duality_gap * scale * scale;
    report.margin = squared_norm > 0 ? 2 / (std::sqrt(squared_norm) * scale) : NAN;
    return report;
}

}  // namespace cvsvm
