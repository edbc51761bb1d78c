#pragma once

#include "report/report.h"

namespace audit {

/// What the command line asks for.
struct Request {
    Strings targets;
    Demands demands;
    Strings consumers;
    std::string snapshot;
    int pid = 0;
    std::string root;
    std::string expected_prefix;
};

Report run_show(const Request &request);
Report run_verify(const Request &request);
Report run_abi(const Request &request);
Report run_which(const Request &request);

} // namespace audit
