#pragma once

#include "support/diagnostics.h"

namespace mapc {

/// What a face was in the editor.
struct FaceOrigin {
  SourceRef brush = {};
  int side = -1;  ///< Its editor id, or -1.
};

}  // namespace mapc
