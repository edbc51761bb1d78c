#pragma once

#include "common/text.h"

#include <map>

// What UCX's handles point to. A program that has UCX's headers can pass ours to its functions.
struct ucp_context;
struct ucp_worker;
struct ucp_ep;
struct ucp_mem;
struct ucp_rkey;

/// All that runs UCX. UCX may crash or hang, so it is started in a child process, which any failure ends.
namespace ucxkit::probe {

/// Starts the line that tells of such a failure.
constexpr const char *failure_mark = "error: ";

void require(bool ok, const char *what);
/// `status` is one of UCX's.
void require_ok(int status, const char *what);

/// Variables of the environment, by name.
using Variables = std::map<std::string, std::string>;

void set_variables(const Variables &variables);

/// What load() sets, whatever the user's settings are, so that UCX writes no file and tells no other machine.
extern const Variables harmless_output;

/// Loads these in turn, of which libucp is the last. A program that links UCX need not call it.
void load(const Strings &libraries);

/// UCX times the clock once in each process, which is slow. After this call, children inherit the result.
void calibrate_clock();

/// As the sections of ucx.conf name this processor. Empty before 1.17, which has no sections.
std::string cpu_vendor();
std::string cpu_model();

/// A function of the UCX in this process, which must have it.
void *find_function(const char *name);

} // namespace ucxkit::probe
