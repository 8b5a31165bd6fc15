#include "solver/local_smo.h"

#include "solver/neighbourhood.h"

namespace cvsvm {
namespace {

// A neighbourhood is solved to a share of the gap. At the end it goes somewhat past the tolerance,
// because moves elsewhere will undo a part.
constexpr double kNeighbourhoodGoal = 0.1, kToleranceShare = 0.8;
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

    // A round is idle if it is the first, which only chooses, or if its neighbourhood has become
    // content since it was chosen. Then the next one is fresh.
    for (size_t round = 0, idle_rounds = 0; idle_rounds < 2; ++round) {
        matrix_.context().team.checkpoint();
        if (measure() <= tolerance || effort_.is_spent() || effort_.steps > last_step) break;
        Neighbourhood &now = both[round % 2], &next = both[1 - round % 2];
        double cycles = 0;

        // Both jobs only read the dual. Two threads take turns at them, so that each solves what is
        // already in its own cache.
        matrix_.context().team.for_each(2, kRoundCycles, [&, levels = levels_](size_t job) {
            if (job == round % 2) {
                cycles = next.choose(extremes_, levels, now);
            } else if (round > 0) {
                solve_block(now.members(), now.rows(), kNeighbourhoodGoal,
                            kToleranceShare * tolerance, kNeighbourhoodStepsEach);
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
