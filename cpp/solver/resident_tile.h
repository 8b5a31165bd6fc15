#pragma once

#include <memory>
#include <vector>

#include "kernel/matrix.h"
#include "solver/dual.h"

namespace cvsvm {

// All the kernel values among the members of a block that changes a part at a time.
class ResidentTile {
  public:
    static constexpr size_t kCapacity = 3584;  // That many members take 52 MB.

    explicit ResidentTile(const KernelMatrix& matrix) : matrix_(matrix) {}

    // Keeps the members for which `stays` is true, in any order, and appends the newcomers. Returns
    // roughly the cycles that it took.
    double replace(Span<const char> stays, Span<const Index> newcomers);

    const std::vector<Index>& members() const { return members_; }
    BlockRows rows() const { return {diagonal_.data(), rows_.data(), nullptr, nullptr}; }

    // As KernelMatrix::add_rows, but with rows and columns numbered as the members are. Returns
    // roughly the cycles that it took.
    double add_rows(const Changes& changes, double* out) const;

  private:
    struct Move {
        Index from, to;
    };

    std::vector<Move> close_ranks(Span<const char> stays);
    void provide_rows();

    const KernelMatrix& matrix_;
    std::vector<Index> members_;
    std::vector<float> diagonal_;
    Columns columns_;
    std::unique_ptr<RowArena> arena_;
    std::vector<float*> rows_, spare_rows_;
};

}  // namespace cvsvm
