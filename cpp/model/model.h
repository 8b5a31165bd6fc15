#pragma once

#include <list>
#include <mutex>
#include <vector>

#include "model/evaluator.h"

namespace cvsvm {

// A trained model. It borrows its support vectors, never changes, and may be shared by threads.
class Model {
  public:
    // `labels` is what each class is reported as: {1, 0} for ONE_CLASS, and empty for regression.
    Model(Kernel kernel, MatrixView vectors, Functions functions, std::vector<float> labels);

    const Kernel& kernel() const { return kernel_; }
    size_t features() const { return vectors_.cols; }
    size_t function_count() const { return functions_.size(); }

    // Roughly what one sample costs.
    double cycles() const;

    // A label or an estimate for each sample. With `raw`, a lone function's value instead.
    void predict(MatrixView samples, bool raw, float* out, Team& team) const;

    // A row for each sample, with the value of every function.
    void decide(MatrixView samples, double* out, Team& team) const;

  private:
    template <class Use>
    void evaluate(MatrixView samples, Team& team, const Use& use) const;
    const std::list<Evaluator>& evaluators() const;
    size_t batch_size(size_t samples) const;

    const Kernel kernel_;
    const MatrixView vectors_;
    const Functions functions_;
    const std::vector<float> labels_;

    // Made on first use, as many models are only trained and saved.
    mutable std::list<Evaluator> evaluators_;
    mutable std::once_flag has_evaluators_;
};

}  // namespace cvsvm
