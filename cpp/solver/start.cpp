#include "solver/start.h"

#include <algorithm>

#include "solver/linear.h"

namespace cvsvm {
namespace {

void fill_side(std::vector<Variable>& variables, Span<const Index> order, size_t side,
               double left) {
    for (size_t m = 0; m < order.size() && left > 0; ++m) {
        Variable& v = variables[order[m]];
        v.part[side] = std::min(v.upper[side], left);
        left -= v.part[side];
    }
}

std::vector<Index> positions_on(const Problem& problem, size_t side) {
    std::vector<Index> positions;
    for (size_t i = 0; i < problem.variables.size(); ++i) {
        if (problem.variables[i].upper[side] > 0) positions.push_back(static_cast<Index>(i));
    }
    return positions;
}

}  // namespace

std::vector<double> residual_of(const KernelMatrix& matrix, const Problem& problem,
                                const std::vector<Variable>& variables) {
    if (matrix.context().is_linear()) return linear_residual(matrix, problem, variables);
    const Changes changes = changes_from_zero(variables);
    std::vector<double> residual = problem.target;
    matrix.add_rows(changes.positions, changes.weights, residual.data());
    return residual;
}

std::vector<Variable> start_in_order(const Problem& problem) {
    std::vector<Variable> variables = problem.variables;
    for (const size_t side : {kPlus, kMinus}) {
        if (problem.totals[side] == 0) continue;
        fill_side(variables, positions_on(problem, side), side, problem.totals[side]);
    }
    return variables;
}

std::vector<Variable> start_by_estimate(const Problem& problem, const KernelMatrix& matrix) {
    // Regression starts with equal parts that cancel, which costs no rows at all.
    std::vector<Variable> variables = start_in_order(problem);
    const size_t rows = changes_from_zero(variables).positions.size();
    if (rows < 64) return variables;

    // The residual if each total were spread evenly over a sample of its side.
    std::vector<Index> sides[2] = {positions_on(problem, kPlus), positions_on(problem, kMinus)};
    std::vector<Variable> spread = problem.variables;
    for (const size_t side : {kPlus, kMinus}) {
        const size_t count = std::min(sides[side].size(), rows / 10);
        for (size_t m = 0; m < count; ++m) {
            spread[sides[side][m * sides[side].size() / count]].part[side] =
                problem.totals[side] / static_cast<double>(count);
        }
    }
    const std::vector<double> residual = residual_of(matrix, problem, spread);
    if (!std::all_of(residual.begin(), residual.end(), [](double r) { return std::isfinite(r); })) {
        return variables;
    }

    variables = problem.variables;
    for (const size_t side : {kPlus, kMinus}) {
        const double sign = sign_of(side);
        std::stable_sort(sides[side].begin(), sides[side].end(),
                         [&](Index a, Index b) { return sign * residual[a] > sign * residual[b]; });
        fill_side(variables, sides[side], side, problem.totals[side]);
    }
    return variables;
}

bool restore_sums(std::vector<Variable>& variables, const Problem& problem, double tolerance) {
    double excess[2] = {}, size = 0;
    for (const size_t side : {kPlus, kMinus}) {
        double sum = 0;
        for (const Variable& v : variables) sum += v.part[side];
        excess[channel_of(side, problem.rule)] += sign_of(side) * (sum - problem.totals[side]);
        size += sum;
    }
    if (std::max(std::abs(excess[0]), std::abs(excess[1])) <= tolerance * size) return false;

    // Free variables go first, so that a rounding error does not make a new support vector.
    for (const bool only_free : {true, false}) {
        for (Variable& v : variables) {
            for (const size_t side : {kPlus, kMinus}) {
                const size_t channel = channel_of(side, problem.rule);
                double& left = excess[channel];
                const size_t direction = left > 0 ? kMinus : kPlus;
                if (std::abs(left) <= 1e-14 * size || (only_free && !is_free(v, side))) continue;
                if (side != moving_side(v, direction, channel, problem.rule)) continue;
                const double distance = std::min(std::abs(left), room(v, direction, side));
                move(v, direction, side, distance);
                left += sign_of(direction) * distance;
            }
        }
    }
    return true;
}

}  // namespace cvsvm
