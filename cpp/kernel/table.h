#pragma once

#include "base/buffer.h"
#include "kernel/samples.h"

namespace cvsvm {

// Every kernel value among a modest number of samples.
//
// Computing them all at once runs at the full rate of the processor on every thread, and needs only
// one of each two. So it beats computing rows on demand if much over a quarter would be demanded.
class KernelTable {
  public:
    KernelTable(const Samples& samples, Team& team);

    // The values of one of those samples. At least kPadding zeros or repeats follow them.
    const float* values_of(const Row* row) const { return &values_[(row - first_row_) * stride_]; }

  private:
    void mirror(size_t first, size_t last);

    const Row* first_row_;
    size_t stride_;
    Buffer<float> values_;
};

}  // namespace cvsvm
