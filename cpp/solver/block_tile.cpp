#include "solver/block_tile.h"

#include <algorithm>

namespace cvsvm {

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
    if (matrix_.access() != KernelMatrix::Access::streamed) return;

    pack();
    for (Storage& row : Span(storage_.data(), members.size())) {
        if (!row.values) row.values = arena_.allocate();
    }
    const double cycles = static_cast<double>(size) * columns_.row_cycles();
    matrix_.context().team.for_ranges(members.size(), 24, cycles,
                                      [&](size_t first, size_t last) { compute(first, last); });
}

void BlockTile::fetch(size_t member) {
    Storage& row = storage_[member];
    if (!row.values) row.values = arena_.allocate();

    const Index position = members_[member];
    const Span<const Index> missing = members_.slice(row.length, members_.size());
    if (matrix_.access() == KernelMatrix::Access::singly) {
        matrix_.copy_row(position, row.values);
    } else if (matrix_.gather(position, missing, row.values + row.length)) {
        std::fill(row.values + members_.size(), row.values + ready_.size(), 0.0f);
    } else {
        matrix_.context().team.checkpoint();
        pack();
        compute(member, member + 1);
    }
    row.length = members_.size();
    ready_[member] = row.values;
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
    }
    const size_t step = 2 * columns_.good_width();
    for (size_t t = 0; t < columns_.width(); t += step) {
        for (size_t m = first; m < last; ++m) out[m - first] = storage_[m].values + t;
        columns_.fill({rows, last - first}, t, std::min(t + step, columns_.width()), out);
    }
}

}  // namespace cvsvm
