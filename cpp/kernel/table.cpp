#include "kernel/table.h"

#include <algorithm>

#include "kernel/columns.h"

namespace cvsvm {

KernelTable::KernelTable(const Samples& samples, Span<const Index> layout, Team& team)
    : first_sample_(&samples.row(0)),
      size_(layout.size()),
      stride_(round_up(size_, kPadding) | kPadding),
      places_(samples.size()),
      values_(size_ * stride_) {
    for (size_t place = size_; place-- > 0;) places_[layout[place]] = static_cast<Index>(place);
    const Columns columns(samples, layout, team);

    // Bands of rows, from the diagonal on. A band reads all those columns, so tall ones are better,
    // but they share out worse and compute more values twice.
    const size_t band = std::clamp(size_ / 8 / kPadding * kPadding, kPadding, kTileRows);
    const double cycles = static_cast<double>(size_ * size_) * samples.value_cycles() / 2;
    team.for_ranges(size_, band, cycles, [&](size_t first, size_t last) {
        float* rows[kTileRows];
        for (size_t i = first; i < last; ++i) rows[i - first] = &values_[i * stride_];
        columns.fill_rows(samples, {&layout[first], last - first}, first, rows);
    });
    team.for_ranges(size_, band, static_cast<double>(size_ * size_) / 2,
                    [&](size_t first, size_t last) { mirror(first, last); });
}

// Completes a band's rows from the bands above it. Packing a panel is a transposition.
void KernelTable::mirror(size_t first, size_t last) {
    const auto pack = loops<TileLoops>().pack;
    for (size_t j = 0; j < first; j += kPadding) {
        const float* sources[kPadding];
        for (size_t r = 0; r < kPadding; ++r) sources[r] = &values_[(j + r) * stride_ + first];
        float panel[kTileRows * kPadding];
        pack(sources, last - first, panel);
        for (size_t i = first; i < last; ++i) {
            std::copy_n(panel + (i - first) * kPadding, kPadding, &values_[i * stride_ + j]);
        }
    }
}

}  // namespace cvsvm
