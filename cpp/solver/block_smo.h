#pragma once

#include "kernel/matrix.h"
#include "solver/block_tile.h"
#include "solver/dual.h"
#include "solver/effort.h"
#include "solver/working_set.h"

namespace cvsvm {

// Minimises the programme of variable.h a block of variables at a time.
//
// A round picks violators, runs SMO on them alone with their small dense kernel tile, and then
// takes the rows of just those that moved off the residual. When most variables have settled at a
// bound, the rest are solved as a smaller problem of the same kind, in the same way.
class BlockSmo {
  public:
    BlockSmo(KernelMatrix& matrix, Dual& dual, Effort& effort, Progress& progress);

    // Runs until the gap is within `tolerance`, the effort is spent or rounding stops every step.
    // Returns the gap. It may be called again, also after the dual has been changed.
    double run(double tolerance);

  private:
    double measure();
    bool solve_block(double gap, double tolerance);
    bool may_shrink() const;

    bool solve_shrunk(const std::vector<Index>& positions, double tolerance);
    std::optional<Changes> adopt(Span<const Index> positions,
                                 const std::vector<Variable>& variables);
    void update_residual(const Changes& changes);

    KernelMatrix& matrix_;
    Dual& dual_;
    Effort& effort_;
    Progress& progress_;

    WorkingSet working_set_;
    BlockTile tile_;
    double rows_unpaid_ = static_cast<double>(dual_.size());
    bool is_crawling_ = false;  // Whether the last block ran out of steps.
    Extremes extremes_[2] = {};
    Levels levels_{NAN, NAN};

    // The working set's share of the dual.
    std::vector<Variable> variables_;
    std::vector<double> residual_;
    Buffer<float> scratch_;
};

}  // namespace cvsvm
