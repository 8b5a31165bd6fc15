#include "solver/candidates.h"

#include <algorithm>

namespace cvsvm {
namespace {

// Spares the first `safe` entries.
void keep_worst(std::vector<Candidate>& list, size_t most, size_t safe) {
    if (list.size() <= most) return;
    std::nth_element(list.data() + safe, list.data() + most, list.data() + list.size(),
                     [](Candidate a, Candidate b) { return a.violation > b.violation; });
    list.resize(most);
}

}  // namespace

void keep_worst(std::vector<Candidate>& list, size_t most) { keep_worst(list, most, 0); }

bool Candidates::cut(size_t most, double spread, size_t round) {
    const size_t down = std::min(by_direction[kMinus].size(), most / 2);
    const size_t up = std::min(by_direction[kPlus].size(), most - down);
    const size_t quotas[2] = {up, most - up};
    bool has_cut = false;
    for (const size_t direction : {kPlus, kMinus}) {
        std::vector<Candidate>& list = by_direction[direction];
        const size_t quota = quotas[direction], size = list.size();
        if (size <= quota) continue;
        const auto spaced = static_cast<size_t>(spread * static_cast<double>(quota));
        for (size_t m = 0; m < spaced; ++m) {
            std::swap(list[m], list[m * size / spaced + round % (size / spaced)]);
        }
        keep_worst(list, quota, spaced);
        has_cut = true;
    }
    return has_cut;
}

}  // namespace cvsvm
