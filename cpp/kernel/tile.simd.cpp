#include "kernel/tile.h"

#include <cmath>

#include "kernel/power.h"
#include "simd/math.h"
#include "simd/places.h"

namespace cvsvm {
namespace {

// A strip is the run of columns whose current block of features sits in the first-level cache.
constexpr size_t kStripVectors = kLanes == 16 ? 4 : 8;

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

    CVSVM_INLINE Floats feature(size_t offset, size_t vector) const {
        return load(shifted(vector * kLanes).panel + offset);
    }

    CVSVM_INLINE Block shifted(size_t columns) const {
        const float* start = panel + columns / kPadding * panel_stride + columns % kPadding;
        return {start, panel_stride, column + columns, number, length};
    }

    template <size_t Vectors>
    CVSVM_INLINE void add(float* out, const Floats (&sums)[Vectors]) const {
        out = opaque(out + column);
        if (number == 0) {
            CVSVM_UNROLL
            for (size_t v = 0; v < Vectors; ++v) store(out + v * kLanes, sums[v]);
        } else {
            CVSVM_UNROLL
            for (size_t v = 0; v < Vectors; ++v)
                store(out + v * kLanes, load(out + v * kLanes) + sums[v]);
        }
    }
};

// Asks for the next block a share at a time while the rows work on this one. The hardware cannot
// see it coming, because sparse rows read their features out of order.
template <size_t Vectors>
class Lookahead {
  public:
    // Each row asks for `share` features.
    Lookahead(const Block& next, size_t share) : next_(next), share_(share * kPadding) {}

    CVSVM_INLINE void advance(size_t rows) {
        const size_t wanted = done_ + rows * share_, all = next_.length * kPadding;
        for (const size_t end = wanted < all ? wanted : all; done_ < end; done_ += kPadding) {
            CVSVM_UNROLL
            for (size_t t = 0; t < Vectors * kLanes; t += kPadding) {
                CVSVM_PREFETCH(next_.shifted(t).panel + done_);
            }
        }
    }

  private:
    const Block& next_;
    const size_t share_;
    size_t done_ = 0;
};

template <Term T, size_t Rows, size_t Vectors>
CVSVM_INLINE void sum_in_registers(const Group& group, size_t first, const Block& block) {
    const float* x[Rows];
    CVSVM_UNROLL
    for (size_t r = 0; r < Rows; ++r) {
        x[r] = group.rows[first + r]->values + block.number * kFeatureBlock;
    }
    Floats sums[Rows][Vectors] = {};
    size_t k = 0;
    do {
        CVSVM_UNROLL
        for (size_t r = 0; r < Rows; ++r) {
            CVSVM_UNROLL
            for (size_t v = 0; v < Vectors; ++v) {
                sums[r][v] =
                    add_term<T>(sums[r][v], splat(x[r][k]), block.feature(k * kPadding, v));
            }
        }
    } while (++k < block.length);
    CVSVM_UNROLL
    for (size_t r = 0; r < Rows; ++r) block.add(group.out[first + r], sums[r]);
}

template <Term T, size_t Vectors>
CVSVM_NOINLINE void sum_dense(const Group& group, const Block& block,
                              Lookahead<Vectors>& lookahead) {
    // Terms other than the product need registers for their parts.
    constexpr size_t kRows = T == Term::product ? kRegisterRows : 4;
    constexpr size_t kVectors = Vectors < kRegisterVectors ? Vectors : kRegisterVectors;
    static_assert(Vectors % kVectors == 0);
    size_t r = 0;
    for (; r + kRows <= group.height; r += kRows) {
        lookahead.advance(kRows);
        for (size_t v = 0; v < Vectors; v += kVectors) {
            sum_in_registers<T, kRows, kVectors>(group, r, block.shifted(v * kLanes));
        }
    }
    if constexpr (Vectors <= kRegisterVectors) {
        // One row of so few vectors would wait for each sum in turn.
        for (; r + 2 <= group.height; r += 2) {
            lookahead.advance(2);
            sum_in_registers<T, 2, Vectors>(group, r, block);
        }
    }
    for (; r < group.height; ++r) {
        lookahead.advance(1);
        sum_in_registers<T, 1, Vectors>(group, r, block);
    }
}

template <Term T, size_t Vectors>
CVSVM_NOINLINE void sum_sparse(const Group& group, const Block block,
                               Lookahead<Vectors>& lookahead) {
    // Finding all the lists first lets their cache misses overlap.
    const size_t height = group.height;
    const Nonzero *begins[kTileRows], *ends[kTileRows];
    for (size_t r = 0; r < height; ++r) {
        const Row& row = *group.rows[r];
        begins[r] = row.nonzeros + row.block_starts[block.number];
        ends[r] = row.nonzeros + row.block_starts[block.number + 1];
        CVSVM_UNROLL
        for (size_t line = 0; line < 4; ++line) CVSVM_PREFETCH(begins[r] + 8 * line);
    }
    constexpr size_t kPanels = Vectors * kLanes / kPadding;
    const float* panels[kPanels];
    CVSVM_UNROLL
    for (size_t p = 0; p < kPanels; ++p) panels[p] = opaque(block.shifted(p * kPadding).panel);

    for (size_t r = 0; r < height; ++r) {
        lookahead.advance(1);
        if (begins[r] == ends[r] && block.number > 0) continue;
        Floats sums[Vectors] = {};
        for (const Nonzero *next = begins[r], *end = ends[r]; next != end; ++next) {
            CVSVM_UNROLL
            for (size_t t = 0; t < Vectors * kLanes; t += kLanes) {
                const Floats y = load(panels[t / kPadding] + next->offset + t % kPadding);
                sums[t / kLanes] = add_term<T>(sums[t / kLanes], splat(next->value), y);
            }
        }
        block.add(group.out[r], sums);
    }
}

// A kernel's rows are of up to three kinds.
enum Kind { kSparse, kQuickDense, kOtherDense, kKinds };

template <Term Quick, Term Other, size_t Vectors = kStripVectors>
void sum_columns(const Tile& tile, const Group (&groups)[kKinds], size_t column = 0) {
    constexpr size_t kWidth = Vectors * kLanes;
    const auto block_at = [&](size_t first, size_t k) {
        const size_t left = tile.features - k;
        return Block{tile.panels + first * tile.features + k * kPadding, tile.features * kPadding,
                     first, k / kFeatureBlock, left < kFeatureBlock ? left : kFeatureBlock};
    };
    // Few features stream in by themselves, and rows that read little of a block need not fetch it.
    const size_t blocks = (tile.features + kFeatureBlock - 1) / kFeatureBlock;
    size_t reads = (tile.height - groups[kSparse].height) * tile.features;
    for (size_t r = 0; r < groups[kSparse].height; ++r)
        reads += groups[kSparse].rows[r]->block_starts[blocks];
    const bool looks_ahead = tile.features > 48 && reads > 2 * tile.features;
    const size_t share = looks_ahead ? (kFeatureBlock + tile.height - 1) / tile.height : 0;

    for (; column + kWidth <= tile.width; column += kWidth) {
        for (size_t k = 0; k < tile.features; k += kFeatureBlock) {
            const bool is_last = k + kFeatureBlock >= tile.features;
            const bool has_next_strip = column + 2 * kWidth <= tile.reach;
            const Block block = block_at(column, k);
            const Block next = block_at(column + (is_last && has_next_strip ? kWidth : 0),
                                        is_last ? 0 : k + kFeatureBlock);
            Lookahead<Vectors> lookahead(next, share);
            if constexpr (Quick != Term::harmonic) {
                if (groups[kQuickDense].height)
                    sum_dense<Quick>(groups[kQuickDense], block, lookahead);
            }
            if (groups[kOtherDense].height) sum_dense<Other>(groups[kOtherDense], block, lookahead);
            if (groups[kSparse].height) sum_sparse<Quick>(groups[kSparse], block, lookahead);
        }
    }
    if constexpr (kWidth > kPadding) {
        if (column < tile.width)
            sum_columns<Quick, Other, Vectors - kPadding / kLanes>(tile, groups, column);
    }
}

template <Term Quick, Term Other>
void sum_rows(const Tile& tile) {
    Group groups[kKinds];
    for (size_t r = 0; r < tile.height; ++r) {
        const Row& row = *tile.rows[r];
        Group& group = groups[row.nonzeros        ? kSparse
                              : row.term == Quick ? kQuickDense
                                                  : kOtherDense];
        group.rows[group.height] = &row;
        group.out[group.height++] = tile.out[r];
    }
    sum_columns<Quick, Other>(tile, groups);
}

// Four vectors at a time, because each is a long chain of dependent operations.
template <class Function>
CVSVM_INLINE void transform(float* values, size_t width, Function function) {
    size_t t = 0;
    for (; t + 4 * kLanes <= width; t += 4 * kLanes) {
        Floats results[4];
        CVSVM_UNROLL
        for (size_t v = 0; v < 4; ++v) {
            results[v] = function(load(values + t + v * kLanes), t + v * kLanes);
        }
        CVSVM_UNROLL
        for (size_t v = 0; v < 4; ++v) store(values + t + v * kLanes, results[v]);
    }
    for (; t < width; t += kLanes) store(values + t, function(load(values + t), t));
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

// values[t] = 2^(rate exponent_at(t))
template <size_t Vectors = 4, class Exponent>
CVSVM_INLINE void exponentiate(float* values, size_t width, Floats rate, Exponent exponent_at,
                               size_t t = 0) {
    for (; t + Vectors * kLanes <= width; t += Vectors * kLanes) {
        Floats x[Vectors];
        CVSVM_UNROLL
        for (size_t v = 0; v < Vectors; ++v) x[v] = exponent_at(t + v * kLanes);
        exp2_each(x, rate);
        CVSVM_UNROLL
        for (size_t v = 0; v < Vectors; ++v) store(values + t + v * kLanes, x[v]);
    }
    if constexpr (Vectors * kLanes > kPadding)
        exponentiate<Vectors / 2>(values, width, rate, exponent_at, t);
}

// Turns the sums into exp(-gamma distance).
void from_distances(const Tile& tile) {
    const double exact_rate = -tile.formula.gamma * kLog2E;
    const Floats rate = splat(static_cast<float>(exact_rate < -3e38 ? -3e38 : exact_rate));
    const float* norms = tile.norms;
    for (size_t r = 0; r < tile.height; ++r) {
        const Term term = tile.rows[r]->term;
        float* sums = tile.out[r];
        if (term == Term::difference) {
            exponentiate(sums, tile.width, rate, [=](size_t t) { return load(sums + t); });
        } else if (term == Term::chi2) {
            // Negative features can make this distance negative.
            transform(tile.out[r], tile.width, [=](Floats sum, size_t) {
                return select(sum * rate > 127.0f, splat(HUGE_VALF), exp2(sum, rate));
            });
        } else {
            // A sample so far away that its norm overflows can give NaN, which exp2 takes for far.
            const Floats factor = splat(term == Term::product ? -2.0f : -4.0f);
            const Floats norm = splat(tile.rows[r]->norm);
            exponentiate(sums, tile.width, rate, [=](size_t t) {
                return fma(load(sums + t), factor, norm + load(norms + t));
            });
        }
    }
}

void fill(const Tile& tile) {
    const KernelType type = tile.formula.type;
    if (type == KernelType::chi2) {
        sum_rows<Term::harmonic, Term::chi2>(tile);
    } else if (type == KernelType::inter) {
        sum_rows<Term::minimum, Term::minimum>(tile);
    } else {
        sum_rows<Term::product, Term::difference>(tile);
    }
    if (type == KernelType::rbf || type == KernelType::chi2) {
        from_distances(tile);
    } else if (type == KernelType::poly || type == KernelType::sigmoid) {
        for (size_t r = 0; r < tile.height; ++r)
            from_products(tile.formula, tile.out[r], tile.width);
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

size_t list_nonzeros(const float* block, size_t length, size_t most, Nonzero* out) {
    std::int32_t features[kFeatureBlock];
    const size_t whole = length / kPadding * kPadding;
    size_t count = list_above(0.0f, whole, features, [=](size_t k) {
        const Floats x = load(block + k);
        return max(-x, x);
    });
    for (size_t k = whole; k < length; ++k) {
        features[count] = static_cast<std::int32_t>(k);
        count += block[k] != 0;
    }
    if (count > most) count = most;
    for (size_t m = 0; m < count; ++m)
        out[m] = {static_cast<std::uint32_t>(features[m] * kPadding), block[features[m]]};
    return count;
}

}  // namespace

template <>
const TileLoops& built_for<TileLoops, kThisSet>() {
    static constexpr TileLoops table{fill, from_products, pack, list_nonzeros,
                                     kStripVectors == 8 ? 0.7 : 0.35};
    return table;
}

}  // namespace cvsvm
