#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <vector>

#include "kernel/cache.h"
#include "kernel/columns.h"

namespace cvsvm {

// What all the kernel matrices of one training call share.
struct KernelContext {
    const Samples& samples;
    const std::vector<float>& diagonal;
    Cache& cache;
    Team& team;

    bool is_linear() const { return samples.kernel().is(KernelType::linear); }
};

// The kernel rows of a range of samples against one set of columns, kept as far as the cache
// allows. Threads may share it; at worst two of them compute the same row.
class KernelRows {
  public:
    // Rows are kept while no more than `cache_share` of the cache is in use. `add` also takes
    // samples from outside the range.
    KernelRows(const KernelContext& context, const Columns& columns, Index first_sample,
               Index last_sample, double cache_share);

    // Null unless the row is kept.
    const float* find(Index sample) const {
        return covers(sample) ? kept_[sample - first_sample_].load(std::memory_order_acquire)
                              : nullptr;
    }

    // The kept row, or else the row computed into `scratch`.
    const float* get(Index sample, float* scratch);

    // Computes and keeps these rows, as far as there is room, each with the owner whose range it is
    // in. The owners have the same columns, which are then read once; the second may be null.
    static void keep(Span<const Index> samples, std::array<KernelRows*, 2> owners);

    // Keeps the row that write(float*) produces, if there is room.
    template <class Write>
    void keep(Index sample, const Write& write) {
        if (float* row = allocate()) {
            write(row);
            publish(sample, row);
        }
    }

    // out += the sum of weights[m] times the row of samples[m]. The result is the same to the last
    // bit whichever rows are kept.
    void add(Span<const Index> samples, Span<const double> weights, double* out) const;

  private:
    bool covers(Index sample) const {
        return static_cast<size_t>(sample - first_sample_) < kept_.size();
    }
    float* allocate();
    void publish(Index sample, const float* row) {
        kept_[sample - first_sample_].store(row, std::memory_order_release);
    }
    void compute(Span<const Row* const> rows, Span<float* const> out) const;

    const KernelContext context_;
    const Columns& columns_;
    const Index first_sample_;
    std::vector<std::atomic<const float*>> kept_;
    std::mutex mutex_;  // Guards the arena.
    RowArena arena_;
};

}  // namespace cvsvm
