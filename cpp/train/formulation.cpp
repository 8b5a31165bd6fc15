#include "train/formulation.h"

#include <algorithm>

#include "base/errors.h"

namespace cvsvm {

double Formulation::coefficient_bound(const TrainingData& data) const {
    constexpr double kTypicalNuSvcBound = 20;  // It is known only once the problem is solved.
    const auto largest = [](Span<const double> weights) {
        return weights.empty() ? 1 : *std::max_element(weights.begin(), weights.end());
    };
    const double base = type == SvmType::nu_svc      ? kTypicalNuSvcBound
                        : type == SvmType::one_class ? 1
                                                     : C;
    return base * largest(class_weights) * largest(data.weights);
}

Problem pose(const Formulation& formulation, const Workspace& workspace, size_t task,
             const KernelMatrix& matrix, Span<const char> held_out) {
    const auto& [type, C, nu, p, class_weights] = formulation;
    const TrainingData& data = workspace.data();
    Problem problem;
    problem.target.resize(matrix.size());
    problem.variables.resize(matrix.size());

    double total_weight = 0;
    for (size_t side = 0; side < matrix.group_count(); ++side) {
        const double class_weight =
            class_weights.empty() ? 1 : class_weights[workspace.classes_of(task)[side]];
        size_t i = matrix.group_start(side);
        for (const Index sample : matrix.group(side).members) {
            const Index row = workspace.row_of(sample);
            double weight = data.weights.empty() ? 1 : data.weights[row];
            if (!held_out.empty() && held_out[row]) weight = 0;
            total_weight += weight;

            double* upper = problem.variables[i].upper;
            if (type == SvmType::c_svc) {
                upper[side] = C * class_weight * weight;
                problem.target[i] = sign_of(side);
            } else if (type == SvmType::nu_svc || type == SvmType::one_class) {
                upper[side] = weight;
            } else {
                upper[kPlus] = upper[kMinus] = C * weight;
                problem.target[i] = data.targets[row];
            }
            ++i;
        }
    }

    if (type == SvmType::eps_svr) {
        problem.rule.tube = p;
    } else if (type == SvmType::one_class) {
        problem.totals[kPlus] = nu * total_weight;
    } else if (type == SvmType::nu_svc || type == SvmType::nu_svr) {
        problem.rule.channels = 2;
        problem.is_relative = type == SvmType::nu_svc;
        const double bound = type == SvmType::nu_svr ? C : 1;
        problem.totals[kPlus] = problem.totals[kMinus] = bound * nu * total_weight * 0.5;
    }
    return problem;
}

Scaling scaling_of(const Problem& problem, const Solution& solution) {
    const Levels& levels = solution.levels;
    const double rho = -(levels[kPlus] + levels[kMinus]) / 2;
    if (!problem.is_relative) return {1, rho};

    // A margin that is zero but for rounding can come out negative, which must not swap the
    // classes.
    double scale = 1 / half_spread(levels);
    const bool is_resolved = solution.dual.gap() * std::abs(scale) <= 0.1;
    if (!is_resolved && !solution.is_opencvs) scale = std::abs(scale);
    if (!std::isfinite(scale * rho) || std::abs(scale) > 1e100) {
        throw InputError(
            "NU_SVC finds no margin between two of the classes: they overlap in more than the "
            "share "
            "nu of their samples; raise nu, or use C_SVC");
    }
    return {scale, rho * scale};
}

}  // namespace cvsvm
