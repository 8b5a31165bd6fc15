#include "solver/backlog.h"

#include <algorithm>

namespace cvsvm {
namespace {

constexpr size_t kProbes = 64;

// A cohort that has any suspects also gives up those that soon would be, or each round would find
// a few more in every cohort, and use a small part of a tile on them.
constexpr double kForesight = 1.5;

}  // namespace

Backlog::Backlog(const KernelMatrix& matrix, Dual& dual, Effort& effort)
    : matrix_(matrix),
      dual_(dual),
      effort_(effort),
      probe_sums_(kProbes),
      places_(dual.size(), -1) {
    for (size_t m = 0; m < kProbes; ++m) {
        probes_.push_back(static_cast<Index>(m * dual.size() / kProbes));
    }
    coefficients_.reserve(dual.size());
    for (const Variable& v : dual.variables()) coefficients_.push_back(coefficient(v));
}

void Backlog::add(std::vector<Candidate> variables, const Levels& levels) {
    if (variables.empty()) return;
    Cohort& cohort = cohorts_.emplace_back();
    cohort.waiting = std::move(variables);
    cohort.levels = levels;
    cohort.probes = probe_sums_;
    for (const Candidate variable : cohort.waiting) {
        cohort.worst_violation = std::max(cohort.worst_violation, variable.violation);
    }
}

void Backlog::follow(const Changes& changes) {
    for (const Index i : changes.positions) {
        const double before = std::exchange(coefficients_[i], coefficient(dual_[i]));
        if (!cohorts_.empty()) cohorts_.back().journal.push_back({i, before});
    }
    const std::vector<double> sums =
        matrix_.sum_rows_at(changes.positions, changes.weights, probes_);
    effort_.work += matrix_.sum_cycles(changes.positions.size(), kProbes);
    for (size_t m = 0; m < kProbes; ++m) probe_sums_[m] += sums[m];
}

// The root mean square of the probes' movement against the level, in the worst channel.
double Backlog::drift(const Cohort& cohort, const Levels& levels) const {
    double worst = 0;
    for (size_t c = 0; c < dual_.rule().channels; ++c) {
        double squares = 0;
        for (size_t m = 0; m < kProbes; ++m) {
            const double moved = probe_sums_[m] - cohort.probes[m] - (levels[c] - cohort.levels[c]);
            squares += moved * moved;
        }
        worst = std::max(worst, squares);
    }
    return std::sqrt(worst / kProbes);
}

bool Backlog::recall_suspects(size_t count, const Levels& levels, std::vector<Index>& out) {
    for (auto cohort = cohorts_.begin(); cohort != cohorts_.end() && count > 0; ++cohort) {
        const double reach = caution_ * drift(*cohort, levels);
        if (cohort->worst_violation < -reach) continue;
        cohort->take(round_up(count, 4 * kPadding), kForesight * reach);
        count -= std::min(count, cohort->recalled.size());
    }
    catch_up(out);
    return count == 0;
}

void Backlog::recall_all(std::vector<Index>& out) {
    for (Cohort& cohort : cohorts_) cohort.take(cohort.waiting.size(), HUGE_VAL);
    catch_up(out);
}

// From the end, so that taking a few of very many is quick.
void Backlog::Cohort::take(size_t most, double reach) {
    auto unseen = waiting.end(), passed = waiting.end();
    float worst_passed = -HUGE_VALF;
    while (unseen != waiting.begin() && recalled.size() < most) {
        const Candidate next = *--unseen;
        if (next.violation < -reach) {
            *--passed = next;
            worst_passed = std::max(worst_passed, next.violation);
        } else {
            recalled.push_back(next.position);
        }
    }
    if (unseen == waiting.begin()) worst_violation = worst_passed;
    waiting.erase(unseen, passed);
}

void Backlog::catch_up(std::vector<Index>& out) {
    const std::vector<Debt> debts = debts_of_recalled();
    double cycles = 0;
    for (const auto& [debtors, changes] : debts) {
        cycles += matrix_.sum_cycles(changes.positions.size(), debtors.size());
        out.insert(out.end(), debtors.begin(), debtors.end());
    }
    effort_.work += cycles;
    matrix_.context().team.for_each(debts.size(), cycles, [&](size_t k) {
        const auto& [debtors, changes] = debts[k];
        if (changes.positions.empty()) return;
        const std::vector<double> sums =
            matrix_.sum_rows_at(changes.positions, changes.weights, debtors);
        for (size_t m = 0; m < debtors.size(); ++m) dual_.residual()[debtors[m]] += sums[m];
    });
    drop_empty_cohorts();
}

// Winds the journals back, and notes what has changed since each cohort that has recalled
// variables. The oldest debts, which are the largest, come first.
std::vector<Backlog::Debt> Backlog::debts_of_recalled() {
    std::vector<Debt> debts(std::count_if(cohorts_.begin(), cohorts_.end(),
                                          [](const Cohort& c) { return !c.recalled.empty(); }));
    std::vector<Entry> past;
    auto debt = debts.rbegin();
    for (auto cohort = cohorts_.rbegin(); debt != debts.rend(); ++cohort) {
        for (auto entry = cohort->journal.rbegin(); entry != cohort->journal.rend(); ++entry) {
            Index& place = places_[entry->position];
            if (place < 0) {
                place = static_cast<Index>(past.size());
                past.emplace_back();
            }
            past[place] = *entry;
        }
        if (cohort->recalled.empty()) continue;
        debt->debtors.swap(cohort->recalled);
        debt->changes = Changes(past.size());
        for (const auto [position, then] : past)
            debt->changes.record(position, then - coefficients_[position]);
        ++debt;
    }
    for (const Entry& entry : past) places_[entry.position] = -1;
    return debts;
}

// The cohort before each takes over its journal, but needs only the first entry for a position.
void Backlog::drop_empty_cohorts() {
    for (auto cohort = cohorts_.begin(); cohort != cohorts_.end();) {
        if (!cohort->waiting.empty()) {
            ++cohort;
            continue;
        }
        if (cohort != cohorts_.begin()) {
            std::vector<Entry>& journal = std::prev(cohort)->journal;
            journal.insert(journal.end(), cohort->journal.begin(), cohort->journal.end());
            size_t size = 0;
            for (const Entry entry : journal) {
                if (std::exchange(places_[entry.position], 0) < 0) journal[size++] = entry;
            }
            journal.resize(size);
            for (const Entry& entry : journal) places_[entry.position] = -1;
        }
        cohort = cohorts_.erase(cohort);
    }
}

}  // namespace cvsvm
