#include "base/buffer.h"

#include <atomic>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace cvsvm {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;

// The allocator may return a freed block to the system, and faulting it in again takes as long as a
// small training does. So a shelf for each size from 128 KB to 2 MB keeps two, or 8 MB in all.
struct Shelf {
    size_t bytes;
    std::atomic<char*> places[2];
};
Shelf shelves[] = {{1 << 17, {}}, {1 << 18, {}}, {1 << 19, {}}, {1 << 20, {}}, {1 << 21, {}}};

Shelf* shelf_for(size_t bytes) {
    if (2 * bytes <= shelves[0].bytes) return nullptr;
    for (Shelf& shelf : shelves) {
        if (bytes <= shelf.bytes) return &shelf;
    }
    return nullptr;
}

char* obtain(size_t bytes) {
    Shelf* shelf = shelf_for(bytes);
    if (!shelf) return new char[bytes];
    for (std::atomic<char*>& place : shelf->places) {
        if (char* block = place.exchange(nullptr)) return block;
    }
    return new char[shelf->bytes];
}

}  // namespace

RawMemory::RawMemory(size_t bytes) {
    const size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
    size_t space = bytes + alignment;
    owner_ = {obtain(space), Release{space}};
    start_ = owner_.get();
    std::align(alignment, bytes, start_, space);
#ifdef __linux__
    // Faulting memory in by small pages can cost more than computing what goes in it.
    if (alignment == kHugePage) madvise(start_, bytes, MADV_HUGEPAGE);
#endif
}

void RawMemory::Release::operator()(char* block) const {
    if (Shelf* shelf = shelf_for(bytes)) {
        for (std::atomic<char*>& place : shelf->places) {
            char* vacant = nullptr;
            if (place.compare_exchange_strong(vacant, block)) return;
        }
    }
    delete[] block;
}

}  // namespace cvsvm
