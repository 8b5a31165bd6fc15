#pragma once

#include "solver/dual.h"

namespace cvsvm {

// When a solve may stop.
struct StopRule {
    enum class Mode {
        solve,         // To `epsilon`, or until rounding ends progress.
        polish,        // To kSolvedGap, and on towards `epsilon` for a few steps more.
        opencv_steps,  // OpenCV's own steps, to `epsilon` or for `count` of them.
    };

    Mode mode;
    double epsilon;
    double count;     // In the other modes, steps that the budget allows for on top of its own.
    double patience;  // Scales the part of the budget that does not grow with the problem.
};

// A problem with a gap this small counts as solved, whatever epsilon was asked for.
constexpr double kSolvedGap = 1e-3;

enum class Ending { converged, capped, stalled };

struct Solution {
    Dual dual;
    Levels levels;
    Ending ending;
    double steps;
    bool is_opencvs = false;  // Whether it is where OpenCV's steps ended.
};

}  // namespace cvsvm
