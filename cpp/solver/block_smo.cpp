#include "solver/block_smo.h"

#include <algorithm>
#include <cstdio>

#include "base/knob.h"
#include "simd/arrays.h"

namespace cvsvm {
namespace {

using Access = KernelMatrix::Access;

}  // namespace

BlockSmo::BlockSmo(KernelMatrix& matrix, Dual& dual, Effort& effort, Progress& progress)
    : matrix_(matrix),
      dual_(dual),
      effort_(effort),
      progress_(progress),
      working_set_(dual.size(), matrix.access()),
      tile_(matrix, working_set_.capacity()),
      scratch_(5 * working_set_.capacity()) {}

double BlockSmo::run(double tolerance) {
    bool has_moved = true;
    for (size_t round = 0;; ++round) {
        matrix_.context().team.checkpoint();
        const double gap = measure();
        if (gap <= tolerance || effort_.is_spent() || !has_moved) return gap;
        progress_.at_gap(gap);

        if (round > 0 && may_shrink()) {
            const std::vector<Index> positions = unsettled(dual_, levels_, KNOB(SM, 0.15) * gap);
            const double goal = std::max(0.95 * tolerance, KNOB(SG, 0.02) * gap);
            if (positions.size() < dual_.size() * KNOB(SF, 0.5) && solve_shrunk(positions, goal))
                continue;
        }
        has_moved = solve_block(gap, tolerance);
    }
}

// Finds the gap, and keeps each channel's level between its extremes.
double BlockSmo::measure() {
    const std::vector<double>& residual = dual_.residual();
    const double squares =
        loops<ArrayLoops>().dot(residual.data(), residual.data(), residual.size());
    if (!std::isfinite(squares)) report_non_finite(matrix_.context().samples.kernel());

    double gap = 0;
    for (size_t c = 0; c < dual_.rule().channels; ++c) {
        const auto [up, down, up_place, down_place] = extremes_[c] = dual_.extremes(c);
        gap = std::max(gap, up - down);
        if (std::isinf(up) || std::isinf(down)) {
            levels_[c] = std::isinf(up) ? down : up;
        } else if (!(levels_[c] > down && levels_[c] < up)) {
            levels_[c] = (up + down) / 2;
        }
    }
    return gap;
}

bool BlockSmo::solve_block(double gap, double tolerance) {
    working_set_.select(dual_, extremes_, levels_);
    const std::vector<Index>& members = working_set_.members();
    if (matrix_.access() == Access::kept) matrix_.keep(working_set_.newcomers());
    tile_.assign(members, working_set_.unchanged());

    const size_t size = round_up(members.size(), kPadding);
    variables_.assign(size, Variable{});
    residual_.assign(size, 0);
    for (size_t m = 0; m < members.size(); ++m) {
        variables_[m] = dual_[members[m]];
        residual_[m] = dual_.residual()[members[m]];
    }

    // Precision is wasted while violators wait outside.
    const bool is_whole = matrix_.access() == Access::singly;
    const double reduction = is_whole                     ? KNOB(RW, 2e-4)
                             : working_set_.is_complete() ? KNOB(RC, 0.03)
                                                          : KNOB(RI, 0.2);
    const double most_steps =
        std::min((is_whole ? KNOB(MW, 1) : KNOB(MS, 20)) * static_cast<double>(size) + 300,
                 effort_.step_limit - effort_.steps);
    Subproblem block{dual_.rule(),
                     size,
                     variables_.data(),
                     residual_.data(),
                     tile_.diagonal(),
                     tile_.rows(),
                     [](void* tile, size_t row) { static_cast<BlockTile*>(tile)->fetch(row); },
                     &tile_,
                     scratch_.data(),
                     gap,
                     {levels_[0], levels_[1]},
                     std::max(0.8 * tolerance, reduction * gap),
                     static_cast<size_t>(most_steps),
                     effort_.steps + size > KNOB(WS, 128) ? KNOB(W, 1.3) : 1};
    const auto steps = static_cast<double>(loops<SolverLoops>().minimise(block));
    levels_ = {block.levels[0], block.levels[1]};
    if (KNOB(TRACE, 0))
        std::printf(
            "n %zu gap %.3g q %zu same %zu new %zu free %ld steps %g complete %d\n", dual_.size(),
            gap, members.size(), working_set_.unchanged(), working_set_.newcomers().size(),
            std::count_if(variables_.begin(), variables_.end(), [](auto& v) { return is_free(v); }),
            steps, working_set_.is_complete());

    is_crawling_ = steps >= most_steps;

    effort_.steps += steps;
    effort_.work +=
        steps * (static_cast<double>(size) + 250) + 3000 + 4 * static_cast<double>(dual_.size());
    const std::optional<Changes> changes = adopt(members, variables_);
    if (changes) update_residual(*changes);
    return changes.has_value();
}

// Shrinking pays where updating the residual is dear, or where there are many steps to come.
bool BlockSmo::may_shrink() const {
    return matrix_.access() == Access::streamed || dual_.size() > KNOB(SHRINK, 3072) ||
           (is_crawling_ && dual_.size() > 64);
}

bool BlockSmo::solve_shrunk(const std::vector<Index>& positions, double tolerance) {
    Dual shrunk = dual_.subset(positions);
    {
        KernelMatrix matrix(matrix_, positions);
        BlockSmo inner(matrix, shrunk, effort_, progress_);
        inner.levels_ = levels_;
        inner.run(tolerance);
        levels_ = inner.levels_;
    }
    const std::optional<Changes> changes = adopt(positions, shrunk.variables());
    if (!changes) return false;
    if (matrix_.access() != Access::streamed) {
        update_residual(*changes);
        return true;
    }
    // The shrunk problem has kept its own residual exact, so only the others' is computed.
    std::vector<Index> others;
    const std::vector<Index> all = index_range(0, dual_.size());
    std::set_difference(all.begin(), all.end(), positions.begin(), positions.end(),
                        std::back_inserter(others));
    std::vector<double> sums = matrix_.sum_rows_at(changes->positions, changes->weights, others);
    std::vector<double>& residual = dual_.residual();
    for (size_t m = 0; m < others.size(); ++m) residual[others[m]] += sums[m];
    for (size_t m = 0; m < positions.size(); ++m) residual[positions[m]] = shrunk.residual()[m];
    return true;
}

// Gives these positions new values. Returns the changes, unless all values are as they were.
std::optional<Changes> BlockSmo::adopt(Span<const Index> positions,
                                       const std::vector<Variable>& variables) {
    std::optional<Changes> changes;
    for (size_t m = 0; m < positions.size(); ++m) {
        const Variable &before = dual_[positions[m]], &after = variables[m];
        if (std::equal(before.part, before.part + 2, after.part)) continue;
        if (!changes) changes.emplace();
        changes->record(positions[m], before, after);
        const double diagonal = matrix_.context().diagonal[matrix_.sample(positions[m])];
        effort_.peak = std::max(effort_.peak, std::abs(coefficient(after) * diagonal));
        dual_.set(positions[m], after);
    }
    if (changes) {
        // Only streamed rows are computed each time, and other rows at most once.
        const Samples& samples = matrix_.context().samples;
        const size_t rows = changes->positions.size();
        const size_t computed =
            matrix_.access() == Access::streamed ? rows : std::min(rows, rows_unpaid_);
        rows_unpaid_ -= std::min(rows, rows_unpaid_);
        effort_.work +=
            static_cast<double>(dual_.size()) *
            (0.5 * static_cast<double>(rows) +
             samples.kernel().cycles(samples.features()) * static_cast<double>(computed));
    }
    return changes;
}

void BlockSmo::update_residual(const Changes& changes) {
    double* residual = dual_.residual().data();
    if (matrix_.access() == Access::singly) {
        std::vector<const float*> rows;
        rows.reserve(changes.positions.size());
        for (const Index position : changes.positions) {
            if (!tile_.rows()[position]) tile_.fetch(position);
            rows.push_back(tile_.rows()[position]);
        }
        loops<ArrayLoops>().add_rows(rows.data(), changes.weights.data(), rows.size(), residual,
                                     dual_.size());
        return;
    }
    if (matrix_.access() == Access::kept) matrix_.keep(changes.positions);
    matrix_.add_rows(changes.positions, changes.weights, residual);
}

}  // namespace cvsvm
