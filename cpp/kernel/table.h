#pragma once

#include "base/buffer.h"
#include "kernel/samples.h"

namespace cvsvm {

// Every kernel value among a modest number of samples.
//
// Computing them all at once runs at the full rate of the processor on every thread, and needs only
// one of each two. So it beats computing rows on demand if a fair share would be demanded.
class KernelTable {
  public:
    // `layout` gives the sample at each place. It lists them all in order, and may repeat some.
    KernelTable(const Samples& samples, Span<const Index> layout, Team& team);

    const float* row(size_t place) const { return &values_[place * stride_]; }

    Index place_of(Index sample) const { return places_[sample]; }
    const float* row_of(const Row* sample) const { return row(places_[sample - first_sample_]); }

  private:
    void mirror(size_t first, size_t last);

    const Row* first_sample_;
    size_t size_, stride_;
    std::vector<Index> places_;
    Buffer<float> values_;
};

}  // namespace cvsvm
