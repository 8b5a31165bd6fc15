#pragma once

#include "train/train.h"

namespace cvsvm {

// Function q at x, in double precision and without the vector loops.
double exact_decision(const Trained& trained, size_t q, const Formula& formula, MatrixView samples,
                      const float* x);

// The worst breach of a KKT condition or of a constraint by any function, in the solver's units.
// The samples have no weights.
double kkt_gap(const Trained& trained, const TrainingData& data, const Formula& formula,
               const Formulation& formulation);

}  // namespace cvsvm
