// Whether to compute a KernelTable before solving.
#pragma once

#include "train/formulation.h"

namespace cvsvm {

// Whether there may be one at all. That is enough if many problems will be solved.
bool allows_table(const TrainingData& data, const Kernel& kernel);

// Whether it is likely to pay for solving each task once.
bool repays_table(const TrainingData& data, const Kernel& kernel, const Formulation& formulation);

}  // namespace cvsvm
