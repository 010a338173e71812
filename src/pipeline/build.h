#pragma once

#include <functional>

#include "pipeline/options.h"
#include "pipeline/report.h"
#include "support/runner.h"

namespace mapc {

/// Shown the report whenever it has gained something, and once more at the end.
using ReportListener = std::function<void(const BuildReport&)>;

/// Builds a map, or redoes parts of its BSP. Unless the outcome is Built, the old BSP is untouched.
BuildReport buildMap(const BuildOptions& options, Runner& runner, const ReportListener& listener = {});

/// Joins in the long stage of another process's build that `order` describes. It reads and writes no file.
void carryOutOrder(std::string_view order, Runner& runner);

}  // namespace mapc
