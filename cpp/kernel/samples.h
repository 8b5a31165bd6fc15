#pragma once

#include <vector>

#include "base/buffer.h"
#include "base/team.h"
#include "kernel/kernel.h"

namespace cvsvm {

class KernelTable;

// Samples made ready to be the rows of kernel tiles. It borrows the kernel, method and matrix.
class Samples {
  public:
    // Only rows of tiles need their nonzero features listed.
    enum class Use { rows, columns };

    Samples() = default;

    // Sample i becomes row order[i] of the matrix, or row i if `order` is empty. Memory is reused.
    void assign(const Kernel& kernel, const Method& method, MatrixView matrix, Use use, Team& team,
                Span<const Index> order = {});

    const Kernel& kernel() const { return *kernel_; }
    const Method& method() const { return *method_; }
    size_t size() const { return rows_.size(); }
    size_t features() const { return matrix_.cols; }
    // From now on, values among these samples are looked up in the table, which is borrowed.
    void use(const KernelTable& table) { table_ = &table; }
    const KernelTable* table() const { return table_; }

    // Roughly what a kernel value costs, given the zeros that are skipped.
    double value_cycles() const { return table_ ? 1 : kernel_->cycles(visited_features_); }

    const Row& row(size_t i) const { return rows_[i]; }

    // Sample i as the caller gave it, not centred.
    const float* original(size_t i) const { return matrix_.row(order_.empty() ? i : order_[i]); }

    // K(x, x) of each sample. Throws InputError if one is not finite.
    std::vector<float> diagonal(Team& team) const;

  private:
    size_t prepare(size_t i, Use use);
    void list_nonzeros(size_t i);

    const Kernel* kernel_ = nullptr;
    const Method* method_ = nullptr;
    const KernelTable* table_ = nullptr;
    MatrixView matrix_;
    Span<const Index> order_;
    size_t visited_features_ = 0;  // By the mean row.
    std::vector<Row> rows_;
    Buffer<float> centred_;
    std::vector<size_t> list_starts_;  // By sample, in nonzeros_.
    Buffer<Nonzero> nonzeros_;
    Buffer<std::uint32_t> block_starts_;
};

// Copies the rows to make one matrix for a custom kernel.
std::vector<float> gather_rows(Span<const Row* const> rows, size_t features);

}  // namespace cvsvm
