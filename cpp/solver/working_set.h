#pragma once

#include <vector>

#include "kernel/matrix.h"
#include "solver/candidates.h"
#include "solver/dual.h"

namespace cvsvm {

// The variables that a round of EagerSmo works on.
//
// With single rows it is all of them. With kept rows it grows by the worst violators while it can,
// so that its kernel tile stays valid; newcomers cost a row each and are admitted a few at a time,
// because most early violators stop violating once others have moved. When it is full or mostly
// idle, it starts again from its newest free members.
class WorkingSet {
  public:
    WorkingSet(size_t problem_size, KernelMatrix::Access access);

    size_t capacity() const { return capacity_; }

    // `extremes` and `levels` are by channel. The most violating pair is always chosen.
    void select(const Dual& dual, const Extremes* extremes, const Levels& levels);

    const std::vector<Index>& members() const { return members_; }

    // How many members are where they were before the last `select`: all of the old ones, or none.
    size_t unchanged() const { return unchanged_; }

    // The members that have never been members before.
    const std::vector<Index>& newcomers() const { return newcomers_; }

    // Whether the last `select` took every violator.
    bool is_complete() const { return is_complete_; }

  private:
    enum State : std::uint8_t { kNew, kSeen, kMember };

    void adjust_spread(const Dual& dual);
    void find_candidates(const Dual& dual, const Levels& levels);
    void make_room(const Dual& dual);
    void cut(Candidates& candidates, size_t most);
    void admit(size_t position);

    const KernelMatrix::Access access_;
    const size_t capacity_;
    std::vector<State> states_;
    std::vector<Index> members_, by_age_, newcomers_, places_;
    Candidates known_, unknown_;
    size_t unchanged_ = 0, seen_ = 0, rounds_ = 0;
    double spread_ = 0;  // The share of each quota that goes to violators other than the worst.
    // The latest admitted, and their coefficients then.
    std::vector<std::pair<Index, double>> on_trial_;
    bool is_complete_ = false;
};

}  // namespace cvsvm
