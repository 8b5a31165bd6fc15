#include "model/compression.h"

#include <algorithm>
#include <cmath>

#include "base/errors.h"

namespace cvsvm {

void sum_vectors(MatrixView vectors, const Functions& functions, float* out, Team& team) {
    const auto cycles = static_cast<double>(functions.alpha.size() * vectors.cols);
    team.for_each(functions.size(), cycles, [&](size_t q) {
        std::vector<double> w(vectors.cols);
        for (auto k = functions.starts[q]; k < functions.starts[q + 1]; ++k) {
            const float* x = vectors.row(functions.index[k]);
            const double alpha = functions.alpha[k];
            for (size_t f = 0; f < w.size(); ++f) w[f] += alpha * x[f];
        }
        float* row = out + q * w.size();
        for (const double weight : w) {
            if (!std::isfinite(*row++ = static_cast<float>(weight))) {
                throw InputError("the linear weights overflow float32; scale the features");
            }
        }
    });
}

}  // namespace cvsvm
