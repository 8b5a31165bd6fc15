#include "solver/dual.h"

#include <algorithm>

namespace cvsvm {

Dual::Dual(std::vector<Variable> variables, std::vector<double> residual, Rule rule)
    : variables_(std::move(variables)),
      residual_(std::move(residual)),
      rule_(rule),
      offsets_(2 * rule.channels * size()) {
    for (size_t i = 0; i < size(); ++i) set(i, variables_[i]);
}

Dual Dual::subset(Span<const Index> positions) const {
    std::vector<Variable> variables(round_up(positions.size(), kPadding));
    std::vector<double> residual(variables.size());
    for (size_t m = 0; m < positions.size(); ++m) {
        variables[m] = variables_[positions[m]];
        residual[m] = residual_[positions[m]];
    }
    return {std::move(variables), std::move(residual), rule_};
}

void Dual::set(size_t i, const Variable& variable) {
    variables_[i] = variable;
    for (size_t c = 0; c < rule_.channels; ++c) {
        offsets_[(2 * c + kPlus) * size() + i] = offset(variable, kPlus, c, rule_);
        offsets_[(2 * c + kMinus) * size() + i] = offset(variable, kMinus, c, rule_);
    }
}

Rates Dual::rates(size_t channel) const {
    const double* offsets = &offsets_[2 * channel * size()];
    return {residual_.data(), {offsets, offsets + size()}, size()};
}

Extremes Dual::extremes(size_t channel) const {
    return loops<SolverLoops>().extremes(rates(channel));
}

Extremes Dual::extremes(size_t channel, Span<const Index> positions) const {
    const auto [residual, offsets, size] = rates(channel);
    Extremes found{-HUGE_VAL, HUGE_VAL, 0, 0};
    for (const size_t i : positions) {
        const double up = residual[i] + offsets[kPlus][i], down = residual[i] + offsets[kMinus][i];
        if (up > found.up) found.up = up, found.up_place = i;
        if (down < found.down) found.down = down, found.down_place = i;
    }
    return found;
}

double Dual::gap() const {
    double worst = 0;
    for (size_t c = 0; c < rule_.channels; ++c) {
        const Extremes found = extremes(c);
        worst = std::max(worst, found.up - found.down);
    }
    return worst;
}

std::vector<Index> Dual::unsettled(const Levels& levels, double margin) const {
    std::vector<Index> places(size());
    std::vector<char> is_unsettled(size());
    for (size_t c = 0; c < rule_.channels; ++c) {
        for (const size_t direction : {kPlus, kMinus}) {
            const double threshold = sign_of(direction) * levels[c] - margin;
            const size_t count =
                loops<SolverLoops>().list_beyond(rates(c), direction, threshold, places.data());
            for (const Index i : Span(places.data(), count)) is_unsettled[i] = true;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < size(); ++i) {
        places[count] = static_cast<Index>(i);
        count += is_unsettled[i];
    }
    places.resize(count);
    return places;
}

Levels Dual::levels(const double* minus_residual) const {
    struct Tally {
        double sum = 0, count = 0, up = -HUGE_VAL, down = HUGE_VAL;
    } tallies[2];

    for (const size_t side : {kPlus, kMinus}) {
        const double* residual =
            side == kMinus && minus_residual ? minus_residual : residual_.data();
        Tally& tally = tallies[channel_of(side, rule_)];
        for (size_t i = 0; i < size(); ++i) {
            const Variable& v = variables_[i];
            if (v.upper[side] == 0) continue;
            const double rate = residual[i] - sign_of(side) * rule_.tube;
            if (is_free(v, side)) {
                tally.sum += rate;
                ++tally.count;
            } else if (room(v, kPlus, side) > 0) {
                tally.up = std::max(tally.up, rate);
            } else {
                tally.down = std::min(tally.down, rate);
            }
        }
    }

    Levels levels{};
    for (size_t c = 0; c < rule_.channels; ++c) {
        const auto [sum, count, up, down] = tallies[c];
        if (count > 0) {
            levels[c] = sum / count;
        } else if (std::isinf(up) || std::isinf(down)) {
            levels[c] = std::isinf(up) ? down : up;
        } else {
            levels[c] = (up + down) / 2;
        }
    }
    if (rule_.channels == 1) levels[1] = levels[0];
    return levels;
}

Changes changes_from_zero(const std::vector<Variable>& variables) {
    Changes changes(std::count_if(variables.begin(), variables.end(),
                                  [](const Variable& v) { return coefficient(v) != 0; }));
    for (size_t i = 0; i < variables.size(); ++i) changes.record(i, Variable{}, variables[i]);
    return changes;
}

}  // namespace cvsvm
