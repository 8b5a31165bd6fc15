#include "kernel/tile.h"

#include "kernel/power.h"
#include "simd/math.h"

namespace cvsvm {
namespace {

// A strip is the run of columns whose current block of features sits in the first-level cache.
constexpr size_t kStripVectors = kLanes == 16 ? 4 : 8;
constexpr size_t kStrip = kStripVectors * kLanes;

// The sums that dense rows keep in registers.
constexpr size_t kRegisterRows = kLanes == 4 && kRegisters == 16 ? 4 : 6;
constexpr size_t kRegisterVectors = kRegisters / 8;

template <Term T>
CVSVM_INLINE Floats add_term(Floats sum, Floats x, Floats y) {
    if constexpr (T == Term::product) return fma(x, y, sum);
    if constexpr (T == Term::difference) return fma(x - y, x - y, sum);
    if constexpr (T == Term::minimum) return sum + min(x, y);
    if constexpr (T == Term::harmonic) return sum + x * y / (x + y);
    if constexpr (T == Term::chi2) {
        return sum + select(x + y == 0.0f, Floats{}, (x - y) / (x + y) * (x - y));
    }
}

// The rows of a tile that are summed in the same way.
struct Group {
    const Row* rows[kTileRows];
    float* out[kTileRows];
    size_t height = 0;
};

// One block of features of the columns from `column` on.
struct Block {
    const float* panel;   // At the block's first feature, in the panel that holds `column`.
    size_t panel_stride;  // From one panel to the next.
    size_t column;
    size_t number;
    size_t length;

    CVSVM_INLINE Floats feature(size_t k, size_t vector) const {
        const size_t offset = vector * kLanes;
        return load(panel + offset / kPadding * panel_stride + offset % kPadding + k * kPadding);
    }

    CVSVM_INLINE void add(float* out, size_t vector, Floats sum) const {
        float* place = out + column + vector * kLanes;
        store(place, number == 0 ? sum : load(place) + sum);
    }

    CVSVM_INLINE Block shifted(size_t columns) const {
        const float* start = panel + columns / kPadding * panel_stride + columns % kPadding;
        return {start, panel_stride, column + columns, number, length};
    }
};

template <Term T, size_t Rows, size_t Vectors>
CVSVM_INLINE void sum_in_registers(const Group& group, size_t first, const Block& block) {
    const float* x[Rows];
    CVSVM_UNROLL
    for (size_t r = 0; r < Rows; ++r) {
        x[r] = group.rows[first + r]->values + block.number * kFeatureBlock;
    }
    Floats sums[Rows][Vectors] = {};
    for (size_t k = 0; k < block.length; ++k) {
        CVSVM_UNROLL
        for (size_t r = 0; r < Rows; ++r) {
            CVSVM_UNROLL
            for (size_t v = 0; v < Vectors; ++v) {
                sums[r][v] = add_term<T>(sums[r][v], splat(x[r][k]), block.feature(k, v));
            }
        }
    }
    CVSVM_UNROLL
    for (size_t r = 0; r < Rows; ++r) {
        CVSVM_UNROLL
        for (size_t v = 0; v < Vectors; ++v) block.add(group.out[first + r], v, sums[r][v]);
    }
}

template <Term T, size_t Vectors>
void sum_dense(const Group& group, const Block block) {
    // Terms other than the product need registers for their parts.
    constexpr size_t kRows = T == Term::product ? kRegisterRows : 4;
    constexpr size_t kVectors = Vectors < kRegisterVectors ? Vectors : kRegisterVectors;
    size_t r = 0;
    for (; r + kRows <= group.height; r += kRows) {
        for (size_t v = 0; v < Vectors; v += kVectors) {
            sum_in_registers<T, kRows, kVectors>(group, r, block.shifted(v * kLanes));
        }
    }
    for (; r < group.height; ++r) sum_in_registers<T, 1, Vectors>(group, r, block);
}

template <Term T, size_t Vectors>
void sum_sparse(const Group& group, const Block block) {
    for (size_t r = 0; r < group.height; ++r) {
        const Row& row = *group.rows[r];
        const float* x = row.values + block.number * kFeatureBlock;
        const std::uint8_t* next = row.nonzeros + row.block_starts[block.number];
        const std::uint8_t* end = row.nonzeros + row.block_starts[block.number + 1];
        Floats sums[Vectors] = {};
        for (; next != end; ++next) {
            const size_t k = *next;
            CVSVM_UNROLL
            for (size_t v = 0; v < Vectors; ++v) {
                sums[v] = add_term<T>(sums[v], splat(x[k]), block.feature(k, v));
            }
        }
        CVSVM_UNROLL
        for (size_t v = 0; v < Vectors; ++v) block.add(group.out[r], v, sums[v]);
    }
}

template <Term T, bool Sparse, size_t Vectors = kStripVectors>
void sum_columns(const Tile& tile, const Group& group, size_t column = 0) {
    for (; column + Vectors * kLanes <= tile.width; column += Vectors * kLanes) {
        for (size_t k = 0; k < tile.features; k += kFeatureBlock) {
            const size_t left = tile.features - k;
            const Block block{tile.panels + column * tile.features + k * kPadding,
                              tile.features * kPadding, column, k / kFeatureBlock,
                              left < kFeatureBlock ? left : kFeatureBlock};
            if constexpr (Sparse) {
                sum_sparse<T, Vectors>(group, block);
            } else {
                sum_dense<T, Vectors>(group, block);
            }
        }
    }
    if constexpr (Vectors * kLanes > kPadding) {
        sum_columns<T, Sparse, Vectors / 2>(tile, group, column);
    }
}

// Writes the sums of those rows of the tile that are of this kind.
template <Term T, bool Sparse>
void sum_rows(const Tile& tile) {
    Group group;
    for (size_t r = 0; r < tile.height; ++r) {
        if (tile.rows[r]->term != T || (tile.rows[r]->nonzeros != nullptr) != Sparse) continue;
        group.rows[group.height] = tile.rows[r];
        group.out[group.height++] = tile.out[r];
    }
    if (group.height > 0) sum_columns<T, Sparse>(tile, group);
}

template <class Function>
CVSVM_INLINE void transform(float* values, size_t width, Function function) {
    for (size_t t = 0; t < width; t += kPadding) {
        CVSVM_UNROLL
        for (size_t u = t; u < t + kPadding; u += kLanes) {
            store(values + u, function(load(values + u), u));
        }
    }
}

void from_products(const Formula& formula, float* values, size_t width) {
    if (formula.type == KernelType::sigmoid) {
        const Floats gamma = splat(static_cast<float>(formula.gamma));
        const Floats coef0 = splat(static_cast<float>(formula.coef0));
        transform(values, width, [&](Floats sum, size_t) { return tanh(fma(sum, gamma, coef0)); });
        return;
    }
    // In double precision, since a power multiplies the relative error of its base.
    const Doubles gamma = splat(formula.gamma), coef0 = splat(formula.coef0);
    const auto raise = [&](auto power) {
        for (size_t t = 0; t < width; t += kDoubleLanes) {
            store(values + t, narrow(power(fma(load_wide(values + t), gamma, coef0))));
        }
    };
    const double degree = formula.degree;
    if (degree == 2) {
        raise([](Doubles base) { return base * base; });
    } else if (degree == 3) {
        raise([](Doubles base) { return base * base * base; });
    } else if (is_whole(degree)) {
        raise([=](Doubles base) { return whole_power(base, static_cast<int>(degree)); });
    } else {
        raise([=](Doubles base) { return fractional_power(base, degree); });
    }
}

// Turns a row's sums into exp(-gamma distance).
void from_distances(const Tile& tile, const Row& row, float* values) {
    const double exact_rate = -tile.formula.gamma * kLog2E;
    const float rate = static_cast<float>(exact_rate < -3e38 ? -3e38 : exact_rate);
    if (row.term == Term::difference || row.term == Term::chi2) {
        // Negative features can make the CHI2 distance negative.
        transform(values, tile.width, [=](Floats sum, size_t) {
            return select(sum * rate > 127.0f, sum * 3e38f * -3e38f, exp2(sum * rate));
        });
        return;
    }
    const Floats factor = splat(row.term == Term::product ? -2.0f : -4.0f);
    const Floats norm = splat(row.norm);
    const float* norms = tile.norms;
    transform(values, tile.width, [=](Floats sum, size_t t) {
        // A sample so far away that its norm overflows can give NaN, which exp2 takes for far.
        const Floats distance = fma(sum, factor, norm + load(norms + t));
        return exp2(max(Floats{}, distance) * rate);
    });
}

void fill(const Tile& tile) {
    const KernelType type = tile.formula.type;
    if (type == KernelType::chi2) {
        sum_rows<Term::chi2, false>(tile);
        sum_rows<Term::harmonic, true>(tile);
    } else if (type == KernelType::inter) {
        sum_rows<Term::minimum, false>(tile);
        sum_rows<Term::minimum, true>(tile);
    } else {
        sum_rows<Term::product, false>(tile);
        sum_rows<Term::product, true>(tile);
        sum_rows<Term::difference, false>(tile);
    }
    for (size_t r = 0; r < tile.height; ++r) {
        if (type == KernelType::rbf || type == KernelType::chi2) {
            from_distances(tile, *tile.rows[r], tile.out[r]);
        } else if (type == KernelType::poly || type == KernelType::sigmoid) {
            from_products(tile.formula, tile.out[r], tile.width);
        }
    }
}

void pack(const float* const* rows, size_t features, float* panel) {
    using Four = Vector<float, 4>;
    size_t k = 0;
    for (; k + 4 <= features; k += 4) {
        CVSVM_UNROLL
        for (size_t r = 0; r < kPadding; r += 4) {
            const Four a = load_as<Four>(rows[r] + k), b = load_as<Four>(rows[r + 1] + k);
            const Four c = load_as<Four>(rows[r + 2] + k), d = load_as<Four>(rows[r + 3] + k);
            CVSVM_UNROLL
            for (size_t i = 0; i < 4; ++i) {
                store(panel + (k + i) * kPadding + r, Four{a[i], b[i], c[i], d[i]});
            }
        }
    }
    for (; k < features; ++k) {
        for (size_t r = 0; r < kPadding; ++r) panel[k * kPadding + r] = rows[r][k];
    }
}

}  // namespace

template <>
const TileLoops& built_for<TileLoops, kThisSet>() {
    static constexpr TileLoops table{fill, from_products, pack, kStrip == 8 * kLanes ? 0.6 : 0.35};
    return table;
}

}  // namespace cvsvm
