#pragma once

#include <vector>

#include "base/buffer.h"
#include "base/team.h"
#include "kernel/samples.h"

namespace cvsvm {

// Samples packed to be the columns of kernel tiles. The last is repeated to fill the last panel.
// Samples that have a table need no packing, and then serve only as rows of the same samples.
class Columns {
  public:
    Columns() = default;
    Columns(const Samples& samples, Span<const Index> members, Team& team) {
        assign(samples, members, team);
    }

    // Memory is reused.
    void assign(const Samples& samples, Span<const Index> members, Team& team);

    // A multiple of kPadding.
    size_t width() const { return width_; }

    // The number of columns that one call of `fill` had best cover.
    size_t good_width() const;

    // Roughly what a row of `fill` costs for the full width.
    double row_cycles() const {
        return static_cast<double>(width()) * (table_ ? 1 : kernel_->cycles(features_));
    }

    // out[r][t] = K(rows[r], column first + t), for columns up to `last`. Both are multiples of
    // kPadding, and there are at most kTileRows rows.
    void fill(Span<const Row* const> rows, size_t first, size_t last, float* const* out) const;

    // The same for the rows of these samples, from column `first` to the end, into whole rows.
    void fill_rows(const Samples& samples, Span<const Index> members, size_t first,
                   float* const* out) const;

  private:
    void look_up(Span<const Row* const> rows, size_t first, size_t last, float* const* out) const;
    const Kernel* kernel_ = nullptr;
    bool rounds_as_opencv_ = false;
    size_t features_ = 0, width_ = 0;
    Buffer<float> panels_;  // For a custom kernel, plain rows.
    std::vector<float> norms_;

    const KernelTable* table_ = nullptr;
    std::vector<Index> places_;  // In the table; padded.
    size_t consecutive_ = 0;     // How many of them follow on from the first.
};

}  // namespace cvsvm
