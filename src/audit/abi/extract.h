#pragma once

#include "abi/model.h"
#include "common/child.h"

/// The steps from a UCX's headers to its ABI.
namespace ucxkit::audit::abi {

/// $CC, or a compiler on PATH for `arch`. `foreign` tells that it is this machine's instead.
Strings find_compiler(const std::string &arch, bool &foreign);

/// The exit status of a compiler that could not be started.
constexpr int not_started = 127;

/// Runs in `directory`, within limits of time and memory: the headers may be anyone's.
ChildResult run_compiler(Strings command, const std::string &directory);

/// A variable of this name and a symbol's points at that symbol, so that the compiler describes it.
constexpr std::string_view probe_prefix = "ucx_abi_probe_";

/// Adds the types in the debug information of `object`, whose headers lie in "include/".
/// Returns false if it has none.
bool read_types(const std::string &object, Abi &abi);

/// The value of a C expression of integers, or nothing if it is no such thing.
/// `known` gives the values of names. UCS_BIT is understood even where it was not expanded.
std::optional<uint64_t> evaluate(std::string_view expression, const std::map<std::string, uint64_t> &known);

} // namespace ucxkit::audit::abi
