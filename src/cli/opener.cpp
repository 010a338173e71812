#include "cli/opener.h"

#include <fmt/format.h>

#include "support/platform.h"

namespace mapc {

void openOnDesktop(const std::filesystem::path& file) {
  // A whole path cannot be taken for an option or an address.
  if (const std::optional<std::string> problem = startOpener(std::filesystem::absolute(file)))
    fmt::print("{}; open the page in a browser\n", *problem);
}

}  // namespace mapc
