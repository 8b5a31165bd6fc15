#include "solver/lazy_smo.h"

#include <algorithm>
#include <random>

#include "solver/local_smo.h"

namespace cvsvm {
namespace {

constexpr size_t kMostResidents = ResidentTile::kCapacity;

// The share of the gap to which a block is solved when it has every known violator.
constexpr double kCompleteBlockGoal = 0.07;

// A member at a bound may stay while it is within this share of the gap of leaving it.
constexpr double kIdleMargin = 0.05;

// A few hundred newcomers, or enough to be worth moving all the free variables for.
size_t quota_for(size_t free) { return 160 + free / 6; }

// All but the members, in an order that makes any run of them a fair sample of the data.
std::vector<Index> shuffled_others(Span<const Index> members, size_t size) {
    std::vector<char> is_member(size);
    for (const Index i : members) is_member[i] = true;
    std::vector<Index> others;
    std::minstd_rand random;
    for (size_t i = 0; i < size; ++i) {
        if (is_member[i]) continue;
        others.push_back(static_cast<Index>(i));
        std::swap(others.back(), others[random() % others.size()]);
    }
    return others;
}

}  // namespace

double LazySmo::run(double tolerance) {
    exact_ = tile_.members();
    const std::vector<Index> others = shuffled_others(exact_, dual_.size());
    exact_.insert(exact_.end(), others.begin(), others.end());
    Backlog backlog(matrix_, dual_, effort_);

    for (bool has_moved = true;;) {
        matrix_.context().team.checkpoint();
        const size_t free = free_members();
        is_crowded_ = is_crowded_ || free + quota_for(free) > kMostResidents;
        const size_t quota = quota_for(is_crowded_ ? kMostResidents : free);
        const bool has_all_suspects =
            find_violators(backlog, is_crowded_ ? dual_.size() : 2 * quota);
        if (measure(exact_) <= tolerance) widen_search(backlog, tolerance);
        if (gap_ <= tolerance || effort_.is_spent() || !has_moved) {
            backlog.recall_all(exact_);
            if (measure() <= tolerance || effort_.is_spent()) return gap_;
        }
        progress_.at_gap(gap_);

        const bool sees_all = exact_.size() == dual_.size();
        const bool is_complete = exchange(backlog, quota) && has_all_suspects;
        const double goal = is_complete ? kCompleteBlockGoal : kPartialBlockGoal;
        has_moved = solve_round(backlog, goal, tolerance);
        if (!has_moved && sees_all) return gap_;  // No residual has fallen behind.
    }
}

size_t LazySmo::free_members() const {
    const std::vector<Index>& members = tile_.members();
    return std::count_if(members.begin(), members.end(),
                         [&](Index i) { return is_free(dual_[i]); });
}

// Recalls suspects until about `wanted` of them are violators. Returns whether they ran out.
bool LazySmo::find_violators(Backlog& backlog, size_t wanted) {
    const size_t first = exact_.size();
    for (size_t found = 0; 10 * found < 7 * wanted;) {
        const size_t start = exact_.size();
        const auto count = static_cast<size_t>(static_cast<double>(wanted - found) / yield_);
        const bool has_more = backlog.recall_suspects(count, levels_, exact_);
        for (const Index i : Span<const Index>(exact_).slice(start, exact_.size())) {
            found += dual_.violation(i, levels_) > 0;
        }
        // A round that happens to find few must not make the next one recall everything.
        const double yield =
            (static_cast<double>(found) + 1) / (static_cast<double>(exact_.size() - first) + 1);
        yield_ = std::max({yield, yield_ / 2, 1e-4});
        if (!has_more) return true;
    }
    return false;
}

// Looks for violators further and further from the margin. Finding one early costs far less than
// finding it among all the variables, because the steps that it leads to outdate them all again.
void LazySmo::widen_search(Backlog& backlog, double tolerance) {
    for (int stage = 0; stage < 3 && gap_ <= tolerance; ++stage) {
        backlog.suspect_more();
        backlog.recall_suspects(dual_.size(), levels_, exact_);
        measure(exact_);
    }
}

// Admits up to `quota` violators to the block, and sends what it has no use for to the backlog.
// Returns whether the block has every violator that is not waiting.
bool LazySmo::exchange(Backlog& backlog, size_t quota) {
    const size_t old_size = tile_.members().size(), channels = dual_.rule().channels;
    // Candidates are numbered by their places in `exact_`.
    std::vector<Candidate> all(exact_.size()), free, idle;
    Candidates newcomers;
    for (size_t m = 0; m < exact_.size(); ++m) {
        const double up = dual_.violation(exact_[m], kPlus, levels_);
        const double down = dual_.violation(exact_[m], kMinus, levels_);
        all[m] = {static_cast<float>(std::max(up, down)), static_cast<Index>(m)};
        if (m >= old_size) {
            if (std::max(up, down) > 0) newcomers.by_direction[down > up].push_back(all[m]);
        } else if (is_free(dual_[exact_[m]])) {
            if (!is_crowded_ || has_moved_[exact_[m]]) free.push_back(all[m]);
        } else if (std::max(up, down) > -kIdleMargin * gap_) {
            idle.push_back(all[m]);
        }
    }
    const size_t room = kMostResidents - quota - 2 * channels;
    const bool is_complete = !newcomers.cut(quota) && !is_crowded_;
    keep_worst(free, room);
    keep_worst(idle, std::min(64 + free.size() / 10, room - free.size()));
    std::vector<char> is_chosen(exact_.size());
    for (const auto* list : {&free, &idle, newcomers.by_direction, newcomers.by_direction + 1}) {
        for (const Candidate candidate : *list) is_chosen[candidate.position] = true;
    }
    for (const Extremes& found : Span(extremes_, channels)) {
        if (found.up <= found.down) continue;
        for (const size_t i : {found.up_place, found.down_place}) {
            is_chosen[std::find(exact_.begin(), exact_.end(), static_cast<Index>(i)) -
                      exact_.begin()] = true;
        }
    }

    std::vector<Index> arriving;
    std::vector<Candidate> leaving;
    leaving.reserve(exact_.size());
    for (size_t m = 0; m < exact_.size(); ++m) {
        if (!is_chosen[m]) {
            leaving.push_back({all[m].violation, exact_[m]});
        } else if (m >= old_size) {
            arriving.push_back(exact_[m]);
        }
    }
    backlog.add(std::move(leaving), levels_);
    effort_.work += tile_.replace({is_chosen.data(), old_size}, arriving) +
                    30 * static_cast<double>(exact_.size());
    exact_ = tile_.members();
    return is_complete;
}

// Returns whether anything moved.
bool LazySmo::solve_round(Backlog& backlog, double goal, double tolerance) {
    const std::vector<Index>& members = tile_.members();
    const std::optional<Changes> changes = LocalSmo::suits(matrix_, members.size())
                                               ? solve_locally(aim(goal, tolerance))
                                               : solve_whole(goal, tolerance);
    for (const Index i : members) has_moved_[i] = false;
    if (!changes) return false;
    for (const Index i : changes->positions) has_moved_[i] = true;
    backlog.follow(*changes);
    return true;
}

// This and the next leave the members' residuals exact.
std::optional<Changes> LazySmo::solve_whole(double goal, double tolerance) {
    const std::vector<Index>& members = tile_.members();
    solve_block(members, tile_.rows(), goal, tolerance, kStepsEach);
    Changes by_member(members.size());
    for (size_t m = 0; m < members.size(); ++m) by_member.record(m, dual_[members[m]], block_[m]);
    std::vector<double> sums(block_.size());
    effort_.work += tile_.add_rows(by_member, sums.data());
    for (size_t m = 0; m < members.size(); ++m) dual_.residual()[members[m]] += sums[m];
    return adopt(members, block_);
}

std::optional<Changes> LazySmo::solve_locally(double tolerance) {
    const std::vector<Index>& members = tile_.members();
    Dual block = dual_.subset(members);
    LocalSmo inner(matrix_, tile_, block, levels_, effort_, progress_);
    inner.run(tolerance);
    levels_ = inner.levels();
    for (size_t m = 0; m < members.size(); ++m) dual_.residual()[members[m]] = block.residual()[m];
    return adopt(members, block.variables());
}

}  // namespace cvsvm
