#include "kernel/columns.h"

#include <algorithm>

#include "kernel/table.h"

namespace cvsvm {

void Columns::assign(const Samples& samples, Span<const Index> members, Team& team) {
    kernel_ = &samples.kernel();
    rounds_as_opencv_ = samples.method().rounds_as_opencv;
    features_ = samples.features();
    width_ = round_up(members.size(), kPadding);
    if ((table_ = samples.table())) {
        places_.resize(width_);
        for (size_t t = 0; t < width_; ++t)
            places_[t] = table_->place_of(members[std::min(t, members.size() - 1)]);
        for (consecutive_ = 0; consecutive_ < width_; ++consecutive_) {
            if (static_cast<size_t>(places_[consecutive_] - places_[0]) != consecutive_) break;
        }
        return;
    }
    norms_.resize(width_);
    panels_.ensure(width() * features_);

    const auto cycles = static_cast<double>(width() * features_);
    team.for_ranges(width(), 8 * kPadding, cycles, [&](size_t first, size_t last) {
        for (size_t t = first; t < last; t += kPadding) {
            const float* rows[kPadding];
            for (size_t r = 0; r < kPadding; ++r) {
                const Row& row = samples.row(members[std::min(t + r, members.size() - 1)]);
                rows[r] = row.values;
                norms_[t + r] = row.norm;
            }
            float* panel = &panels_[t * features_];
            if (kernel_->is(KernelType::custom)) {
                for (const float* row : rows) panel = std::copy_n(row, features_, panel);
            } else {
                loops<TileLoops>().pack(rows, features_, panel);
            }
        }
    });
}

size_t Columns::good_width() const {
    // A custom kernel has a large cost per call.
    return kernel_->is(KernelType::custom) ? 4096 : 128;
}

void Columns::fill(Span<const Row* const> rows, size_t first, size_t last,
                   float* const* out) const {
    if (table_) return look_up(rows, first, last, out);
    const float* panels = &panels_[first * features_];
    const size_t count = last - first;
    if (kernel_->is(KernelType::custom)) {
        const std::vector<float> copy = gather_rows(rows, features_);
        std::vector<float> values(rows.size() * count);
        kernel_->custom({copy.data(), rows.size(), features_}, {panels, count, features_},
                        values.data());
        for (size_t r = 0; r < rows.size(); ++r) std::copy_n(&values[r * count], count, out[r]);
        return;
    }
    const Tile tile{kernel_->formula, features_, rows.data(),    out, rows.size(), panels,
                    &norms_[first],   count,     width() - first};
    (rounds_as_opencv_ ? loops<OpenCvTileLoops>().fill : loops<TileLoops>().fill)(tile);
}

void Columns::look_up(Span<const Row* const> rows, size_t first, size_t last,
                      float* const* out) const {
    const size_t split = std::clamp(consecutive_, first, last);
    for (size_t r = 0; r < rows.size(); ++r) {
        const float* values = table_->row_of(rows[r]);
        std::copy_n(values + places_[first], split - first, out[r]);
        for (size_t t = split; t < last; ++t) out[r][t - first] = values[places_[t]];
    }
}

void Columns::fill_rows(const Samples& samples, Span<const Index> members, size_t first,
                        float* const* out) const {
    const Row* rows[kTileRows];
    float* parts[kTileRows];
    for (size_t r = 0; r < members.size(); ++r) rows[r] = &samples.row(members[r]);
    for (const size_t step = members.size() == 1 ? width() : 2 * good_width(); first < width();
         first += step) {
        for (size_t r = 0; r < members.size(); ++r) parts[r] = out[r] + first;
        fill({rows, members.size()}, first, std::min(first + step, width()), parts);
    }
}

}  // namespace cvsvm
