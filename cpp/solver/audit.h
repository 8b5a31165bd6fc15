// Whether a small gap can be believed.
//
// Block SMO solves the problem whose kernel values are rounded to single precision. Usually that is
// the true problem to within the tolerance, but not where coefficients times kernel values are
// huge, as with a polynomial kernel on raw features.
#pragma once

#include <optional>

#include "kernel/matrix.h"
#include "solver/dual.h"

namespace cvsvm {

// The size of the errors that rounded kernel values put in a residual.
double residual_noise(const KernelMatrix& matrix, const Dual& dual);

// Nothing, if the true gap is within `tolerance` plus what rounding each kernel value explains, and
// that is too little to matter to the decision function. Otherwise the residual, exact wherever
// that affects the gap. `drift` bounds the errors that earlier coefficients have left in it.
std::optional<std::vector<double>> audit(const KernelMatrix& matrix, const Problem& problem,
                                         const Dual& dual, double tolerance, double drift);

}  // namespace cvsvm
