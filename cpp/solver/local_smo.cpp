#include "solver/local_smo.h"

#include "solver/neighbourhood.h"

namespace cvsvm {
namespace {

constexpr double kNeighbourhoodGoal = 0.1;  // The share of the gap that it is solved to.
constexpr double kNeighbourhoodStepsEach = 3;
constexpr double kRoundCycles = 2e5;

}  // namespace

// A neighbourhood packs its samples and computes their values afresh, so both must be cheap.
bool LocalSmo::suits(const KernelMatrix& matrix, size_t members) {
    constexpr size_t kMostPlain = 1400;
    constexpr double kDearCycles = 5;
    const Samples& samples = matrix.context().samples;
    return members > kMostPlain && samples.kernel().cycles(samples.features()) < kDearCycles;
}

LocalSmo::LocalSmo(KernelMatrix& matrix, const ResidentTile& tile, Dual& dual, const Levels& levels,
                   Effort& effort, Progress& progress)
    : Smo(matrix, dual, effort, progress), tile_(tile) {
    levels_ = levels;
}

double LocalSmo::run(double tolerance) {
    Neighbourhood both[2] = {{matrix_, tile_, dual_}, {matrix_, tile_, dual_}};
    const double last_step = effort_.steps + 2 * kStepsEach * static_cast<double>(dual_.size());

    // A neighbourhood may have become content since it was chosen, but then the next one is fresh.
    for (size_t round = 0, idle_rounds = 0; idle_rounds < 2; ++round) {
        matrix_.context().team.checkpoint();
        if (measure() <= tolerance || effort_.is_spent() || effort_.steps > last_step) break;
        Neighbourhood &now = both[round % 2], &next = both[1 - round % 2];
        double cycles = 0;
        matrix_.context().team.for_each(2, kRoundCycles, [&, levels = levels_](size_t job) {
            // Two threads take turns, so that each solves what is already in its own cache.
            if (job == round % 2) {
                cycles = next.choose(extremes_, levels, now);
            } else if (round > 0) {
                solve_block(now.members(), now.rows(), kNeighbourhoodGoal, kBlockSafety * tolerance,
                            kNeighbourhoodStepsEach);
            }
        });
        const std::optional<Changes> changes = adopt(now.members(), block_);
        if (changes) cycles += tile_.add_rows(*changes, dual_.residual().data());
        effort_.work += cycles;
        idle_rounds = changes ? 0 : idle_rounds + 1;
    }
    return gap_;
}

}  // namespace cvsvm
