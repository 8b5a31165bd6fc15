#pragma once

#include "solver/resident_tile.h"
#include "solver/smo.h"

namespace cvsvm {

// SMO among the members of a tile that is too large for the processor's cache.
//
// There a plain step waits on memory for two long rows, on one thread. So a round here solves a
// Neighbourhood. Moves among neighbours mostly cancel at a distance, so the others lose little by
// hearing of them late. Steps are then short, another thread prepares the next neighbourhood
// meanwhile, and all threads read the long rows.
class LocalSmo final : public Smo {
  public:
    // Whether it is quicker than plain steps on a tile of this many members.
    static bool suits(const KernelMatrix& matrix, size_t members);

    // `dual` has a variable for each of the tile's members. Its residual is kept exact.
    LocalSmo(KernelMatrix& matrix, const ResidentTile& tile, Dual& dual, const Levels& levels,
             Effort& effort, Progress& progress);

    double run(double tolerance) override;

    const Levels& levels() const { return levels_; }

  private:
    const ResidentTile& tile_;
};

}  // namespace cvsvm
