#include "solver/eager_smo.h"

#include <algorithm>

#include "simd/arrays.h"

namespace cvsvm {
namespace {

using Access = KernelMatrix::Access;

// The share of the gap to which a smaller problem is solved. The whole problem is limited only by
// the block's single precision.
constexpr double kCompleteBlockGoal = 0.03, kWholeProblemGoal = 2e-4, kShrunkGoal = 0.06;

// A variable is settled if it is further than this share of the gap from leaving its bound.
constexpr double kSettledMargin = 0.15;

}  // namespace

double EagerSmo::run(double tolerance) {
    bool has_moved = true;
    for (size_t round = 0;; ++round) {
        matrix_.context().team.checkpoint();
        const double gap = measure();
        if (gap <= tolerance || effort_.is_spent() || !has_moved) return gap;
        progress_.at_gap(gap);

        if (round > 0 && may_shrink()) {
            const std::vector<Index> positions = dual_.unsettled(levels_, kSettledMargin * gap);
            const double goal = std::max(0.95 * tolerance, kShrunkGoal * gap);
            if (2 * positions.size() < dual_.size() && solve_shrunk(positions, goal)) continue;
        }
        has_moved = solve_round(tolerance);
    }
}

// Returns whether anything moved.
bool EagerSmo::solve_round(double tolerance) {
    working_set_.select(dual_, extremes_, levels_);
    const std::vector<Index>& members = working_set_.members();
    if (matrix_.access() == Access::kept) matrix_.keep(working_set_.newcomers());
    tile_.assign(members, working_set_.unchanged());

    // Steps on the whole problem are dear, so it soon stops to see whether it can shrink.
    const bool is_whole = matrix_.access() == Access::singly;
    const double goal = is_whole                     ? kWholeProblemGoal
                        : working_set_.is_complete() ? kCompleteBlockGoal
                                                     : kPartialBlockGoal;
    is_crawling_ = !solve_block(members, tile_.rows(), goal, tolerance, is_whole ? 1 : kStepsEach);
    effort_.work += 4 * static_cast<double>(dual_.size());
    return apply(members, block_);
}

// Shrinking pays where there are too many rows to keep, and where many steps are still to come.
bool EagerSmo::may_shrink() const {
    constexpr size_t kMostKept = 20000;
    return dual_.size() > kMostKept || (is_crawling_ && dual_.size() > 64);
}

// Returns whether anything moved.
bool EagerSmo::solve_shrunk(const std::vector<Index>& positions, double tolerance) {
    Dual shrunk = dual_.subset(positions);
    {
        KernelMatrix matrix(matrix_, positions);
        EagerSmo inner(matrix, shrunk, effort_, progress_);
        inner.levels_ = levels_;
        inner.run(tolerance);
        levels_ = inner.levels_;
    }
    return apply(positions, shrunk.variables());
}

// Adopts these values and updates the residual. Returns whether anything moved.
bool EagerSmo::apply(Span<const Index> positions, const std::vector<Variable>& variables) {
    const std::optional<Changes> changes = adopt(positions, variables);
    if (!changes) return false;

    // Each row counts as computed once, whether or not the cache has room for it.
    const auto moved = static_cast<double>(changes->positions.size());
    const double computed = std::min(moved, rows_unpaid_);
    rows_unpaid_ -= computed;
    const double value_cycles = matrix_.context().samples.value_cycles();
    effort_.work += static_cast<double>(dual_.size()) * (moved / 2 + computed * value_cycles);

    double* residual = dual_.residual().data();
    if (matrix_.access() == Access::kept) {
        matrix_.keep(changes->positions);
        matrix_.add_rows(changes->positions, changes->weights, residual);
        return true;
    }
    std::vector<const float*> rows;
    rows.reserve(changes->positions.size());
    for (const Index position : changes->positions) rows.push_back(tile_.row(position));
    loops<ArrayLoops>().add_rows(rows.data(), changes->weights.data(), rows.size(), residual,
                                 dual_.size());
    return true;
}

}  // namespace cvsvm
