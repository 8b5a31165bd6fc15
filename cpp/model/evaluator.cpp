#include "model/evaluator.h"

#include <algorithm>

#include "simd/arrays.h"

namespace cvsvm {
namespace {

constexpr size_t kFewVectors = 12;  // For fewer, packing a sample costs more than its dot products.
constexpr size_t kFewSamples = 4;   // Fewer would fill too little of a panel.

}  // namespace

void require_finite(MatrixView samples) {
    const size_t size = samples.rows * samples.cols;
    if (loops<ArrayLoops>().first_non_finite(samples.data, size) < size) throw NonFiniteSample();
}

Evaluator::Evaluator(const Kernel& kernel, MatrixView vectors, const Functions& functions,
                     size_t class_count, Cohort cohort)
    : kernel_(kernel),
      vectors_(vectors),
      terms_(functions, std::move(cohort.members), vectors.rows, class_count, kTileRows),
      methods_{cohort.method, cohort.method} {
    methods_[false].skips_zeros = false;
}

const Samples& Evaluator::vector_rows(bool skips_zeros) const {
    std::call_once(has_rows_[skips_zeros], [&] {
        Team team(nullptr);
        rows_[skips_zeros].assign(kernel_, methods_[skips_zeros], vectors_, Samples::Use::rows,
                                  team, terms_.order);
    });
    return rows_[skips_zeros];
}

const Columns& Evaluator::vector_columns() const {
    std::call_once(has_columns_, [&] {
        Team team(nullptr);
        Samples vectors;
        vectors.assign(kernel_, methods_[false], vectors_, Samples::Use::columns, team,
                       terms_.order);
        columns_.assign(vectors, index_range(0, vectors.size()), team);
    });
    return columns_;
}

void Evaluator::add(MatrixView samples, double* sums, size_t stride, Scratch& scratch,
                    Team& team) const {
    if (kernel_.is(KernelType::linear) && vectors_.rows <= kFewVectors) {
        return add_by_dots(samples, sums, stride, scratch);  // A bad sample shows in the sums.
    }
    require_finite(samples);
    if (samples.rows > kFewSamples) return add_by_tiles(samples, sums, stride, scratch, team);
    for (size_t t = 0; t < samples.rows; ++t) {
        add_for_one({samples.row(t), 1, samples.cols}, sums + t, stride, scratch, team);
    }
}

void Evaluator::add_by_dots(MatrixView samples, double* sums, size_t stride,
                            Scratch& scratch) const {
    const size_t count = vectors_.rows;
    scratch.values.ensure(samples.rows * count);
    loops<ArrayLoops>().dot_rows(samples.data, samples.rows, vectors_.data, count, samples.cols,
                                 scratch.values.data());
    for (const Terms::Run& run : terms_.runs) {
        for (size_t k = run.first; k < run.last; ++k) {
            const float* dots = &scratch.values[terms_.order[terms_.places[k]]];
            const double alpha = terms_.alpha[k];
            double* out = sums + run.function * stride;
            for (size_t t = 0; t < samples.rows; ++t) out[t] += alpha * dots[t * count];
        }
    }
}

void Evaluator::add_by_tiles(MatrixView samples, double* sums, size_t stride, Scratch& scratch,
                             Team& team) const {
    const Samples& vectors = vector_rows(suits(methods_[true], kernel_, samples));
    scratch.samples.assign(kernel_, vectors.method(), samples, Samples::Use::columns, team);
    scratch.columns.assign(scratch.samples, index_range(0, samples.rows), team);
    scratch.values.ensure(kTileRows * stride);
    float* values[kTileRows];
    for (size_t r = 0; r < kTileRows; ++r) values[r] = &scratch.values[r * stride];

    const auto add_rows = loops<ArrayLoops>().add_rows;
    for (size_t tile = 0, first = 0; first < vectors.size(); ++tile, first += kTileRows) {
        if (tile > 0) team.checkpoint();
        const size_t height = std::min(kTileRows, vectors.size() - first);
        const Row* rows[kTileRows];
        for (size_t r = 0; r < height; ++r) rows[r] = &vectors.row(first + r);
        scratch.columns.fill({rows, height}, 0, stride, values);

        for (size_t i = terms_.tile_starts[tile]; i < terms_.tile_starts[tile + 1]; ++i) {
            const auto [function, begin, end] = terms_.runs[i];
            const float* used[kTileRows];
            for (size_t k = begin; k < end; ++k) used[k - begin] = values[terms_.places[k] - first];
            add_rows(used, &terms_.alpha[begin], end - begin, sums + function * stride, stride);
        }
    }
}

void Evaluator::add_for_one(MatrixView sample, double* sums, size_t stride, Scratch& scratch,
                            Team& team) const {
    const Columns& vectors = vector_columns();
    const Method& method = methods_[suits(methods_[true], kernel_, sample)];
    scratch.samples.assign(kernel_, method, sample, Samples::Use::rows, team);
    scratch.values.ensure(vectors.width());
    const Row* row = &scratch.samples.row(0);
    const float* values = scratch.values.data();
    const double cycles = 3 * vectors.row_cycles();  // A lone row waits on memory.
    team.for_ranges(vectors.width(), 4 * vectors.good_width(), cycles,
                    [&](size_t first, size_t last) {
                        float* out = &scratch.values[first];
                        vectors.fill({&row, 1}, first, last, &out);
                    });

    const Index* places = terms_.places.data();
    const double* alpha = terms_.alpha.data();
    for (const Terms::Run& run : terms_.runs) {
        double partial[4] = {};
        size_t k = run.first;
        for (; k + 4 <= run.last; k += 4) {
            for (size_t i = 0; i < 4; ++i) partial[i] += alpha[k + i] * values[places[k + i]];
        }
        for (; k < run.last; ++k) partial[0] += alpha[k] * values[places[k]];
        sums[run.function * stride] += (partial[0] + partial[1]) + (partial[2] + partial[3]);
    }
}

}  // namespace cvsvm
