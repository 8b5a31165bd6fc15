#pragma once

#include <vector>

#include "kernel/matrix.h"
#include "solver/loops.h"

namespace cvsvm {

// The kernel values among the members of a working set.
//
// With kept rows, a row is gathered from the matrix's and extended as the set grows; in a small
// set, only when it is asked for. With single rows, the members are the whole matrix, and each row
// is computed or looked up when first asked for.
class BlockTile {
  public:
    BlockTile(KernelMatrix& matrix, size_t capacity);

    // The first `unchanged` members are as they were. The list is borrowed.
    void assign(Span<const Index> members, size_t unchanged);

    BlockRows rows();

    // Fetches it if need be.
    const float* row(size_t member);

  private:
    struct Storage {
        float* values = nullptr;
        size_t length = 0;  // How many are up to date.
    };

    bool gather(size_t member);
    void compute(size_t member);

    KernelMatrix& matrix_;
    Span<const Index> members_;
    RowArena arena_;
    std::vector<Storage> storage_;
    std::vector<const float*> ready_;
    std::vector<float> diagonal_;
    Columns columns_;  // The members, packed if a row has had to be computed.
    bool is_packed_ = false;
};

}  // namespace cvsvm
