#pragma once

#include <list>
#include <vector>

#include "kernel/matrix.h"
#include "solver/candidates.h"
#include "solver/dual.h"
#include "solver/effort.h"

namespace cvsvm {

// Variables whose residuals have been left to fall behind. A coefficient that moves ten times then
// costs each of them one kernel value, not ten.
//
// They wait in *cohorts*, by the round in which they were last exact. A few *probes* are kept up to
// date, and show how far residuals have drifted since then. The *suspects* are the variables that
// were within a few times that distance of leaving their bounds.
class Backlog {
  public:
    Backlog(const KernelMatrix& matrix, Dual& dual, Effort& effort);

    // Sets aside variables whose residuals are exact.
    void add(std::vector<Candidate> variables, const Levels& levels);

    // Must be told of every change, once the dual has it.
    void follow(const Changes& changes);

    // Makes the residuals of about `count` suspects exact, those that have waited longest, and
    // appends them to `out`. Returns whether there may be more.
    bool recall_suspects(size_t count, const Levels& levels, std::vector<Index>& out);

    void recall_all(std::vector<Index>& out);

    // Makes suspects, from now on, of variables that were several times as far from their bounds: a
    // problem that has once hidden a violator from the probes is likely to again.
    void suspect_more() { caution_ *= 3; }

  private:
    struct Entry {
        Index position;
        double coefficient;
    };

    struct Cohort {
        std::vector<Candidate> waiting;
        float worst_violation = -HUGE_VALF;
        Levels levels;
        std::vector<double> probes;
        std::vector<Entry> journal;   // What changed before the next cohort came, as it was.
        std::vector<Index> recalled;  // No longer waiting, but not yet exact.

        void take(size_t most, double reach);
    };

    struct Debt {
        std::vector<Index> debtors;
        Changes changes;
    };

    double drift(const Cohort& cohort, const Levels& levels) const;
    void catch_up(std::vector<Index>& out);
    std::vector<Debt> debts_of_recalled();
    void drop_empty_cohorts();

    const KernelMatrix& matrix_;
    Dual& dual_;
    Effort& effort_;
    std::list<Cohort> cohorts_;  // The oldest first.
    double caution_ = 3;         // How many times the drift a suspect may be from violating.
    std::vector<Index> probes_;
    std::vector<double> probe_sums_;    // What has been added to their residuals.
    std::vector<double> coefficients_;  // By position, as of the last `follow`.
    std::vector<Index> places_;         // Scratch by position: all -1 between uses.
};

}  // namespace cvsvm
