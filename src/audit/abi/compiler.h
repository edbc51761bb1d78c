#pragma once

#include "common/text.h"

namespace ucxkit::audit::abi {

struct CompilerRun {
    bool started = false;
    bool succeeded = false;
    std::string messages;
};

/// $CC, or a compiler on PATH for `arch`. `foreign` tells that it is this machine's instead.
Strings find_compiler(const std::string &arch, bool &foreign);

/// Runs in `directory`, within limits of time and memory: the headers may be anyone's.
CompilerRun run_compiler(const Strings &command, const std::string &directory);

} // namespace ucxkit::audit::abi
