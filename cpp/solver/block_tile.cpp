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
    // Most rows of a fresh tile will be wanted, and making them now lets every thread take part.
    const bool is_streamed = matrix_.access() == Access::streamed;
    if (!is_streamed && (matrix_.access() == Access::singly || unchanged > 0 || size < 512)) return;
    if (is_streamed) pack();
    for (Storage& row : Span(storage_.data(), members.size())) {
        if (!row.values) row.values = arena_.allocate();
    }
    const auto cycles = static_cast<double>(2 * size * size);
    matrix_.context().team.for_ranges(members.size(), 24, cycles, [&](size_t first, size_t last) {
        if (is_streamed) return compute(first, last);
        for (size_t m = first; m < last; ++m) gather(m);
    });
}

void BlockTile::fetch(size_t member) {
    Storage& row = storage_[member];
    if (!row.values) row.values = arena_.allocate();
    if (matrix_.access() == Access::singly) {
        matrix_.copy_row(member, row.values);
        ready_[member] = row.values;
    } else if (!gather(member)) {
        matrix_.context().team.checkpoint();
        pack();
        compute(member, member + 1);
    }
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

void BlockTile::pack() {
    if (std::exchange(is_packed_, true)) return;
    std::vector<Index> samples;
    for (const Index position : members_) samples.push_back(matrix_.sample(position));
    columns_.assign(matrix_.context().samples, samples, matrix_.context().team);
}

void BlockTile::compute(size_t first, size_t last) {
    const Row* rows[kTileRows];
    float* out[kTileRows];
    for (size_t m = first; m < last; ++m) {
        rows[m - first] = &matrix_.context().samples.row(matrix_.sample(members_[m]));
        ready_[m] = storage_[m].values;
        storage_[m].length = members_.size();
    }
    const size_t step = 2 * columns_.good_width();
    for (size_t t = 0; t < columns_.width(); t += step) {
        for (size_t m = first; m < last; ++m) out[m - first] = storage_[m].values + t;
        columns_.fill({rows, last - first}, t, std::min(t + step, columns_.width()), out);
    }
}

}  // namespace cvsvm
