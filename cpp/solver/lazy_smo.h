#pragma once

#include "solver/backlog.h"
#include "solver/candidates.h"
#include "solver/resident_tile.h"
#include "solver/smo.h"

namespace cvsvm {

// SMO for a matrix whose rows are too cheap, or too many, to keep.
//
// The free variables move in every round, so updating the whole residual would compute their rows
// over and over. Here they stay in the block, whose tile persists, and all the other variables wait
// in a backlog. A round recalls only as many as it takes to find some violators: a small part at
// first, when most are violators, and later just those near the margin. The rest are recalled to
// prove the solution, so a variable is brought up to date three or four times in all.
class LazySmo final : public Smo {
  public:
    using Smo::Smo;

    double run(double tolerance) override;

  private:
    size_t free_members() const;
    bool find_violators(Backlog& backlog, size_t wanted);
    void widen_search(Backlog& backlog, double tolerance);
    bool exchange(Backlog& backlog, size_t quota);
    bool solve_round(Backlog& backlog, double goal, double tolerance);
    std::optional<Changes> solve_whole(double goal, double tolerance);
    std::optional<Changes> solve_locally(double tolerance);

    ResidentTile tile_{matrix_};
    std::vector<Index> exact_;  // The variables that are not waiting; the members come first.
    double yield_ = 1;          // The share of violators among those last recalled.
    std::vector<char> has_moved_ = std::vector<char>(dual_.size());  // In its last round.

    // Whether the free variables have outgrown the block. Then they too must take turns: each round
    // picks the worst of all the suspects, and a member stays only while it keeps moving.
    bool is_crowded_ = false;
};

}  // namespace cvsvm
