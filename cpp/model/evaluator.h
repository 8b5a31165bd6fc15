#pragma once

#include <mutex>

#include "kernel/columns.h"
#include "kernel/method.h"
#include "model/terms.h"

namespace cvsvm {

// A sample holds a NaN or an infinity. The caller knows best how to say where.
struct NonFiniteSample {};

void require_finite(MatrixView samples);

// Evaluates one cohort's terms of the decision functions. It borrows the kernel and the vectors,
// and threads may share it.
//
// Many samples are the columns of kernel tiles and the support vectors the rows; for one sample it
// is the other way round. Both ways give the same kernel values.
class Evaluator {
  public:
    // Scratch memory, which one thread can keep from call to call.
    struct Scratch {
        Samples samples;
        Columns columns;
        Buffer<float> values;
    };

    Evaluator(const Kernel& kernel, MatrixView vectors, const Functions& functions,
              size_t class_count, Cohort cohort);

    // Adds the terms of function q for sample t to sums[q * stride + t]. For several samples the
    // stride must be their number, padded.
    void add(MatrixView samples, double* sums, size_t stride, Scratch& scratch, Team& team) const;

  private:
    void add_by_dots(MatrixView samples, double* sums, size_t stride, Scratch& scratch) const;
    void add_by_tiles(MatrixView samples, double* sums, size_t stride, Scratch& scratch,
                      Team& team) const;
    void add_for_one(MatrixView sample, double* sums, size_t stride, Scratch& scratch,
                     Team& team) const;
    const Samples& vector_rows(bool skips_zeros) const;
    const Columns& vector_columns() const;

    const Kernel& kernel_;
    const MatrixView vectors_;

    const Terms terms_;

    // By whether zeros are skipped, which histogram kernels cannot do against negative samples.
    Method methods_[2];
    mutable Samples rows_[2];
    mutable Columns columns_;
    mutable std::once_flag has_rows_[2], has_columns_;
};

}  // namespace cvsvm
