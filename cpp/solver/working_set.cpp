#include "solver/working_set.h"

#include <algorithm>

#include "base/knob.h"

namespace cvsvm {

WorkingSet::WorkingSet(size_t problem_size, size_t capacity, bool rations_newcomers)
    : capacity_(capacity),
      rations_newcomers_(rations_newcomers),
      states_(problem_size, kNew),
      places_(problem_size) {}

void WorkingSet::select(const Dual& dual, const Extremes* extremes, const Levels& levels) {
    const size_t channels = dual.rule().channels;
    const size_t reserved = 2 * channels;
    const size_t ration =
        rations_newcomers_ ? std::max<size_t>(KNOB(R0, 24), seen_ * KNOB(RG, 0.25)) : capacity_;
    const auto gather = [&] {
        is_complete_ = true;
        find_candidates(dual, levels);
        cut(unknown_, ration);
        for (const size_t direction : {kPlus, kMinus}) {
            auto &known = known_[direction], &unknown = unknown_[direction];
            known.insert(known.end(), unknown.begin(), unknown.end());
        }
        return known_[kPlus].size() + known_[kMinus].size();
    };

    const auto free = static_cast<size_t>(
        std::count_if(members_.begin(), members_.end(), [&](Index i) { return is_free(dual[i]); }));
    const bool is_idle = members_.size() > KNOB(IDLE, 2) * free + 64;
    const bool is_full = members_.size() + capacity_ / 8 > capacity_ && capacity_ < dual.size();
    if (is_idle || is_full) start_again(dual);
    unchanged_ = is_idle || is_full ? 0 : members_.size();
    gather();

    newcomers_.clear();
    if (capacity_ < dual.size()) cut(known_, capacity_ - reserved - members_.size());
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
                auto& list = states_[i] == kNew && rations_newcomers_ ? unknown_ : known_;
                list[direction].push_back({static_cast<float>(sign * (rate - levels[c])), i});
            }
        }
    }
}

void WorkingSet::start_again(const Dual& dual) {
    size_t room = capacity_ * KNOB(KEEP, 0.5);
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
