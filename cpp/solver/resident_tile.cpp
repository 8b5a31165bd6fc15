#include "solver/resident_tile.h"

#include <algorithm>

#include "simd/arrays.h"

namespace cvsvm {
namespace {

constexpr size_t kRowsAtOnce = 24;

// Room to grow, in an odd number of cache lines, so that rows do not fight for the same few sets.
// Old and new rows are both held during a move, so the last is made early.
size_t row_length_for(size_t width) {
    constexpr size_t kLongest = ResidentTile::kCapacity;
    const size_t length = std::min(2 * width, width + 1024);
    return round_up(5 * length > 4 * kLongest ? kLongest : length, kPadding) | kPadding;
}

}  // namespace

double ResidentTile::replace(Span<const char> stays, Span<const Index> newcomers) {
    const KernelContext& context = matrix_.context();
    const std::vector<Move> moves = close_ranks(stays);
    const size_t kept = members_.size();
    members_.insert(members_.end(), newcomers.begin(), newcomers.end());
    const std::vector<Index> samples = matrix_.samples_at(members_);
    columns_.assign(context.samples, samples, context.team);
    const size_t size = members_.size(), width = columns_.width();
    diagonal_.assign(width, 0);
    for (size_t m = 0; m < size; ++m) diagonal_[m] = context.diagonal[samples[m]];

    // Fresh memory is dear, so rows start short, and move house when the block outgrows them.
    const std::vector<float*> old_rows = rows_;
    std::unique_ptr<RowArena> old_arena;
    if (!arena_ || width > arena_->length()) {
        const size_t length = std::min(row_length_for(width), matrix_.size());
        old_arena = std::exchange(
            arena_, std::make_unique<RowArena>(context.cache, length, RowArena::kEssential));
        rows_.clear();
        spare_rows_.clear();
    }
    provide_rows();

    // The rows of newcomers are computed whole, and the others from the first panel with a
    // newcomer.
    const size_t first_new = newcomers.empty() ? width : kept / kPadding * kPadding;
    const double cycles =
        matrix_.tile_cycles(newcomers.size(), width) +
        matrix_.tile_cycles(kept, width - first_new) +
        static_cast<double>(kept * moves.size() + size * context.samples.features());
    const size_t new_batches = divide_up(newcomers.size(), kRowsAtOnce);
    context.team.for_each(new_batches + divide_up(kept, kRowsAtOnce), cycles, [&](size_t batch) {
        const bool is_new = batch < new_batches;
        const size_t first =
            is_new ? kept + batch * kRowsAtOnce : (batch - new_batches) * kRowsAtOnce;
        const size_t count = std::min(kRowsAtOnce, (is_new ? size : kept) - first);
        for (size_t m = first; m < std::min(first + count, kept); ++m) {
            float* row = old_rows[m];
            for (const auto [from, to] : moves) row[to] = row[from];
            if (old_arena) std::copy_n(row, kept, rows_[m]);
        }
        columns_.fill_rows(context.samples, {&samples[first], count}, is_new ? 0 : first_new,
                           &rows_[first]);
    });
    return cycles;
}

// The last members take the places of those that leave. Returns the moves that each row then needs.
std::vector<ResidentTile::Move> ResidentTile::close_ranks(Span<const char> stays) {
    for (size_t m = 0; m < stays.size(); ++m) {
        if (!stays[m]) spare_rows_.push_back(rows_[m]);
    }
    const auto kept = static_cast<Index>(std::count(stays.begin(), stays.end(), true));
    std::vector<Move> moves;
    for (Index to = 0, from = kept; to < kept; ++to) {
        if (stays[to]) continue;
        while (!stays[from]) ++from;
        members_[to] = members_[from];
        rows_[to] = rows_[from];
        moves.push_back({from++, to});
    }
    members_.resize(kept);
    rows_.resize(kept);
    return moves;
}

void ResidentTile::provide_rows() {
    while (rows_.size() < members_.size()) {
        if (spare_rows_.empty()) spare_rows_.push_back(arena_->allocate());
        rows_.push_back(spare_rows_.back());
        spare_rows_.pop_back();
    }
}

double ResidentTile::add_rows(const Changes& changes, double* out) const {
    const size_t width = columns_.width(), count = changes.positions.size();
    const auto cycles = static_cast<double>(count * width) / 2;
    Team& team = matrix_.context().team;
    const size_t part = round_up(divide_up(width, team.threads_for(cycles)), 4 * kPadding);
    team.for_ranges(width, part, cycles, [&](size_t first, size_t last) {
        std::vector<const float*> parts(count);
        for (size_t m = 0; m < count; ++m) parts[m] = rows_[changes.positions[m]] + first;
        loops<ArrayLoops>().add_rows(parts.data(), changes.weights.data(), count, out + first,
                                     last - first);
    });
    return cycles;
}

}  // namespace cvsvm
