// Linear algebra on plain arrays of any length.
#pragma once

#include "simd/dispatch.h"

namespace cvsvm {

using std::size_t;

struct ArrayLoops {
    // The place of the first NaN or infinity, or `size`.
    size_t (*first_non_finite)(const float* values, size_t size);

    // out[t] += weights[m] * rows[m][t], for each m in turn.
    void (*add_rows)(const float* const* rows, const double* weights, size_t count, double* out,
                     size_t size);

    // The same, with each product rounded before it is added.
    decltype(add_rows) add_rows_unfused;

    // out[i * b_rows + j] = a[i] . b[j], for rows of `size` floats.
    void (*dot_rows)(const float* a, size_t a_rows, const float* b, size_t b_rows, size_t size,
                     float* out);

    double (*sum)(const float* values, size_t size);
    double (*dot_mixed)(const float* a, const double* b, size_t size);
    double (*dot)(const double* a, const double* b, size_t size);

    // y += factor * x
    void (*add_scaled)(double factor, const double* x, double* y, size_t size);

    // For `count` rows of `width` doubles, a multiple of kPadding / 2: out = Ax, and out += A'x.
    void (*multiply)(const double* a, size_t count, size_t width, const double* x, double* out);
    void (*multiply_transposed)(const double* a, size_t count, size_t width, const double* x,
                                double* out);

    // out += A'A, at least on and below the diagonal, for `depth` rows of A and `size` columns.
    // Both matrices have this stride, a multiple of kPadding, and `out` has as many rows.
    void (*add_squares)(const double* a, size_t depth, size_t size, size_t stride, double* out);
};

}  // namespace cvsvm
