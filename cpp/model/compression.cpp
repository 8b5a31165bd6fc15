#include "model/compression.h"

#include <algorithm>
#include <cmath>

#include "base/errors.h"
#include "simd/arrays.h"

namespace cvsvm {

void sum_vectors(MatrixView vectors, const Functions& functions, float* out, Team& team) {
    const auto cycles = static_cast<double>(functions.alpha.size() * vectors.cols);
    team.for_each(functions.size(), cycles, [&](size_t q) {
        const auto first = static_cast<size_t>(functions.starts[q]);
        std::vector<const float*> rows(static_cast<size_t>(functions.starts[q + 1]) - first);
        for (size_t m = 0; m < rows.size(); ++m) rows[m] = vectors.row(functions.index[first + m]);
        std::vector<double> w(vectors.cols);
        loops<ArrayLoops>().add_rows_unfused(rows.data(), functions.alpha.data() + first,
                                             rows.size(), w.data(), w.size());
        float* row = out + q * w.size();
        std::transform(w.begin(), w.end(), row, [](double x) { return static_cast<float>(x); });
        if (loops<ArrayLoops>().first_non_finite(row, w.size()) < w.size()) {
            throw InputError("the linear weights overflow float32; scale the features");
        }
    });
}

}  // namespace cvsvm
