#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kernel/rows.h"

namespace cvsvm {

// Some samples, in ascending order, with their kernel values among themselves. A class is a group
// that serves every pair it is in.
struct Group {
    Group(const KernelContext& context, std::vector<Index> samples, double cache_share);

    const std::vector<Index> members;
    const Columns columns;
    KernelRows rows;
};

// The kernel matrix of one problem: one group, or two side by side. Each group is padded, so some
// positions repeat a sample; a problem gives those no room to move. Threads may share a matrix.
class KernelMatrix {
  public:
    // Which of its values other problems will want too: none, those within a group, or all.
    enum class Sharing { none, groups, all };

    // How its rows are best used.
    enum class Access {
        singly,    // The columns stay in the processor's cache, so one row at a time is efficient.
        kept,      // Rows are dear: compute them in batches, and keep them.
        streamed,  // Rows are cheap, or hardly needed: compute values as they are used.
    };

    KernelMatrix(const KernelContext& context, Group& first, Group* second, Sharing sharing);

    // The rows and columns of `parent` at these ascending positions.
    KernelMatrix(const KernelMatrix& parent, Span<const Index> positions);

    const KernelContext& context() const { return context_; }
    size_t size() const { return samples_.size(); }
    Index sample(size_t position) const { return samples_[position]; }

    std::vector<Index> samples_at(Span<const Index> positions) const;

    size_t group_count() const { return groups_[1] ? 2 : 1; }
    size_t group_start(size_t g) const { return g == 0 ? 0 : split_; }
    const Group& group(size_t g) const { return *groups_[g]; }

    Access access() const { return access_; }

    // Computes the rows at these positions together, which is quicker than singly, and keeps them.
    void keep(Span<const Index> positions);

    // The part of a row that lies in group g. `scratch` is used if the row cannot be kept.
    const float* row(size_t position, size_t g, float* scratch) {
        return blocks_[position >= split_][g]->get(samples_[position], scratch);
    }

    // The whole row, if it is in a table just as it is; or else null.
    const float* tabulated_row(size_t position) const;

    // Writes the whole row, and keeps only the parts of it that other problems share.
    void copy_row(size_t position, float* out);

    // out[t] = K(position, positions[t]). Returns false, and does nothing, if the row is not kept.
    bool gather(size_t position, Span<const Index> positions, float* out) const;

    // out += the sum of weights[m] times the row at positions[m].
    void add_rows(Span<const Index> positions, Span<const double> weights, double* out) const;

    // That sum at the positions `columns` only. No row is looked up or kept.
    std::vector<double> sum_rows_at(Span<const Index> positions, Span<const double> weights,
                                    Span<const Index> columns) const;

    // Roughly what that costs, and what a tile of values does.
    double sum_cycles(size_t rows, size_t columns) const;
    double tile_cycles(size_t rows, size_t columns) const;

  private:
    std::vector<double> linear_sum_at(Span<const Index> positions, Span<const double> weights,
                                      Span<const Index> columns) const;
    void lay_out();
    Access best_access() const;
    bool is_better_streamed() const;

    const KernelContext context_;
    const Sharing sharing_ = Sharing::none;
    const KernelMatrix* parent_ = nullptr;
    std::vector<Index> positions_in_parent_;
    std::optional<Group> own_group_;
    std::optional<KernelRows> across_[2];
    Group* groups_[2] = {};
    KernelRows* blocks_[2][2] = {};  // By the row's group, then the column's.
    std::vector<Index> samples_;
    size_t split_ = 0;
    Access access_;
};

// How much of the cache each kind of row may fill, so that the shorter-lived and more intensely
// used kinds always find room.
constexpr double kClassShare = 0.6, kPairShare = 0.85, kShrunkShare = 1;

}  // namespace cvsvm
