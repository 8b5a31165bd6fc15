#pragma once

#include <memory>
#include <optional>

#include "kernel/matrix.h"
#include "solver/dual.h"
#include "solver/effort.h"

namespace cvsvm {

// Minimises the programme of variable.h in rounds. A round picks a *block* of variables, runs SMO
// on them alone with their dense kernel tile, and then accounts for those that moved.
//
// This is what the kinds have in common. They differ in how they keep the residual.
class Smo {
  public:
    Smo(KernelMatrix& matrix, Dual& dual, Effort& effort, Progress& progress)
        : matrix_(matrix), dual_(dual), effort_(effort), progress_(progress) {}
    virtual ~Smo() = default;

    // Runs until the gap is within `tolerance`, the effort is spent or rounding stops every step.
    // Returns the gap. It may be called again, also after the dual has been changed.
    virtual double run(double tolerance) = 0;

  protected:
    // Finds the extremes and the gap among all the variables, or among these, and keeps each
    // channel's level between its extremes.
    double measure();
    double measure(Span<const Index> positions);

    // The gap that a block aims at: the share `goal` of the one last measured, or safely within
    // `tolerance`.
    double aim(double goal, double tolerance) const;

    // Runs SMO on the members until their gap is down to that. Returns whether it got there in
    // about `steps_each` steps a member. Their new values are left in `block_`.
    bool solve_block(Span<const Index> members, const BlockRows& rows, double goal,
                     double tolerance, double steps_each);

    // Gives these positions new values. Returns the changes, unless all values are as they were.
    std::optional<Changes> adopt(Span<const Index> positions,
                                 const std::vector<Variable>& variables);

    KernelMatrix& matrix_;
    Dual& dual_;
    Effort& effort_;
    Progress& progress_;

    // Precision is wasted on a block while violators wait outside it.
    static constexpr double kPartialBlockGoal = 0.12;
    static constexpr double kStepsEach = 20;

    // As last measured.
    double gap_ = 0;
    Extremes extremes_[2] = {};
    Levels levels_{NAN, NAN};
    std::vector<Variable> block_;  // Padded.

  private:
    double settle_levels(double sum_of_squares);

    std::vector<double> residual_;
    Buffer<float> scratch_;
};

// The kind that suits the matrix.
std::unique_ptr<Smo> make_smo(KernelMatrix& matrix, Dual& dual, Effort& effort, Progress& progress);

}  // namespace cvsvm
