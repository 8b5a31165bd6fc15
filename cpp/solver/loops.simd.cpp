#include "solver/loops.h"

#include "simd/math.h"
#include "simd/places.h"

namespace cvsvm {
namespace {

// Finds the largest of the values that it is shown a vector at a time, and exactly the first place
// where that occurs.
class Largest {
  public:
    CVSVM_INLINE void show(Doubles values, Doubles places) {
        places_ = select(values > values_, places, places_);
        values_ = max(values, values_);
    }

    CVSVM_INLINE double value() const { return max_of<double>(values_); }

    CVSVM_INLINE size_t place() const {
        const Doubles negated = select(values_ == value(), -places_, splat(-1e30));
        return static_cast<size_t>(static_cast<std::int32_t>(-max_of<double>(negated)));
    }

  private:
    Doubles values_ = splat(-HUGE_VAL);
    Doubles places_{};
};

// Walks the rates, with `residual_at` giving each vector of residuals.
template <class Residual>
CVSVM_INLINE Extremes scan(const Rates rates, Residual residual_at) {
    Largest up, negated_down;
    Doubles places = lane_numbers<double>();
    for (size_t t = 0; t < rates.size; t += kDoubleLanes) {
        const Doubles residual = residual_at(t);
        up.show(residual + load(rates.offsets[kPlus] + t), places);
        negated_down.show(-(residual + load(rates.offsets[kMinus] + t)), places);
        places = places + static_cast<double>(kDoubleLanes);
    }
    return {up.value(), -negated_down.value(), up.place(), negated_down.place()};
}

Extremes extremes(const Rates& rates) {
    return scan(rates, [residual = rates.residual](size_t t) { return load(residual + t); });
}

Extremes update_pair(const PairUpdate& update, double* residual, const Rates& rates) {
    return scan(rates, [update, residual](size_t t) {
        const Doubles updated =
            load(residual + t) - (load_wide(update.rows[0] + t) * update.changes[0] +
                                  load_wide(update.rows[1] + t) * update.changes[1]);
        store(residual + t, updated);
        return updated;
    });
}

size_t list_beyond(const Rates& rates, size_t direction, double threshold, Index* places) {
    const double sign = sign_of(direction);
    const double *residual = rates.residual, *offsets = rates.offsets[direction];
    return list_above(threshold, rates.size, places,
                      [=](size_t t) { return (load(residual + t) + load(offsets + t)) * sign; });
}

size_t list_nearest(const BlockRows& kernel, size_t centre, size_t size, size_t most,
                    Index* places) {
    const float *row = kernel.rows[centre], *diagonal = kernel.diagonal, own = diagonal[centre];
    const auto nearness = [=](size_t t) {  // Minus the squared distance.
        return fma(load(row + t), splat(2.0f), -own - load(diagonal + t));
    };

    // Positive floats are in the order of their bits, so this search for a radius suits any scale.
    std::uint32_t radius = 0;
    for (std::uint32_t bit = 1u << 30; bit > 1u << 8; bit /= 2) {
        const float trial = -bit_cast<float>(radius | bit);
        FloatBits counts{};  // A true comparison has every bit set, which is minus one.
        for (size_t t = 0; t < size; t += kLanes)
            counts = counts - bit_cast<FloatBits>(nearness(t) > trial);
        const size_t count = sum_of<std::uint32_t>(counts);
        if (count <= most) radius |= bit;
        if (count <= most && 10 * count > 9 * most) break;
    }
    const size_t count = list_above(-bit_cast<float>(radius), size, places, nearness);
    return count < most ? count : most;
}

// SMO with pairs chosen by second-order gain (Fan, Chen and Lin, 2005).
//
// Rates are held in single precision, for twice the lanes. They are measured from the channel's
// level in units of the starting gap, so their rounding is far below the tolerance however small
// the gap is; the caller then brings the true residual up to date in double precision.
class Stepper {
  public:
    explicit Stepper(Subproblem& problem)
        : p_(problem), size_(problem.size), scale_(1 / problem.gap), change_(problem.scratch) {
        while (place_mask_ < size_ - 1) place_mask_ = 2 * place_mask_ + 1;
        for (size_t t = 0; t < size_; ++t) {
            change_[t] = 0;
            refresh(t);
        }
    }

    size_t run() {
        const auto tolerance = static_cast<float>(p_.tolerance * scale_);
        const size_t last_channel = p_.rule.channels - 1;
        float levels[2] = {};
        size_t steps = 0, channel = 0;
        Choice up = highest_after(0, change_, change_, channel, 0);
        for (size_t settled = 0; settled <= last_channel && steps < p_.most_steps;) {
            const size_t next_channel = last_channel - channel;
            const float* row = up.value > -HUGE_VALF ? fetched(up.place) : nullptr;
            const Choice down = row ? best_partner(up, row, channel) : Choice{0, 0};
            if (down.value > 0) levels[channel] = up.value - down.value / 2;
            if (down.value > tolerance) {
                const float* other = fetched(down.place);
                const float distance = step(up, down.place, row, other, channel);
                up = highest_after(distance, row, other, next_channel, levels[next_channel]);
                settled = 0;
                ++steps;
            } else if (++settled <= last_channel) {
                up = highest_after(0, change_, change_, next_channel, levels[next_channel]);
            }
            channel = next_channel;
        }
        for (size_t c = 0; c <= last_channel; ++c) p_.levels[c] += levels[c] * p_.gap;
        return steps;
    }

  private:
    struct Choice {
        size_t place;
        float value;
    };

    // A rate is change_[t], the change in the residual so far, plus one of these.
    float* starts(size_t channel, size_t direction) const {
        return change_ + (1 + 2 * channel + direction) * size_;
    }

    CVSVM_INLINE void refresh(size_t t) {
        for (size_t c = 0; c < p_.rule.channels; ++c) {
            const double residual = p_.residual[t] - p_.levels[c];
            CVSVM_UNROLL
            for (size_t direction = kPlus; direction <= kMinus; ++direction) {
                const double rate = residual + offset(p_.variables[t], direction, c, p_.rule);
                starts(c, direction)[t] = static_cast<float>(rate * scale_);
            }
        }
    }

    CVSVM_INLINE const float* fetched(size_t t) const {
        if (!p_.kernel.rows[t]) p_.kernel.fetch(p_.kernel.source, t);
        return p_.kernel.rows[t];
    }

    // Applies a step to the rates, and finds the highest rate up in the channel to work on next.
    // Ranking by the distance from `level` keeps the digits that matter.
    CVSVM_INLINE Choice highest_after(float distance, const float* raised, const float* lowered,
                                      size_t channel, float level) const {
        const float* up = starts(channel, kPlus);
        float* change = change_;
        const Floats factor = splat(distance);
        const size_t place = place_of_largest([=](size_t t) {
            const Floats now = fma(load(lowered + t) - load(raised + t), factor, load(change + t));
            store(change + t, now);
            return now + (load(up + t) - level);
        });
        return {place, change[place] + up[place]};
    }

    // The variable to lower against `up`, with the channel's gap as its value. A step gains
    // difference^2 / curvature, which is ranked here by a rough square root.
    CVSVM_INLINE Choice best_partner(Choice up, const float* row, size_t channel) const {
        const float *down = starts(channel, kMinus), *change = change_,
                    *diagonal = p_.kernel.diagonal;
        const float own = diagonal[up.place];
        const Floats least = splat((own < 0 ? -own : own) * 1e-7f + 1e-30f);
        Floats gap{};
        const size_t place = place_of_largest([&](size_t t) {
            const Floats difference = up.value - (load(change + t) + load(down + t));
            const Floats curvature = fma(load(row + t), splat(-2.0f), load(diagonal + t) + own);
            gap = max(difference, gap);
            return difference * rough_inverse_root(max(curvature, least));
        });
        return {place, max_of<float>(gap)};
    }

    // A place with the largest value, or very nearly; any place, if all are minus infinity. Each
    // value carries its place in its last bits, so that one search finds both. That makes an
    // infinity a NaN, which `max` passes over. The bits are inverted so that the first of equal
    // positive values wins: then one copy of a repeated sample takes all the weight that it can.
    template <class Values>
    CVSVM_INLINE size_t place_of_largest(Values values_at) const {
        const std::uint32_t place_mask = place_mask_;
        FloatBits tags = place_mask - lane_numbers<std::uint32_t>();
        const auto next = [&](size_t t) {
            const FloatBits tagged = (bit_cast<FloatBits>(values_at(t)) & ~place_mask) | tags;
            tags = tags - std::uint32_t{kLanes};
            return bit_cast<Floats>(tagged);
        };
        Floats even = splat(-HUGE_VALF), odd = even;
        const size_t size = size_;
        size_t t = 0;
        for (; t + 2 * kLanes <= size; t += 2 * kLanes) {
            even = max(next(t), even);
            odd = max(next(t + kLanes), odd);
        }
        if (t < size) even = max(next(t), even);
        const size_t place = ~bit_cast<std::uint32_t>(max_of<float>(max(even, odd))) & place_mask;
        return place < size ? place : 0;
    }

    // Raises i and lowers j as far as pays, and returns the distance in units of the starting gap.
    CVSVM_INLINE float step(Choice up, size_t j, const float* row_i, const float* row_j,
                            size_t channel) {
        const size_t i = up.place;
        Variable &raised = p_.variables[i], &lowered = p_.variables[j];
        const size_t side_i = moving_side(raised, kPlus, channel, p_.rule);
        const size_t side_j = moving_side(lowered, kMinus, channel, p_.rule);
        const double room_i = room(raised, kPlus, side_i), room_j = room(lowered, kMinus, side_j);

        // Duplicate samples and indefinite kernels have no positive curvature: go to the bound.
        const double curvature = (double{row_i[i]} - row_j[i]) + (double{row_j[j]} - row_i[j]);
        const double difference = (up.value - (change_[j] + starts(channel, kMinus)[j])) * p_.gap;
        double distance = difference / (curvature > 1e-30 ? curvature : 1e-30);
        if (!(distance > 0)) return 0;
        distance *= p_.relaxation;
        distance = distance < room_i ? distance : room_i;
        distance = distance < room_j ? distance : room_j;

        const bool was_free = is_free(raised, side_i) && is_free(lowered, side_j);
        move(raised, kPlus, side_i, distance);
        move(lowered, kMinus, side_j, distance);
        if (!(was_free && is_free(raised, side_i) && is_free(lowered, side_j))) {
            refresh(i);
            refresh(j);
        }
        return static_cast<float>(distance * scale_);
    }

    Subproblem& p_;
    const size_t size_;
    const double scale_;
    float* const change_;
    std::uint32_t place_mask_ = 0;
};

size_t minimise(Subproblem& problem) { return Stepper(problem).run(); }

}  // namespace

template <>
const SolverLoops& built_for<SolverLoops, kThisSet>() {
    static constexpr SolverLoops table{extremes, update_pair, list_beyond, list_nearest, minimise};
    return table;
}

}  // namespace cvsvm
