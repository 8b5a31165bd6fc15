// Borrowed arrays. The engine owns memory through containers and passes it around as these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace cvsvm {

using std::size_t;

// The number of a sample, or a position in a list of samples.
using Index = std::int32_t;

template <class T>
class Span {
  public:
    Span() = default;
    Span(T* data, size_t size) : data_(data), size_(size) {}

    template <class Container, class = decltype(std::declval<Container&>().data())>
    Span(Container&& container) : data_(container.data()), size_(container.size()) {}

    T* data() const { return data_; }
    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T* begin() const { return data_; }
    T* end() const { return data_ + size_; }
    T& operator[](size_t i) const { return data_[i]; }

    // Up to `most` elements from `first` on.
    Span slice(size_t first, size_t most) const {
        return {data_ + first, most < size_ - first ? most : size_ - first};
    }

  private:
    T* data_ = nullptr;
    size_t size_ = 0;
};

// A dense row-major matrix with one sample in each row.
struct MatrixView {
    const float* data = nullptr;
    size_t rows = 0;
    size_t cols = 0;

    const float* row(size_t i) const { return data + i * cols; }
};

constexpr size_t divide_up(size_t n, size_t step) { return (n + step - 1) / step; }
constexpr size_t round_up(size_t n, size_t step) { return divide_up(n, step) * step; }

}  // namespace cvsvm
