#pragma once

#include "solver/smo.h"

namespace cvsvm {

// The sum of the coefficients times their samples.
std::vector<double> linear_weights(const KernelMatrix& matrix,
                                   const std::vector<Variable>& variables);

// target - Kb for the linear kernel, by way of the weight vector and in double precision. Variables
// that cannot move are left at their target.
std::vector<double> linear_residual(const KernelMatrix& matrix, const Problem& problem,
                                    const std::vector<Variable>& variables);

// Minimises a problem with the linear kernel.
//
// Single-precision kernel values can hide a gap of order one on unscaled features, so block SMO
// only proposes steps here, and the residual is recomputed exactly before it is believed. SMO is
// quick on easy problems and crawls on hard ones; when it has used a fraction of what the
// interior-point method would cost, that takes over.
class LinearSolver {
  public:
    // The dual's residual must be exact, and after each run is so again, for that tolerance.
    LinearSolver(KernelMatrix& matrix, const Problem& problem, Dual& dual, Effort& effort,
                 Progress& progress);

    // As Smo::run.
    double run(double tolerance);

  private:
    double refine(double tolerance);
    void follow_path(double tolerance);

    KernelMatrix& matrix_;
    const Problem& problem_;
    Dual& dual_;
    Effort& effort_;
    const std::unique_ptr<Smo> smo_;
    double handover_work_;
};

}  // namespace cvsvm
