#include "solver/block_tile.h"

#include <algorithm>

namespace cvsvm {

using Access = KernelMatrix::Access;

BlockTile::BlockTile(KernelMatrix& matrix, size_t capacity)
    : matrix_(matrix), arena_(matrix.context().cache, capacity, RowArena::kEssential) {}

void BlockTile::assign(Span<const Index> members, size_t unchanged) {
    members_ = members;
    if (unchanged == members.size()) return;
    if (unchanged == 0) {
        arena_.reset();
        storage_.clear();
    }
    const size_t size = round_up(members.size(), kPadding);
    storage_.resize(size);
    ready_.assign(size, nullptr);
    diagonal_.resize(size);
    for (size_t m = unchanged; m < members.size(); ++m) {
        diagonal_[m] = matrix_.context().diagonal[matrix_.sample(members[m])];
    }
    is_packed_ = false;
    // Most rows of a large tile will be wanted, and making them now lets every thread take part.
    if (matrix_.access() == Access::singly || size < 512) return;
    for (Storage& row : Span(storage_.data(), members.size())) {
        if (!row.values) row.values = arena_.allocate();
    }
    const auto cycles = static_cast<double>(2 * size * (size - unchanged));
    matrix_.context().team.for_ranges(members.size(), 24, cycles, [&](size_t first, size_t last) {
        for (size_t m = first; m < last; ++m) gather(m);
    });
}

BlockRows BlockTile::rows() {
    const auto fetch = [](void* tile, size_t member) {
        static_cast<BlockTile*>(tile)->row(member);
    };
    return {diagonal_.data(), ready_.data(), fetch, this};
}

const float* BlockTile::row(size_t member) {
    if (ready_[member] || (ready_[member] = matrix_.tabulated_row(member))) return ready_[member];
    Storage& row = storage_[member];
    if (!row.values) row.values = arena_.allocate();
    if (matrix_.access() == Access::singly) {
        matrix_.copy_row(member, row.values);
    } else if (!gather(member)) {
        compute(member);
    }
    return ready_[member] = row.values;
}

// Brings a row up to date from the matrix's, if that is kept.
bool BlockTile::gather(size_t member) {
    Storage& row = storage_[member];
    const Span<const Index> missing = members_.slice(row.length, members_.size());
    if (!matrix_.gather(members_[member], missing, row.values + row.length)) return false;
    std::fill(row.values + members_.size(), row.values + ready_.size(), 0.0f);
    row.length = members_.size();
    ready_[member] = row.values;
    return true;
}

void BlockTile::compute(size_t member) {
    const KernelContext& context = matrix_.context();
    context.team.checkpoint();
    if (!std::exchange(is_packed_, true)) {
        columns_.assign(context.samples, matrix_.samples_at(members_), context.team);
    }
    const Index sample = matrix_.sample(members_[member]);
    columns_.fill_rows(context.samples, {&sample, 1}, 0, &storage_[member].values);
    storage_[member].length = members_.size();
}

}  // namespace cvsvm
