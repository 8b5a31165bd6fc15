#include "solver/block_tile.h"

#include <algorithm>

namespace cvsvm {

BlockTile::BlockTile(const KernelMatrix& matrix, size_t capacity)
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
}

void BlockTile::fetch(size_t member) {
    Storage& row = storage_[member];
    if (!row.values) row.values = arena_.allocate();

    const Index position = members_[member];
    if (matrix_.gather(position, members_.slice(row.length, members_.size()),
                       row.values + row.length)) {
        std::fill(row.values + members_.size(), row.values + ready_.size(), 0.0f);
    } else {
        const KernelContext& context = matrix_.context();
        if (!is_packed_) {
            std::vector<Index> samples;
            for (const Index other : members_) samples.push_back(matrix_.sample(other));
            columns_.assign(context.samples, samples, context.team);
            is_packed_ = true;
        }
        if (columns_.row_cycles() > 1e4) context.team.checkpoint();
        const Row* source = &context.samples.row(matrix_.sample(position));
        columns_.fill({&source, 1}, 0, columns_.width(), &row.values);
    }
    row.length = members_.size();
    ready_[member] = row.values;
}

}  // namespace cvsvm
