// The quadratic programme behind all five kinds of SVM.
//
// Sample i has a coefficient b = plus - minus, whose parts lie between zero and their own upper
// bounds. With K the kernel matrix, the programme is
//
//     minimise  b'Kb / 2 - target'b + tube * sum(plus + minus)
//
// while either sum(b) stays fixed or, for the nu types, sum(plus) and sum(minus) each do. Each
// fixed sum is a *channel*: a step raises one coefficient and lowers another in the same channel.
//
// With residual = target - Kb, raising b[i] gains at the rate up[i], and lowering it loses at the
// rate down[i]; each is the residual plus an offset for the tube, or infinite where a bound is in
// the way. The *gap* is max(up) - min(down) in the worst channel. At the optimum it is at most
// zero.
//
// *.simd.cpp files include this header, so its functions have internal linkage.
#pragma once

#include <cmath>
#include <cstddef>

namespace cvsvm {

using std::size_t;

enum Side : size_t { kPlus, kMinus };

struct Variable {
    double part[2];  // By side.
    double upper[2];
};

struct Rule {
    double tube;
    size_t channels;  // With two, a channel's number is its side's.
};

static inline double coefficient(const Variable& v) { return v.part[kPlus] - v.part[kMinus]; }
static inline double sign_of(size_t side) { return side == kPlus ? 1 : -1; }
static inline size_t channel_of(size_t side, Rule rule) { return rule.channels == 2 ? side : 0; }

static inline bool is_free(const Variable& v, size_t side) {
    return v.part[side] > 0 && v.part[side] < v.upper[side];
}
static inline bool is_free(const Variable& v) { return is_free(v, kPlus) || is_free(v, kMinus); }

// The part that moves when the coefficient moves towards `direction`, up for kPlus. With a single
// channel the opposite part empties first.
static inline size_t moving_side(const Variable& v, size_t direction, size_t channel, Rule rule) {
    if (rule.channels == 2) return channel;
    return v.part[1 - direction] > 0 ? 1 - direction : direction;
}

// How far that part can go.
static inline double room(const Variable& v, size_t direction, size_t side) {
    return side == direction ? v.upper[side] - v.part[side] : v.part[side];
}

// Moves it, landing exactly on the bound if it gets there but for rounding.
static inline void move(Variable& v, size_t direction, size_t side, double distance) {
    const bool grows = side == direction;
    if (distance * (1 + 0x1p-44) >= room(v, direction, side)) {
        v.part[side] = grows ? v.upper[side] : 0;
    } else {
        v.part[side] += grows ? distance : -distance;
    }
}

// What `up` (for kPlus) or `down` (for kMinus) adds to the residual.
static inline double offset(const Variable& v, size_t direction, size_t channel, Rule rule) {
    const size_t side = moving_side(v, direction, channel, rule);
    return room(v, direction, side) > 0 ? -sign_of(side) * rule.tube
                                        : -sign_of(direction) * HUGE_VAL;
}

}  // namespace cvsvm
