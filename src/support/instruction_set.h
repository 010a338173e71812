#pragma once

namespace mapc {

/// Of x86, oldest first.
enum class InstructionSet { Sse4, Avx2, Avx512 };

/// Keeps all vector code in this process from using anything newer. Call it before any has run.
void limitInstructionSet(InstructionSet newest);

}  // namespace mapc
