#include "support/instruction_set.h"

#include <hwy/targets.h>

namespace mapc {

void limitInstructionSet(InstructionSet newest) {
  // Highway gives newer sets lower bits.
  if (newest != InstructionSet::Avx512) hwy::DisableTargets((newest == InstructionSet::Avx2 ? HWY_AVX2 : HWY_SSE4) - 1);
}

}  // namespace mapc
