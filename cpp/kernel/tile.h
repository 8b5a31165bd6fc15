// A tile of kernel values: some samples, the rows, against a run of packed samples, the columns.
//
// Columns are packed in panels of kPadding samples, feature by feature, so that a vector holds one
// feature of neighbouring samples and each lane does the whole sum for its pair. A value therefore
// does not depend on the shape of the tile that it was computed in.
#pragma once

#include "base/views.h"
#include "simd/dispatch.h"

namespace cvsvm {

// With OpenCV's numbers.
enum class KernelType { custom = -1, linear, poly, rbf, sigmoid, chi2, inter };

struct Formula {
    KernelType type;
    double gamma;
    double coef0;
    double degree;
};

// Features are summed in blocks of this many: a block of a few panels stays in the first-level
// cache, and rounding errors grow more slowly than in one long sum.
constexpr size_t kFeatureBlock = 128;

// What a row adds up over its features x and a column's features y.
enum class Term : std::uint8_t {
    product,     // x y
    difference,  // (x - y)^2
    minimum,     // min(x, y)
    chi2,        // (x - y)^2 / (x + y)
    harmonic,    // x y / (x + y), which gives chi2 as sum(x) + sum(y) - 4 times its sum
};

struct Nonzero {
    std::uint32_t offset;  // Of its feature in a panel, from the start of the feature's block.
    float value;
};

struct Row {
    const float* values;
    // If not null, only these features are visited: block b's are from nonzeros[block_starts[b]] up
    // to nonzeros[block_starts[b + 1]].
    const Nonzero* nonzeros;
    const std::uint32_t* block_starts;
    float norm;  // The sum of squares (not its root); for CHI2 and INTER, the plain sum.
    Term term;
};

constexpr size_t kTileRows = 96;

struct Tile {
    Formula formula;
    size_t features;
    const Row* const* rows;
    float* const* out;  // For each row, where its values go.
    size_t height;      // At most kTileRows.
    const float* panels;
    const float* norms;  // Of the columns.
    size_t width;        // A multiple of kPadding.
    size_t reach;        // How many columns there are in all from `panels` on.
};

struct TileLoops {
    void (*fill)(const Tile& tile);

    // Turns dot products into POLY or SIGMOID values. The width is a multiple of kPadding.
    void (*from_products)(const Formula& formula, float* values, size_t width);

    // Packs kPadding rows into one panel.
    void (*pack)(const float* const* rows, size_t features, float* panel);

    // Lists up to `most` nonzero features of one block, and returns how many.
    size_t (*list_nonzeros)(const float* block, size_t length, size_t most, Nonzero* out);

    // The share of nonzero features below which a row is quicker to visit by its list.
    double sparse_share;
};

// The same values, rounded at every step as OpenCV 4.14 rounds them on x86-64.
struct OpenCvTileLoops {
    void (*fill)(const Tile& tile);
};

}  // namespace cvsvm
