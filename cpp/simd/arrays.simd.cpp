#include "simd/arrays.h"

#include "simd/vec.h"

namespace cvsvm {
namespace {

// Skips runs of this many vectors while they are finite.
template <size_t Vectors>
CVSVM_INLINE size_t skip_finite(const float* values, size_t i, size_t size) {
    for (; i + Vectors * kLanes <= size; i += Vectors * kLanes) {
        Floats poison[4] = {};  // Zero times anything finite is zero.
        CVSVM_UNROLL
        for (size_t v = 0; v < Vectors; ++v)
            poison[v % 4] = fma(load(values + i + v * kLanes), Floats{}, poison[v % 4]);
        if (sum_of<float>((poison[0] + poison[1]) + (poison[2] + poison[3])) != 0) break;
    }
    return i;
}

size_t first_non_finite(const float* values, size_t size) {
    size_t i = skip_finite<1>(values, skip_finite<16>(values, 0, size), size);
    while (i < size && values[i] * 0 == 0) ++i;
    return i;
}

template <size_t Vectors, bool Fused>
CVSVM_INLINE size_t add_rows_from(size_t t, const float* const* rows, const double* weights,
                                  size_t count, double* out, size_t size) {
    for (; t + Vectors * kDoubleLanes <= size; t += Vectors * kDoubleLanes) {
        Doubles sums[Vectors];
        CVSVM_UNROLL
        for (size_t v = 0; v < Vectors; ++v) sums[v] = load(out + t + v * kDoubleLanes);
        for (size_t m = 0; m < count; ++m) {
            const Doubles weight = splat(weights[m]);
            CVSVM_UNROLL
            for (size_t v = 0; v < Vectors; ++v) {
                const Doubles value = load_wide(rows[m] + t + v * kDoubleLanes);
                sums[v] = Fused ? fma(weight, value, sums[v]) : weight * value + sums[v];
            }
        }
        CVSVM_UNROLL
        for (size_t v = 0; v < Vectors; ++v) store(out + t + v * kDoubleLanes, sums[v]);
    }
    return t;
}

template <bool Fused>
void add_rows(const float* const* rows, const double* weights, size_t count, double* out,
              size_t size) {
    constexpr size_t kStreams = 8;  // As many as the hardware prefetcher follows well.
    for (size_t first = 0; first < count; first += kStreams) {
        const size_t some = count - first < kStreams ? count - first : kStreams;
        size_t t = add_rows_from<8, Fused>(0, rows + first, weights + first, some, out, size);
        t = add_rows_from<1, Fused>(t, rows + first, weights + first, some, out, size);
        for (; t < size; ++t) {
            for (size_t m = first; m < first + some; ++m) out[t] += weights[m] * rows[m][t];
        }
    }
}

// out[r * stride] = a[r] . b in T's precision, for consecutive rows of `size` values. Each sum has
// the same order however many rows there are. `read` loads a vector of T from `a`.
template <size_t Rows, class T, class A, class Read>
CVSVM_INLINE void dot_each(const A* a, const T* b, size_t size, Read read, T* out, size_t stride) {
    constexpr size_t kStep = kLanesOf<T>;
    const auto for_each_row = [](auto body) {
        CVSVM_UNROLL
        for (size_t r = 0; r < Rows; ++r) body(r);
    };
    if (size < kStep) {
        T totals[Rows] = {};
        for (size_t k = 0; k < size; ++k)
            for_each_row([&](size_t r) { totals[r] += a[r * size + k] * b[k]; });
        return for_each_row([&](size_t r) { out[r * stride] = totals[r]; });
    }
    // The last vector overlaps the one before, and counts only the lanes that are new.
    const size_t whole = (size - 1) / kStep * kStep, last = size - kStep;
    const auto is_new = lane_numbers<T>() > static_cast<T>(static_cast<int>(whole - last) - 1);
    const Lanes<T> tail = select(is_new, load(b + last), Lanes<T>{});
    Lanes<T> sums[4][Rows] = {};
    const auto add = [&](size_t v, size_t k) {
        for_each_row(
            [&](size_t r) { sums[v][r] = fma(read(a + r * size + k), load(b + k), sums[v][r]); });
    };
    for_each_row([&](size_t r) { sums[0][r] = read(a + r * size + last) * tail; });
    size_t k = 0;
    if (whole >= 4 * kStep) {
        for (; k + 4 * kStep <= whole; k += 4 * kStep) {
            CVSVM_UNROLL
            for (size_t v = 0; v < 4; ++v) add(v, k + v * kStep);
        }
        for_each_row(
            [&](size_t r) { sums[0][r] = (sums[0][r] + sums[1][r]) + (sums[2][r] + sums[3][r]); });
    }
    for (; k < whole; k += kStep) add(0, k);
    for_each_row([&](size_t r) { out[r * stride] = sum_of<T>(sums[0][r]); });
}

// Several rows at once stream from memory faster, and share their reads of `b`.
void dot_rows(const float* a, size_t a_rows, const float* b, size_t b_rows, size_t size,
              float* out) {
    constexpr size_t kRows = kRegisters / 8;
    const auto read = [](const float* p) { return load(p); };
    size_t i = 0;
    for (; i + kRows <= a_rows; i += kRows) {
        for (size_t j = 0; j < b_rows; ++j)
            dot_each<kRows>(a + i * size, b + j * size, size, read, out + i * b_rows + j, b_rows);
    }
    for (; i < a_rows; ++i) {
        for (size_t j = 0; j < b_rows; ++j)
            dot_each<1>(a + i * size, b + j * size, size, read, out + i * b_rows + j, 0);
    }
}

double sum(const float* values, size_t size) {
    Doubles sums{};
    size_t k = 0;
    for (; k + kDoubleLanes <= size; k += kDoubleLanes) sums = sums + load_wide(values + k);
    double total = sum_of<double>(sums);
    for (; k < size; ++k) total += values[k];
    return total;
}

double dot_mixed(const float* a, const double* b, size_t size) {
    double total;
    dot_each<1>(a, b, size, [](auto* p) { return load_wide(p); }, &total, 0);
    return total;
}

double dot(const double* a, const double* b, size_t size) {
    double total;
    dot_each<1>(a, b, size, [](auto* p) { return load(p); }, &total, 0);
    return total;
}

void add_scaled(double factor, const double* x, double* y, size_t size) {
    size_t k = 0;
    for (; k + kDoubleLanes <= size; k += kDoubleLanes) {
        store(y + k, fma(splat(factor), load(x + k), load(y + k)));
    }
    for (; k < size; ++k) y[k] += factor * x[k];
}

void multiply(const double* a, size_t count, size_t width, const double* x, double* out) {
    for (size_t i = 0; i < count; ++i, a += width) {
        Doubles sums[2] = {};
        for (size_t k = 0; k < width; k += kPadding / 2) {
            CVSVM_UNROLL
            for (size_t v = 0; v < kPadding / 2 / kDoubleLanes; ++v) {
                const size_t at = k + v * kDoubleLanes;
                sums[v % 2] = fma(load(a + at), load(x + at), sums[v % 2]);
            }
        }
        out[i] = sum_of<double>(sums[0] + sums[1]);
    }
}

void multiply_transposed(const double* a, size_t count, size_t width, const double* x,
                         double* out) {
    constexpr size_t kRows = 8;
    size_t i = 0;
    for (; i + kRows <= count; i += kRows) {
        for (size_t k = 0; k < width; k += kDoubleLanes) {
            Doubles sums[2] = {};
            CVSVM_UNROLL
            for (size_t r = 0; r < kRows; ++r) {
                sums[r % 2] = fma(splat(x[i + r]), load(a + (i + r) * width + k), sums[r % 2]);
            }
            store(out + k, load(out + k) + (sums[0] + sums[1]));
        }
    }
    for (; i < count; ++i) add_scaled(x[i], a + i * width, out, width);
}

void add_squares(const double* a, size_t depth, size_t size, size_t stride, double* out) {
    constexpr size_t kRows = kRegisters / 4, kVectors = 2;
    for (size_t i = 0; i < size; i += kRows) {
        for (size_t j = 0; j < i + kRows; j += kVectors * kDoubleLanes) {
            Doubles sums[kRows * kVectors] = {};
            for (size_t k = 0; k < depth * stride; k += stride) {
                CVSVM_UNROLL
                for (size_t s = 0; s < kRows * kVectors; ++s) {
                    const Doubles right = load(a + k + j + s % kVectors * kDoubleLanes);
                    sums[s] = fma(splat(a[k + i + s / kVectors]), right, sums[s]);
                }
            }
            CVSVM_UNROLL
            for (size_t s = 0; s < kRows * kVectors; ++s) {
                double* place = out + (i + s / kVectors) * stride + j + s % kVectors * kDoubleLanes;
                store(place, load(place) + sums[s]);
            }
        }
    }
}

}  // namespace

template <>
const ArrayLoops& built_for<ArrayLoops, kThisSet>() {
    static constexpr ArrayLoops table{
        first_non_finite, add_rows<true>, add_rows<false>,     dot_rows,   sum, dot_mixed, dot,
        add_scaled,       multiply,       multiply_transposed, add_squares};
    return table;
}

}  // namespace cvsvm
