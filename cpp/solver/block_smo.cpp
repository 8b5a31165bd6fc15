#include "solver/block_smo.h"

#include <algorithm>
#include <iterator>

#include "simd/arrays.h"

namespace cvsvm {
namespace {

using Access = KernelMatrix::Access;

// The share of the gap to which a smaller problem is solved. Precision is wasted while violators
// wait outside it, and the whole problem is limited only by the block's single precision.
constexpr double kPartialBlockGoal = 0.12, kCompleteBlockGoal = 0.03, kWholeProblemGoal = 2e-4;
constexpr double kShrunkGoal = 0.06;

// A variable is settled if it is further than this share of the gap from leaving its bound.
constexpr double kSettledMargin = 0.15;

// Going past each pair's minimum saves about a quarter of the steps. Tiny problems do without, as
// they often land exactly on their solution.
constexpr double kOverRelaxation = 1.3;
constexpr double kTinyProblem = 128;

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
            const std::vector<Index> positions = unsettled(dual_, levels_, kSettledMargin * gap);
            const double goal = std::max(0.95 * tolerance, kShrunkGoal * gap);
            if (2 * positions.size() < dual_.size() && solve_shrunk(positions, goal)) continue;
        }
        has_moved = solve_block(gap, tolerance);
    }
}

// Finds the gap, and keeps each channel's level between its extremes.
double BlockSmo::measure() {
    const std::vector<double>& residual = dual_.residual();
    if (!std::isfinite(
            loops<ArrayLoops>().dot(residual.data(), residual.data(), residual.size()))) {
        report_non_finite(matrix_.context().samples.kernel());
    }
    double gap = 0;
    for (size_t c = 0; c < dual_.rule().channels; ++c) {
        extremes_[c] = dual_.extremes(c);
        const double up = extremes_[c].up, down = extremes_[c].down;
        gap = std::max(gap, up - down);
        if (std::isinf(up) || std::isinf(down)) {
            levels_[c] = std::isinf(up) ? down : up;
        } else if (!(levels_[c] > down && levels_[c] < up)) {
            levels_[c] = (up + down) / 2;
        }
    }
    return gap;
}

// Returns whether anything moved.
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

    // Steps on the whole problem are dear, so it soon stops to see whether it can shrink.
    const bool is_whole = matrix_.access() == Access::singly;
    const auto width = static_cast<double>(size);
    const double goal = is_whole                     ? kWholeProblemGoal
                        : working_set_.is_complete() ? kCompleteBlockGoal
                                                     : kPartialBlockGoal;
    const double most_steps =
        std::min((is_whole ? 1 : 20) * width + 300, effort_.step_limit - effort_.steps);

    Subproblem block{};
    block.rule = dual_.rule();
    block.size = size;
    block.variables = variables_.data();
    block.residual = residual_.data();
    block.diagonal = tile_.diagonal();
    block.rows = tile_.rows();
    block.fetch = [](void* tile, size_t row) { static_cast<BlockTile*>(tile)->fetch(row); };
    block.source = &tile_;
    block.scratch = scratch_.data();
    block.gap = gap;
    std::copy(levels_.begin(), levels_.end(), block.levels);
    block.tolerance = std::max(0.8 * tolerance, goal * gap);
    block.most_steps = static_cast<size_t>(most_steps);
    block.relaxation = effort_.steps + width > kTinyProblem ? kOverRelaxation : 1;
    const auto steps = static_cast<double>(loops<SolverLoops>().minimise(block));

    levels_ = {block.levels[0], block.levels[1]};
    is_crawling_ = steps >= most_steps;
    effort_.steps += steps;
    effort_.work += steps * (width + 250) + 3000 + 4 * static_cast<double>(dual_.size());
    const std::optional<Changes> changes = adopt(members, variables_);
    if (changes) update_residual(*changes);
    return changes.has_value();
}

// Shrinking pays where rows are computed at every update, as they also are when there are too many
// to keep, and where many steps are still to come.
bool BlockSmo::may_shrink() const {
    constexpr size_t kMostKept = 20000;
    return matrix_.access() == Access::streamed || dual_.size() > kMostKept ||
           (is_crawling_ && dual_.size() > 64);
}

// Returns whether anything moved.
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
    const std::vector<Index> all = index_range(0, dual_.size());
    std::vector<Index> others;
    std::set_difference(all.begin(), all.end(), positions.begin(), positions.end(),
                        std::back_inserter(others));
    const std::vector<double> sums =
        matrix_.sum_rows_at(changes->positions, changes->weights, others);
    std::vector<double>& residual = dual_.residual();
    for (size_t m = 0; m < others.size(); ++m) residual[others[m]] += sums[m];
    for (size_t m = 0; m < positions.size(); ++m) residual[positions[m]] = shrunk.residual()[m];
    return true;
}

// Gives these positions new values. Returns the changes, unless all values are as they were.
std::optional<Changes> BlockSmo::adopt(Span<const Index> positions,
                                       const std::vector<Variable>& variables) {
    const KernelContext& context = matrix_.context();
    Changes changes;
    bool has_changed = false;
    for (size_t m = 0; m < positions.size(); ++m) {
        const Variable &before = dual_[positions[m]], &after = variables[m];
        if (std::equal(before.part, before.part + 2, after.part)) continue;
        has_changed = true;
        changes.record(positions[m], before, after);
        const double term = coefficient(after) * context.diagonal[matrix_.sample(positions[m])];
        effort_.peak = std::max(effort_.peak, std::abs(term));
        dual_.set(positions[m], after);
    }
    if (!has_changed) return std::nullopt;

    // Streamed rows are computed each time, and other rows count as computed once.
    const auto rows = static_cast<double>(changes.positions.size());
    const double computed =
        matrix_.access() == Access::streamed ? rows : std::min(rows, rows_unpaid_);
    rows_unpaid_ -= computed;
    const double value_cycles = context.samples.value_cycles();
    effort_.work += static_cast<double>(dual_.size()) * (rows / 2 + computed * value_cycles);
    return changes;
}

void BlockSmo::update_residual(const Changes& changes) {
    double* residual = dual_.residual().data();
    if (matrix_.access() != Access::singly) {
        if (matrix_.access() == Access::kept) matrix_.keep(changes.positions);
        return matrix_.add_rows(changes.positions, changes.weights, residual);
    }
    std::vector<const float*> rows;
    rows.reserve(changes.positions.size());
    for (const Index position : changes.positions) {
        if (!tile_.rows()[position]) tile_.fetch(position);
        rows.push_back(tile_.rows()[position]);
    }
    loops<ArrayLoops>().add_rows(rows.data(), changes.weights.data(), rows.size(), residual,
                                 dual_.size());
}

}  // namespace cvsvm
