// The memory that holds kernel rows.
//
// A row stays until its owner ends, and once the limit is reached further rows are computed each
// time they are needed. The solver sweeps its rows in cycles, for which that beats evicting the
// least recently used, and it lets threads share rows without locks.
#pragma once

#include <mutex>
#include <vector>

#include "base/buffer.h"

namespace cvsvm {

// The limit for each call, in bytes.
size_t cache_size();
void set_cache_size(size_t bytes);

// Equal slabs, recycled from one problem to the next so that their pages are faulted in once.
class Cache {
  public:
    Cache(size_t longest_row, size_t most_rows);

    size_t slab_size() const { return slab_size_; }

    // Null if more than `share` of the limit would then be in use.
    float* take(double share);
    void give_back(const std::vector<float*>& slabs);

  private:
    const size_t slab_size_;
    const size_t slabs_per_chunk_;
    const double limit_in_slabs_;

    std::mutex mutex_;
    std::vector<Buffer<float>> chunks_;
    std::vector<float*> idle_;
    size_t in_use_ = 0;
};

// Rows of one length, cut from a cache's slabs. For one thread at a time.
class RowArena {
  public:
    static constexpr double kEssential = 1e30;  // The share of rows that cannot be done without.

    RowArena(Cache& cache, size_t length, double share)
        : cache_(cache), length_(length), share_(share) {}
    RowArena(const RowArena&) = delete;
    RowArena& operator=(const RowArena&) = delete;
    ~RowArena() { cache_.give_back(slabs_); }

    size_t length() const { return length_; }

    // Null if the cache has no room, or the rows are longer than it was made for.
    float* allocate();

    // Lets the rows handed out so far be handed out again.
    void reset() { used_ = 0; }

  private:
    Cache& cache_;
    const size_t length_;
    const double share_;
    std::vector<float*> slabs_;
    size_t used_ = 0;
};

}  // namespace cvsvm
