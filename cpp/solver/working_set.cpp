#include "solver/working_set.h"

#include <algorithm>

#include "base/knob.h"

namespace cvsvm {

using Access = KernelMatrix::Access;

WorkingSet::WorkingSet(size_t problem_size, Access access)
    : access_(access),
      capacity_(access == Access::singly
                    ? problem_size
                    : std::min<size_t>(problem_size,
                                       access == Access::kept ? KNOB(QK, 2032) : KNOB(Q, 2032))) {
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

    if (members_.empty()) {  // A shrunk problem, or a warm start, comes with free variables.
        for (size_t i = 0; i < dual.size() && members_.size() < capacity_ / 2; ++i) {
            if (is_free(dual[i])) admit(i);
        }
    }
    const auto free = static_cast<size_t>(
        std::count_if(members_.begin(), members_.end(), [&](Index i) { return is_free(dual[i]); }));
    // Only free variables gain from being solved together; others just go to their bounds.
    const size_t limit = access_ == Access::kept
                             ? capacity_
                             : std::min<size_t>(capacity_, KNOB(Q0, 256) + KNOB(QF, 1.5) * free);
    const bool is_idle = members_.size() > KNOB(IDLE, 2) * free + 64;
    const bool is_full = members_.size() + limit / 8 > limit && limit < dual.size();
    if (is_idle || is_full || access_ == Access::streamed) {
        start_again(dual, limit * KNOB(KEEP, 0.7));
        unchanged_ = 0;
    }

    find_candidates(dual, levels);
    cut(unknown_, std::max<size_t>(KNOB(R0, 24), seen_ * KNOB(RG, 0.25)));
    for (const size_t direction : {kPlus, kMinus}) {
        auto &known = known_[direction], &unknown = unknown_[direction];
        known.insert(known.end(), unknown.begin(), unknown.end());
    }
    const size_t channels = dual.rule().channels;
    if (limit < dual.size()) cut(known_, limit - 2 * channels - members_.size());
    for (size_t c = 0; c < channels; ++c) {
        if (extremes[c].up <= extremes[c].down) continue;
        admit(extremes[c].up_place);
        admit(extremes[c].down_place);
    }
    for (const auto& list : known_) {
        for (const Candidate& candidate : list) admit(candidate.position);
    }
}

void WorkingSet::find_candidates(const Dual& dual, const Levels& levels) {
    for (const size_t direction : {kPlus, kMinus}) {
        known_[direction].clear();
        unknown_[direction].clear();
        const double sign = sign_of(direction);
        for (size_t c = 0; c < dual.rule().channels; ++c) {
            const Rates rates = dual.rates(c);
            const size_t count = loops<SolverLoops>().list_beyond(rates, direction,
                                                                  sign * levels[c], places_.data());
            for (const Index i : Span(places_.data(), count)) {
                if (states_[i] == kMember) continue;
                const double rate = rates.residual[i] + rates.offsets[direction][i];
                auto& list = states_[i] == kNew && access_ == Access::kept ? unknown_ : known_;
                list[direction].push_back({static_cast<float>(sign * (rate - levels[c])), i});
            }
        }
    }
}

void WorkingSet::start_again(const Dual& dual, size_t room) {
    for (auto i = members_.rbegin(); i != members_.rend(); ++i) {
        if (room > 0 && is_free(dual[*i])) {
            --room;
        } else {
            states_[*i] = kSeen;
        }
    }
    const auto has_left = [&](Index i) { return states_[i] != kMember; };
    members_.erase(std::remove_if(members_.begin(), members_.end(), has_left), members_.end());
}

// Leaves the worst violators, `most` in all, and half in each direction if there are enough.
void WorkingSet::cut(std::vector<Candidate> (&lists)[2], size_t most) {
    const size_t down = std::min(lists[kMinus].size(), most / 2);
    const size_t up = std::min(lists[kPlus].size(), most - down);
    const size_t quotas[2] = {up, most - up};
    for (const size_t direction : {kPlus, kMinus}) {
        std::vector<Candidate>& list = lists[direction];
        if (list.size() <= quotas[direction]) continue;
        const auto end = list.begin() + static_cast<std::ptrdiff_t>(quotas[direction]);
        std::nth_element(list.begin(), end, list.end(),
                         [](Candidate a, Candidate b) { return a.violation > b.violation; });
        list.erase(end, list.end());
        is_complete_ = false;
    }
}

void WorkingSet::admit(size_t position) {
    if (states_[position] == kMember) return;
    if (states_[position] == kNew) {
        newcomers_.push_back(static_cast<Index>(position));
        ++seen_;
    }
    states_[position] = kMember;
    members_.push_back(static_cast<Index>(position));
}

}  // namespace cvsvm
