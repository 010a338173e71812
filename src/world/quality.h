#pragma once

namespace mapc {

/// How much time visibility and light may take.
enum class Quality { Fast, Normal, Final };

}  // namespace mapc
