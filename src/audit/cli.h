#pragma once

namespace ucxkit::audit {

/// Runs the command line, prints the result, and returns the exit status.
int run_cli(int argc, const char *const *argv);

} // namespace ucxkit::audit
