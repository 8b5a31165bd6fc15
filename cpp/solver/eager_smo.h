#pragma once

#include "solver/block_tile.h"
#include "solver/smo.h"
#include "solver/working_set.h"

namespace cvsvm {

// SMO for a matrix whose rows are kept. After each round it takes the rows of the variables that
// moved off the whole residual. When most variables have settled at a bound and many steps are
// still to come, the rest are solved as a smaller problem of the same kind.
class EagerSmo final : public Smo {
  public:
    using Smo::Smo;

    double run(double tolerance) override;

  private:
    bool solve_round(double tolerance);
    bool may_shrink() const;
    bool solve_shrunk(const std::vector<Index>& positions, double tolerance);
    bool apply(Span<const Index> positions, const std::vector<Variable>& variables);

    WorkingSet working_set_{dual_.size(), matrix_.access()};
    BlockTile tile_{matrix_, working_set_.capacity()};
    double rows_unpaid_ = static_cast<double>(dual_.size());
    bool is_crawling_ = false;  // Whether the last block ran out of steps.
};

}  // namespace cvsvm
