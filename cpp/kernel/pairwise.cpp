#include "kernel/pairwise.h"

#include <algorithm>

#include "kernel/columns.h"
#include "simd/arrays.h"

namespace cvsvm {

void pairwise_kernel(const Kernel& kernel, MatrixView a, MatrixView b, float* out, Team& team) {
    const Method method;
    Samples left, right;
    left.assign(kernel, method, a, Samples::Use::rows, team);
    right.assign(kernel, method, b, Samples::Use::columns, team);
    const Columns columns(right, index_range(0, b.rows), team);

    const size_t step = columns.good_width(), strips = divide_up(columns.width(), step);
    const double cycles = static_cast<double>(a.rows) * columns.row_cycles();
    team.for_each(divide_up(a.rows, kTileRows) * strips, cycles, [&](size_t tile) {
        const size_t top = tile / strips * kTileRows, height = std::min(kTileRows, a.rows - top);
        const size_t first = tile % strips * step, last = std::min(first + step, columns.width());
        const Buffer<float> padded(height * step);
        const Row* rows[kTileRows];
        float* values[kTileRows];
        for (size_t r = 0; r < height; ++r) {
            rows[r] = &left.row(top + r);
            values[r] = &padded[r * step];
        }
        columns.fill({rows, height}, first, last, values);
        for (size_t r = 0; r < height; ++r) {
            std::copy_n(values[r], std::min(last, b.rows) - first,
                        out + (top + r) * b.rows + first);
        }
    });
    const size_t size = a.rows * b.rows;
    if (loops<ArrayLoops>().first_non_finite(out, size) < size) report_non_finite(kernel);
}

}  // namespace cvsvm
