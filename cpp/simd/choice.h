#pragma once

#include <string>
#include <vector>

namespace cvsvm {

// The instruction sets that both this build and this processor have, best first.
std::vector<std::string> instruction_set_names();

std::string instruction_set_name();

// Throws InputError unless the name is one of instruction_set_names().
void choose_instruction_set(const std::string& name);

}  // namespace cvsvm
