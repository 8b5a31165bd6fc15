#include "solver/smo.h"

#include <algorithm>

#include "simd/arrays.h"
#include "solver/eager_smo.h"
#include "solver/lazy_smo.h"

namespace cvsvm {
namespace {

// Going past each pair's minimum saves about a quarter of the steps. Tiny problems do without, as
// they often land exactly on their solution.
constexpr double kOverRelaxation = 1.3;
constexpr double kTinyProblem = 128;

}  // namespace

std::unique_ptr<Smo> make_smo(KernelMatrix& matrix, Dual& dual, Effort& effort,
                              Progress& progress) {
    if (matrix.access() == KernelMatrix::Access::streamed) {
        return std::make_unique<LazySmo>(matrix, dual, effort, progress);
    }
    return std::make_unique<EagerSmo>(matrix, dual, effort, progress);
}

double Smo::measure() {
    for (size_t c = 0; c < dual_.rule().channels; ++c) extremes_[c] = dual_.extremes(c);
    const std::vector<double>& residual = dual_.residual();
    return settle_levels(
        loops<ArrayLoops>().dot(residual.data(), residual.data(), residual.size()));
}

double Smo::measure(Span<const Index> positions) {
    for (size_t c = 0; c < dual_.rule().channels; ++c) extremes_[c] = dual_.extremes(c, positions);
    double squares = 0;
    for (const Index i : positions) squares += dual_.residual()[i] * dual_.residual()[i];
    return settle_levels(squares);
}

double Smo::settle_levels(double sum_of_squares) {
    if (!std::isfinite(sum_of_squares)) report_non_finite(matrix_.context().samples.kernel());
    gap_ = 0;
    for (size_t c = 0; c < dual_.rule().channels; ++c) {
        const double up = extremes_[c].up, down = extremes_[c].down;
        gap_ = std::max(gap_, up - down);
        if (std::isinf(up) && std::isinf(down)) {
            if (std::isnan(levels_[c])) levels_[c] = 0;
        } else if (std::isinf(up) || std::isinf(down)) {
            levels_[c] = std::isinf(up) ? down : up;
        } else if (!(levels_[c] > down && levels_[c] < up)) {
            levels_[c] = (up + down) / 2;
        }
    }
    return gap_;
}

double Smo::aim(double goal, double tolerance) const {
    return std::max(0.8 * tolerance, goal * gap_);
}

bool Smo::solve_block(Span<const Index> members, const BlockRows& rows, double goal,
                      double tolerance, double steps_each) {
    const size_t size = round_up(members.size(), kPadding);
    block_.assign(size, Variable{});
    residual_.assign(size, 0);
    scratch_.ensure(5 * size);
    for (size_t m = 0; m < members.size(); ++m) {
        block_[m] = dual_[members[m]];
        residual_[m] = dual_.residual()[members[m]];
    }

    const auto width = static_cast<double>(size);
    Subproblem block{};
    block.rule = dual_.rule();
    block.size = size;
    block.variables = block_.data();
    block.residual = residual_.data();
    block.kernel = rows;
    block.scratch = scratch_.data();
    block.gap = gap_;
    std::copy(levels_.begin(), levels_.end(), block.levels);
    block.tolerance = aim(goal, tolerance);
    block.most_steps =
        static_cast<size_t>(std::min(steps_each * width + 300, effort_.step_limit - effort_.steps));
    block.relaxation = effort_.steps + width > kTinyProblem ? kOverRelaxation : 1;
    const size_t steps = loops<SolverLoops>().minimise(block);

    levels_ = {block.levels[0], block.levels[1]};
    for (size_t m = 0; m < members.size(); ++m) {
        effort_.peak = std::max(effort_.peak, std::abs(coefficient(block_[m]) * rows.diagonal[m]));
    }
    effort_.steps += static_cast<double>(steps);
    effort_.work += static_cast<double>(steps) * (width + 250) + 3000;
    return steps < block.most_steps;
}

std::optional<Changes> Smo::adopt(Span<const Index> positions,
                                  const std::vector<Variable>& variables) {
    Changes changes(positions.size());
    bool has_changed = false;
    for (size_t m = 0; m < positions.size(); ++m) {
        const Variable &before = dual_[positions[m]], &after = variables[m];
        if (std::equal(before.part, before.part + 2, after.part)) continue;
        has_changed = true;
        changes.record(positions[m], before, after);
        dual_.set(positions[m], after);
    }
    if (!has_changed) return std::nullopt;
    return changes;
}

}  // namespace cvsvm
