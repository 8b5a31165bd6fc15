#include "kernel/rows.h"

#include <algorithm>

#include "simd/arrays.h"

namespace cvsvm {
namespace {

// Rows that are used once are computed this many at a time, and never leave the nearest cache.
constexpr size_t kPassingRows = 48;

constexpr size_t kKeptWidth = 2048;  // Kept rows stream from memory best in long runs.

}  // namespace

KernelRows::KernelRows(const KernelContext& context, const Columns& columns, Index first_sample,
                       Index last_sample, double cache_share)
    : context_(context),
      columns_(columns),
      first_sample_(first_sample),
      kept_(last_sample - first_sample),
      arena_(context.cache, columns.width(), cache_share) {}

float* KernelRows::allocate() {
    const std::lock_guard lock(mutex_);
    return arena_.allocate();
}

const float* KernelRows::get(Index sample, float* scratch) {
    if (const float* row = find(sample)) return row;
    float* room = allocate();
    float* out = room ? room : scratch;
    const Row* row = &context_.samples.row(sample);
    compute({&row, 1}, {&out, 1});
    if (room) publish(sample, room);
    return out;
}

void KernelRows::keep(Span<const Index> samples, std::array<KernelRows*, 2> owners) {
    const auto owner_of = [&](Index sample) { return owners[!owners[0]->covers(sample)]; };
    for (size_t next = 0; next < samples.size();) {
        Index batch[kTileRows];
        const Row* rows[kTileRows];
        float* out[kTileRows];
        size_t count = 0;
        for (; next < samples.size() && count < kTileRows; ++next) {
            KernelRows& owner = *owner_of(samples[next]);
            if (owner.find(samples[next]) || !(out[count] = owner.allocate())) continue;
            batch[count] = samples[next];
            rows[count++] = &owner.context_.samples.row(samples[next]);
        }
        if (count > 0) owners[0]->compute({rows, count}, {out, count});
        for (size_t r = 0; r < count; ++r) owner_of(batch[r])->publish(batch[r], out[r]);
    }
}

void KernelRows::compute(Span<const Row* const> rows, Span<float* const> out) const {
    const double cycles = static_cast<double>(rows.size() + 2) * columns_.row_cycles();
    const size_t step = columns_.good_width() * (rows.size() < 8 ? 4 : 1);
    context_.team.for_ranges(columns_.width(), step, cycles, [&](size_t first, size_t last) {
        float* parts[kTileRows];
        for (size_t r = 0; r < rows.size(); ++r) parts[r] = out[r] + first;
        columns_.fill(rows, first, last, parts);
    });
}

void KernelRows::add(Span<const Index> samples, Span<const double> weights, double* out) const {
    std::vector<const float*> kept(samples.size());
    std::transform(samples.begin(), samples.end(), kept.begin(), [&](Index s) { return find(s); });
    const auto absent = static_cast<size_t>(std::count(kept.begin(), kept.end(), nullptr));
    const double cycles = static_cast<double>(absent) * columns_.row_cycles() +
                          static_cast<double>(samples.size() * columns_.width()) / 2;
    const size_t strip = absent > 0 ? columns_.good_width() : kKeptWidth;
    const size_t most = absent > 0 ? 4 * strip : strip;
    const auto add_rows = loops<ArrayLoops>().add_rows;

    context_.team.for_parts(
        columns_.width(), strip / 2, most, cycles, [&](size_t first, size_t last) {
            const size_t stride = std::min(strip, last - first);
            Buffer<float> scratch;
            if (absent > 0) scratch.ensure(std::min(absent, kPassingRows) * stride);
            for (size_t start = 0; start < samples.size(); start += kPassingRows) {
                if (start % (4 * kPassingRows) == kPassingRows) context_.team.checkpoint();
                const size_t count = std::min(kPassingRows, samples.size() - start);
                const float* values[kPassingRows];
                const Row* rows[kPassingRows];
                float* computed[kPassingRows];
                size_t missing = 0;
                for (size_t m = 0; m < count; ++m) {
                    if (kept[start + m]) continue;
                    rows[missing] = &context_.samples.row(samples[start + m]);
                    values[m] = computed[missing] = &scratch[missing * stride];
                    ++missing;
                }
                for (size_t t = first; t < last; t += strip) {
                    const size_t width = std::min(strip, last - t);
                    for (size_t m = 0; m < count && missing < count; ++m) {
                        if (kept[start + m]) values[m] = kept[start + m] + t;
                    }
                    if (missing > 0) columns_.fill({rows, missing}, t, t + width, computed);
                    add_rows(values, &weights[start], count, out + t, width);
                }
            }
        });
}

}  // namespace cvsvm
