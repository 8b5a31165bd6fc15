#include "kernel/cache.h"

#include <algorithm>
#include <atomic>

namespace cvsvm {
namespace {

constexpr size_t kSlabFloats = size_t{1} << 15;
constexpr size_t kChunkFloats = size_t{1} << 21;

std::atomic<size_t> limit{size_t{1} << 30};

}  // namespace

size_t cache_size() { return limit; }
void set_cache_size(size_t bytes) { limit = bytes; }

Cache::Cache(size_t longest_row, size_t most_rows)
    : slab_size_(longest_row * std::clamp<size_t>(kSlabFloats / longest_row, 1, 16)),
      slabs_per_chunk_(divide_up(std::min(kChunkFloats, longest_row * most_rows), slab_size_)),
      limit_in_slabs_(static_cast<double>(cache_size() / (slab_size_ * sizeof(float)))) {}

float* Cache::take(double share) {
    const std::lock_guard lock(mutex_);
    const bool is_over_share = static_cast<double>(in_use_ + 1) > share * limit_in_slabs_;
    if (is_over_share && share != RowArena::kEssential) return nullptr;
    if (idle_.empty()) {
        // Room for every slab, so that giving back, which destructors do, never allocates.
        const size_t total = (chunks_.size() + 1) * slabs_per_chunk_;
        if (idle_.capacity() < total) idle_.reserve(2 * total);
        float* chunk = chunks_.emplace_back(slabs_per_chunk_ * slab_size_).data();
        for (size_t i = slabs_per_chunk_; i-- > 0;) idle_.push_back(chunk + i * slab_size_);
    }
    float* slab = idle_.back();
    idle_.pop_back();
    ++in_use_;
    return slab;
}

void Cache::give_back(const std::vector<float*>& slabs) {
    if (slabs.empty()) return;
    const std::lock_guard lock(mutex_);
    idle_.insert(idle_.end(), slabs.rbegin(), slabs.rend());
    in_use_ -= slabs.size();
}

float* RowArena::allocate() {
    const size_t rows_per_slab = cache_.slab_size() / length_;
    if (rows_per_slab == 0) return nullptr;
    if (used_ == slabs_.size() * rows_per_slab) {
        float* slab = cache_.take(share_);
        if (!slab) return nullptr;
        slabs_.push_back(slab);
    }
    const size_t row = used_++;
    return slabs_[row / rows_per_slab] + row % rows_per_slab * length_;
}

}  // namespace cvsvm
