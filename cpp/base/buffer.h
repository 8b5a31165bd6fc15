#pragma once

#include <memory>
#include <type_traits>

#include "base/views.h"

namespace cvsvm {

// Memory that starts on a cache line, or on a huge page if it is large enough to fill some.
class RawMemory {
  public:
    RawMemory() = default;
    explicit RawMemory(size_t bytes);

    void* get() const { return start_; }

  private:
    struct Release {
        size_t bytes;
        void operator()(char* block) const;
    };

    std::unique_ptr<char[], Release> owner_;
    void* start_ = nullptr;
};

// An aligned array that, unlike std::vector, leaves its pages untouched until they are written.
template <class T>
class Buffer {
    static_assert(std::is_trivial_v<T>);

  public:
    Buffer() = default;
    explicit Buffer(size_t size) : memory_(size * sizeof(T)), size_(size) {}

    T* data() const { return static_cast<T*>(memory_.get()); }
    size_t size() const { return size_; }
    T& operator[](size_t i) const { return data()[i]; }

    // Makes room for `size` elements, without keeping the contents.
    void ensure(size_t size) {
        if (size > size_) *this = Buffer(size);
    }

  private:
    RawMemory memory_;
    size_t size_ = 0;
};

}  // namespace cvsvm
