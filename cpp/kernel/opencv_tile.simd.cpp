// Kernel values with OpenCV 4.14's roundings, because a run that is cut short can change
// wholesale with their last bit.
//
// OpenCV sums whole groups of features in single precision, term k in accumulator k mod the group
// size, folds the accumulators in halves, and adds the features left over in double precision.
#include "kernel/power.h"
#include "kernel/tile.h"
#include "simd/math.h"

namespace cvsvm {
namespace {

template <Term T>
CVSVM_INLINE Floats grouped_term(Floats x, Floats y) {
    if constexpr (T == Term::product) return x * y;
    if constexpr (T == Term::difference) return (x - y) * (x - y);
    if constexpr (T == Term::minimum) return min(x, y);
    if constexpr (T == Term::chi2) {
        return select(x + y == 0.0f, Floats{}, (x - y) * (x - y) / (x + y));
    }
}

template <Term T>
CVSVM_INLINE Doubles leftover_term(HalfFloats x, HalfFloats y) {
    if constexpr (T == Term::product) return widen(x * y);
    if constexpr (T == Term::difference) return widen(x - y) * widen(x - y);
    if constexpr (T == Term::minimum) return widen(min(x, y));
    if constexpr (T == Term::chi2) {
        const Doubles total = widen(x + y);
        return select(total == 0.0, Doubles{}, widen(x - y) * widen(x - y) / total);
    }
}

// One vector of columns against one row. `y` steps by kPadding from feature to feature.
template <Term T, class Finish>
CVSVM_INLINE void fill_vector(const float* x, const float* y, size_t features, float* out,
                              Finish finish) {
    constexpr size_t kGroup = T == Term::chi2 ? 4 : 8;
    const size_t grouped = features - features % kGroup;
    Floats sums[8] = {};
    for (size_t k = 0; k < grouped; k += kGroup) {
        CVSVM_UNROLL
        for (size_t g = 0; g < kGroup; ++g) {
            sums[g] = sums[g] + grouped_term<T>(splat(x[k + g]), load(y + (k + g) * kPadding));
        }
    }
    store(out, ((sums[0] + sums[4]) + (sums[2] + sums[6])) +
                   ((sums[1] + sums[5]) + (sums[3] + sums[7])));
    CVSVM_UNROLL
    for (size_t half = 0; half < kLanes; half += kDoubleLanes) {
        Doubles total = load_wide(out + half);
        for (size_t k = grouped; k < features; ++k) {
            const auto column = load_as<HalfFloats>(y + k * kPadding + half);
            total = total + leftover_term<T>(x[k] - HalfFloats{}, column);
        }
        store(out + half, finish(total));
    }
}

template <Term T, class Finish>
void fill_with(const Tile& tile, Finish finish) {
    for (size_t t = 0; t < tile.width; t += kLanes) {
        const float* y = tile.panels + (t - t % kPadding) * tile.features + t % kPadding;
        for (size_t r = 0; r < tile.height; ++r) {
            fill_vector<T>(tile.rows[r]->values, y, tile.features, tile.out[r] + t, finish);
        }
    }
}

void fill(const Tile& tile) {
    const double gamma = tile.formula.gamma, coef0 = tile.formula.coef0;
    const double degree = tile.formula.degree;
    const auto rounded = [](Doubles v) { return widen(narrow(v)); };
    const auto plain = [](Doubles sum) { return narrow(sum); };
    const auto decay = [=](Doubles sum) { return narrow(exp(rounded(sum * -gamma))); };
    const auto power = [=](Doubles sum) {
        const HalfFloats base = narrow(sum * gamma + coef0);
        return is_whole(degree) ? whole_power(base, static_cast<int>(degree))
                                : narrow(fractional_power(widen(base), degree));
    };
    const auto sigmoid = [=](Doubles sum) {
        // OpenCV lets e overflow; by 80 the result has long been 1.
        const Doubles t = rounded(sum * (2 * gamma) + 2 * coef0);
        const Doubles e = rounded(exp(min(splat(80.0), max(-t, t))));
        const Doubles size = (e - 1.0) / (e + 1.0);
        return narrow(select(t < 0.0, -size, size));
    };
    switch (tile.formula.type) {
        case KernelType::poly:
            return fill_with<Term::product>(tile, power);
        case KernelType::sigmoid:
            return fill_with<Term::product>(tile, sigmoid);
        case KernelType::rbf:
            return fill_with<Term::difference>(tile, decay);
        case KernelType::chi2:
            return fill_with<Term::chi2>(tile, decay);
        case KernelType::inter:
            return fill_with<Term::minimum>(tile, plain);
        default:
            return fill_with<Term::product>(tile, plain);
    }
}

}  // namespace

template <>
const OpenCvTileLoops& built_for<OpenCvTileLoops, kThisSet>() {
    static constexpr OpenCvTileLoops table{fill};
    return table;
}

}  // namespace cvsvm
