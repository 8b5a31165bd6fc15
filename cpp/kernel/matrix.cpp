#include "kernel/matrix.h"

#include <algorithm>

#include "kernel/table.h"
#include "simd/arrays.h"

namespace cvsvm {
namespace {

constexpr size_t kMostSingly = 3072;  // A solver holds up to its square in values.

}  // namespace

Group::Group(const KernelContext& context, std::vector<Index> samples, double cache_share)
    : members(std::move(samples)),
      columns(context.samples, members, context.team),
      rows(context, columns, members.front(), members.back() + 1, cache_share) {}

KernelMatrix::KernelMatrix(const KernelContext& context, Group& first, Group* second,
                           Sharing sharing)
    : context_(context), sharing_(sharing), groups_{&first, second} {
    lay_out();
}

KernelMatrix::KernelMatrix(const KernelMatrix& parent, Span<const Index> positions)
    : context_(parent.context_),
      parent_(&parent),
      positions_in_parent_(positions.begin(), positions.end()) {
    groups_[0] = &own_group_.emplace(context_, parent.samples_at(positions), kShrunkShare);
    lay_out();
    positions_in_parent_.resize(size(), positions[positions.size() - 1]);
}

void KernelMatrix::lay_out() {
    for (size_t g = 0; g < group_count(); ++g) {
        const std::vector<Index>& members = groups_[g]->members;
        const size_t end = samples_.size() + groups_[g]->columns.width();
        samples_.insert(samples_.end(), members.begin(), members.end());
        samples_.resize(end, members.back());
        blocks_[g][g] = &groups_[g]->rows;
        if (group_count() == 2) {
            blocks_[g][1 - g] = &across_[g].emplace(
                context_, groups_[1 - g]->columns, members.front(), members.back() + 1, kPairShare);
        }
    }
    split_ = groups_[0]->columns.width();

    access_ = best_access();
}

KernelMatrix::Access KernelMatrix::best_access() const {
    constexpr size_t kCachedFloats = 90000;  // Packed columns that a second-level cache holds.
    const Samples& samples = context_.samples;
    if (samples.table()) return Access::singly;
    if (!parent_ && is_better_streamed()) return Access::streamed;
    const bool is_cached = !samples.kernel().custom && size() * samples.features() <= kCachedFloats;
    return size() <= kMostSingly && (is_cached || sharing_ == Sharing::all) ? Access::singly
                                                                            : Access::kept;
}

// Streaming computes a value about three times. Keeping it means faulting its memory in and reading
// it a few times, but then it may serve other problems too.
bool KernelMatrix::is_better_streamed() const {
    constexpr double kDearCycles = 16, kDearCyclesIfShared = 10;
    constexpr size_t kDearToPack = 256;  // Streaming packs a sample anew for each update.
    const Samples& samples = context_.samples;
    const size_t features = samples.features();
    if (sharing_ == Sharing::all && size() <= 2 * kMostSingly) return false;

    // Outside its block, LINEAR needs no kernel values at all.
    const size_t most_linear_unstreamed = sharing_ == Sharing::none ? 1200 : 1900;
    if (context_.is_linear()) return size() > most_linear_unstreamed && features <= size();

    const size_t most_unstreamed = 1800 + 10 * features;
    if (samples.kernel().custom || features > kDearToPack || size() <= most_unstreamed)
        return false;
    if (sharing_ == Sharing::none) return samples.value_cycles() < kDearCycles;
    return size() > kMostSingly && samples.value_cycles() < kDearCyclesIfShared;
}

void KernelMatrix::keep(Span<const Index> positions) {
    if (context_.samples.table()) return;
    for (const Index position : positions) {
        const Index sample = samples_[position];
        if (parent_ && !blocks_[0][0]->find(sample)) {
            const Index source = positions_in_parent_[position];
            if (parent_->gather(source, {}, nullptr)) {
                blocks_[0][0]->keep(sample, [&](float* row) {
                    parent_->gather(source, positions_in_parent_, row);
                });
            }
        }
    }
    const std::vector<Index> samples = samples_at(positions);
    for (size_t g = 0; g < group_count(); ++g)
        KernelRows::keep(samples, {blocks_[0][g], blocks_[1][g]});
}

const float* KernelMatrix::tabulated_row(size_t position) const {
    const KernelTable* table = context_.samples.table();
    const size_t members =
        groups_[0]->members.size() + (groups_[1] ? groups_[1]->members.size() : 0);
    return table && !parent_ && members == context_.samples.size() ? table->row(position) : nullptr;
}

void KernelMatrix::copy_row(size_t position, float* out) {
    if (parent_ && parent_->gather(positions_in_parent_[position], positions_in_parent_, out))
        return;
    const size_t own = position >= split_;
    for (size_t g = 0; g < group_count(); ++g) {
        const Columns& columns = groups_[g]->columns;
        float* part = out + group_start(g);
        const bool is_shared =
            sharing_ == Sharing::all || (sharing_ == Sharing::groups && g == own);
        if (is_shared && !context_.samples.table()) {
            const float* kept = row(position, g, part);
            if (kept != part) std::copy_n(kept, columns.width(), part);
        } else {
            const Row* source = &context_.samples.row(samples_[position]);
            columns.fill({&source, 1}, 0, columns.width(), &part);
        }
    }
}

bool KernelMatrix::gather(size_t position, Span<const Index> positions, float* out) const {
    const auto& blocks = blocks_[position >= split_];
    const float* parts[2] = {blocks[0]->find(samples_[position]), nullptr};
    parts[1] = blocks[1] ? blocks[1]->find(samples_[position]) : parts[0];
    if (!parts[0] || !parts[1]) return false;
    if (group_count() == 1) {
        for (const Index column : positions) *out++ = parts[0][column];
        return true;
    }
    // Choosing the part by arithmetic, because a branch here is unpredictable.
    const size_t split = split_;
    const std::uintptr_t bases[2] = {
        reinterpret_cast<std::uintptr_t>(parts[0]),
        reinterpret_cast<std::uintptr_t>(parts[1]) - split * sizeof(float)};
    for (const size_t column : positions) {
        *out++ = *reinterpret_cast<const float*>(bases[column >= split] + column * sizeof(float));
    }
    return true;
}

void KernelMatrix::add_rows(Span<const Index> positions, Span<const double> weights,
                            double* out) const {
    std::vector<Index> samples;
    std::vector<double> factors;
    samples.reserve(positions.size());
    factors.reserve(positions.size());
    for (size_t h = 0; h < group_count(); ++h) {
        samples.clear();
        factors.clear();
        for (size_t m = 0; m < positions.size(); ++m) {
            if ((static_cast<size_t>(positions[m]) >= split_) != (h == 1)) continue;
            samples.push_back(samples_[positions[m]]);
            factors.push_back(weights[m]);
        }
        for (size_t g = 0; g < group_count() && !samples.empty(); ++g) {
            blocks_[h][g]->add(samples, factors, out + group_start(g));
        }
    }
}

std::vector<double> KernelMatrix::sum_rows_at(Span<const Index> positions,
                                              Span<const double> weights,
                                              Span<const Index> columns) const {
    if (context_.is_linear()) return linear_sum_at(positions, weights, columns);
    const Columns packed(context_.samples, samples_at(columns), context_.team);
    const KernelRows rows(context_, packed, 0, 0, 0);
    std::vector<double> sums(packed.width());
    rows.add(samples_at(positions), weights, sums.data());
    return sums;
}

// By way of the weighted sum of the rows' samples, which needs no kernel value.
std::vector<double> KernelMatrix::linear_sum_at(Span<const Index> positions,
                                                Span<const double> weights,
                                                Span<const Index> columns) const {
    const ArrayLoops& arrays = loops<ArrayLoops>();
    const auto values_at = [&](Index i) { return context_.samples.row(samples_[i]).values; };
    std::vector<const float*> rows(positions.size());
    std::transform(positions.begin(), positions.end(), rows.begin(), values_at);
    std::vector<double> w(context_.samples.features()), sums(columns.size());
    arrays.add_rows(rows.data(), weights.data(), rows.size(), w.data(), w.size());
    context_.team.for_ranges(
        columns.size(), 256, sum_cycles(0, columns.size()), [&](size_t first, size_t last) {
            for (size_t m = first; m < last; ++m)
                sums[m] = arrays.dot_mixed(values_at(columns[m]), w.data(), w.size());
        });
    return sums;
}

double KernelMatrix::sum_cycles(size_t rows, size_t columns) const {
    if (!context_.is_linear()) return tile_cycles(rows, columns);
    return static_cast<double>((rows + columns) * (context_.samples.features() / 2 + 30));
}

double KernelMatrix::tile_cycles(size_t rows, size_t columns) const {
    return static_cast<double>(rows * round_up(columns, kPadding)) *
           context_.samples.value_cycles();
}

std::vector<Index> KernelMatrix::samples_at(Span<const Index> positions) const {
    std::vector<Index> samples(positions.size());
    std::transform(positions.begin(), positions.end(), samples.begin(),
                   [&](Index i) { return samples_[i]; });
    return samples;
}

}  // namespace cvsvm
