#pragma once

#include <algorithm>
#include <cmath>

#include "base/team.h"

namespace cvsvm {

// What a solve has spent and may spend. Work is in rough processor cycles, counted from the sizes
// of things and never from a clock or the state of the cache, so that results are repeatable.
struct Effort {
    double work = 0;
    double work_limit = HUGE_VAL;
    double steps = 0;
    double step_limit = HUGE_VAL;
    double peak = 0;  // The largest term that has ever been part of a residual.

    bool is_spent() const { return work >= work_limit || steps >= step_limit; }
};

// Reports one solve's share of a call's progress, by how far the gap has fallen on a log scale.
class Progress {
  public:
    Progress(Team& team, double share, double goal) : team_(team), share_(share), goal_(goal) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { reach(1); }

    void at_gap(double gap) {
        largest_gap_ = std::max(largest_gap_, gap);
        if (gap > goal_) reach(std::log(largest_gap_ / gap) / std::log(largest_gap_ / goal_));
    }

  private:
    void reach(double fraction) {
        if (!(fraction > done_)) return;
        team_.advance((fraction - done_) * share_);
        done_ = fraction;
    }

    Team& team_;
    const double share_, goal_;
    double largest_gap_ = 0, done_ = 0;
};

}  // namespace cvsvm
