#include "base/buffer.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace cvsvm {

RawMemory::RawMemory(size_t bytes) {
    constexpr size_t kCacheLine = 64;
    constexpr size_t kHugePage = size_t{2} << 20;

    const size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
    size_t space = bytes + alignment;
    owner_.reset(new char[space]);
    start_ = owner_.get();
    std::align(alignment, bytes, start_, space);
#ifdef __linux__
    // Faulting memory in by small pages can cost more than computing what goes in it.
    if (alignment == kHugePage) madvise(start_, bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace cvsvm
