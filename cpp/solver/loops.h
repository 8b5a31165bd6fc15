// The solvers' vector loops.
#pragma once

#include "base/views.h"
#include "simd/dispatch.h"
#include "solver/variable.h"

namespace cvsvm {

// The rates up and down of one channel: residual + offsets[direction].
struct Rates {
    const double* residual;
    const double* offsets[2];
    size_t size;  // A multiple of kPadding.
};

// max(up) and min(down), and the first place of each.
struct Extremes {
    double up, down;
    size_t up_place, down_place;
};

// Two coefficients have changed by these amounts.
struct PairUpdate {
    const float* rows[2];
    double changes[2];
};

// A small dense kernel matrix, whose rows may be fetched when first needed.
struct BlockRows {
    const float* diagonal;
    const float* const* rows;  // Null until fetched.
    void (*fetch)(void* source, size_t row);
    void* source;
};

// The programme for a block of variables.
struct Subproblem {
    Rule rule;
    size_t size;  // A multiple of kPadding.
    Variable* variables;
    const double* residual;  // At the start; it is not updated.
    BlockRows kernel;
    float* scratch;  // For 5 * size floats.

    double gap;        // At the start.
    double levels[2];  // By channel: in, a rate near the extremes; out, the middle of them.
    double tolerance;
    size_t most_steps;
    double relaxation;  // A step goes this many times as far as to the minimum, if there is room.
};

struct SolverLoops {
    Extremes (*extremes)(const Rates& rates);

    // Takes the two rows off the residual with OpenCV's roundings, then finds the extremes.
    Extremes (*update_pair)(const PairUpdate& update, double* residual, const Rates& rates);

    // Lists the places where sign * (residual + offsets) exceeds `threshold`, and returns how
    // many. `places` needs room for all.
    size_t (*list_beyond)(const Rates& rates, size_t direction, double threshold, Index* places);

    // Lists up to `most` of a block's `size` places, padding included, that are nearest to `centre`
    // in the kernel's space, and returns how many. Ties may leave it well short, and an indefinite
    // kernel makes the choice arbitrary. `places` needs room for all.
    size_t (*list_nearest)(const BlockRows& kernel, size_t centre, size_t size, size_t most,
                           Index* places);

    // Runs SMO and returns the number of steps.
    size_t (*minimise)(Subproblem& problem);
};

}  // namespace cvsvm
