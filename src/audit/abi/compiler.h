#pragma once

#include "base/text.h"

namespace audit::abi {

struct CompilerRun {
    bool started = false;
    bool succeeded = false;
    std::string messages;
};

/// $CC, or a compiler on PATH for `arch`. `foreign` tells that it is this machine's instead.
Strings find_compiler(const std::string &arch, bool &foreign);

/// Runs in `folder`, within limits of time and memory: the headers may be anyone's.
CompilerRun run_compiler(const Strings &command, const std::string &folder);

} // namespace audit::abi
