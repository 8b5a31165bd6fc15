#include "solver/working_set.h"

#include <algorithm>

namespace cvsvm {
namespace {

using Access = KernelMatrix::Access;

// An odd number of cache lines, so that the tile's rows do not fight for the same few sets.
constexpr size_t kLargestBlock = 3072 - kPadding;

constexpr size_t kSmallestRation = 24;

}  // namespace

WorkingSet::WorkingSet(size_t problem_size, Access access)
    : access_(access),
      capacity_(access == Access::singly ? problem_size : std::min(problem_size, kLargestBlock)) {
    if (access == Access::singly) return;
    states_.resize(problem_size, kNew);
    places_.resize(problem_size);
}

void WorkingSet::select(const Dual& dual, const Extremes* extremes, const Levels& levels) {
    newcomers_.clear();
    is_complete_ = true;
    unchanged_ = members_.size();
    if (access_ == Access::singly) {
        if (members_.empty()) members_ = index_range(0, dual.size());
        return;
    }

    make_room(dual);
    adjust_spread(dual);
    find_candidates(dual, levels);
    cut(unknown_, std::max(kSmallestRation, seen_ / 5));
    for (const size_t direction : {kPlus, kMinus}) {
        auto &known = known_.by_direction[direction], &unknown = unknown_.by_direction[direction];
        known.insert(known.end(), unknown.begin(), unknown.end());
    }
    const size_t channels = dual.rule().channels;
    if (capacity_ < dual.size()) cut(known_, capacity_ - 2 * channels - by_age_.size());

    for (const Extremes& found : Span(extremes, channels)) {
        if (found.up <= found.down) continue;
        admit(found.up_place);
        admit(found.down_place);
    }
    for (const auto& list : known_.by_direction) {
        for (const Candidate& candidate : list) {
            admit(candidate.position);
            on_trial_.emplace_back(candidate.position, coefficient(dual[candidate.position]));
        }
    }

    // In order of position, so that gathering from a long row reads memory forwards.
    members_.resize(unchanged_);
    members_.insert(members_.end(), by_age_.data() + unchanged_, by_age_.data() + by_age_.size());
    std::sort(members_.data() + unchanged_, members_.data() + members_.size());
}

// Starts again if it is time to.
void WorkingSet::make_room(const Dual& dual) {
    if (by_age_.empty()) {  // A shrunk problem, or a warm start, comes with free variables.
        for (size_t i = 0; i < dual.size() && by_age_.size() < capacity_ / 2; ++i) {
            if (is_free(dual[i])) admit(i);
        }
    }
    const auto free = static_cast<size_t>(
        std::count_if(by_age_.begin(), by_age_.end(), [&](Index i) { return is_free(dual[i]); }));

    // Only free variables gain from being solved together; the others just go to their bounds.
    const bool is_idle = by_age_.size() > 2 * free + 64;
    const bool is_full = by_age_.size() + capacity_ / 8 > capacity_ && capacity_ < dual.size();
    if (!is_idle && !is_full) return;

    size_t room = 7 * capacity_ / 10;
    for (auto i = by_age_.rbegin(); i != by_age_.rend(); ++i) {
        if (room > 0 && is_free(dual[*i])) {
            --room;
        } else {
            states_[*i] = kSeen;
        }
    }
    const auto has_left = [&](Index i) { return states_[i] != kMember; };
    by_age_.erase(std::remove_if(by_age_.begin(), by_age_.end(), has_left), by_age_.end());
    unchanged_ = 0;
}

// On noisy data the worst violators are all alike, and moving a few of them satisfies the rest. A
// block then needs violators from all over, whose moves cancel each other's side effects.
void WorkingSet::adjust_spread(const Dual& dual) {
    ++rounds_;
    if (on_trial_.size() >= 16) {
        const auto has_moved = [&](auto trial) {
            return coefficient(dual[trial.first]) != trial.second;
        };
        const auto moved =
            static_cast<size_t>(std::count_if(on_trial_.begin(), on_trial_.end(), has_moved));
        spread_ = std::clamp(spread_ + (4 * moved < on_trial_.size() ? 0.5 : -0.1), 0.0, 1.0);
    }
    on_trial_.clear();
}

void WorkingSet::find_candidates(const Dual& dual, const Levels& levels) {
    for (const size_t direction : {kPlus, kMinus}) {
        known_.by_direction[direction].clear();
        unknown_.by_direction[direction].clear();
        const double sign = sign_of(direction);
        for (size_t c = 0; c < dual.rule().channels; ++c) {
            const Rates rates = dual.rates(c);
            const size_t count = loops<SolverLoops>().list_beyond(rates, direction,
                                                                  sign * levels[c], places_.data());
            for (const Index i : Span(places_.data(), count)) {
                if (states_[i] == kMember) continue;
                const double rate = rates.residual[i] + rates.offsets[direction][i];
                auto& lists = states_[i] == kNew ? unknown_ : known_;
                Candidate& candidate = lists.by_direction[direction].emplace_back();
                candidate.violation = static_cast<float>(sign * (rate - levels[c]));
                candidate.position = i;
            }
        }
    }
}

void WorkingSet::cut(Candidates& candidates, size_t most) {
    if (candidates.cut(most, spread_, rounds_)) is_complete_ = false;
}

void WorkingSet::admit(size_t position) {
    if (states_[position] == kMember) return;
    if (states_[position] == kNew) {
        newcomers_.push_back(static_cast<Index>(position));
        ++seen_;
    }
    states_[position] = kMember;
    by_age_.push_back(static_cast<Index>(position));
}

}  // namespace cvsvm
