#include "model/compression.h"

#include <algorithm>
#include <cmath>

#include "base/errors.h"

namespace cvsvm {

void sum_vectors(MatrixView vectors, const Functions& functions, float* out) {
    std::vector<double> w(vectors.cols);
    for (size_t q = 0; q < functions.size(); ++q) {
        std::fill(w.begin(), w.end(), 0.0);
        for (auto k = functions.starts[q]; k < functions.starts[q + 1]; ++k) {
            const float* x = vectors.row(functions.index[k]);
            const double alpha = functions.alpha[k];
            for (size_t f = 0; f < w.size(); ++f) w[f] += alpha * x[f];
        }
        for (const double weight : w) {
            if (!std::isfinite(*out++ = static_cast<float>(weight))) {
                throw InputError("the linear weights overflow float32; scale the features");
            }
        }
    }
}

}  // namespace cvsvm
