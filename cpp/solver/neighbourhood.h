#pragma once

#include <vector>

#include "solver/resident_tile.h"

namespace cvsvm {

// A few hundred of a tile's members with their own kernel values: those nearest to a bad violator,
// and some violators from elsewhere. Members are numbered by their places in the tile.
class Neighbourhood {
  public:
    // `dual` has a variable for each of the tile's members.
    Neighbourhood(const KernelMatrix& matrix, const ResidentTile& tile, const Dual& dual);

    // Chooses anew, away from `pending`, whose violators are about to be dealt with. The most
    // violating pair is always chosen, and there must be one. `extremes` and `levels` are by
    // channel. Returns roughly the cycles that it took.
    double choose(const Extremes* extremes, const Levels& levels, const Neighbourhood& pending);

    const std::vector<Index>& members() const { return members_; }
    BlockRows rows() const { return {diagonal_.data(), rows_.data(), nullptr, nullptr}; }

  private:
    void add_violators(const Extremes& found, size_t channel, double level,
                       const Neighbourhood& pending);
    void admit_neighbours(const Levels& levels);
    void admit(size_t member);
    double compute_rows();

    const KernelMatrix& matrix_;
    const ResidentTile& tile_;
    const Dual& dual_;
    std::vector<Index> members_, violators_, places_;
    std::vector<char> is_member_;
    Columns columns_;
    Buffer<float> values_;
    std::vector<float*> rows_;
    std::vector<float> diagonal_;
};

}  // namespace cvsvm
