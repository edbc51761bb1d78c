#pragma once

#include "report/report.h"

namespace ucxkit::audit {

/// What the command line asks for.
struct Request {
    Strings targets;
    Demands demands;
    Strings consumers;
    std::string snapshot;
    int pid = 0;
    std::string root;
    std::string expected_prefix;
    Strings needs;
    std::string meeting_place;
    bool must_run = false;
    bool must_not_run = false;
    int run_seconds = 20;
};

/// The path on the machine of a program that the command line names, by its path or through PATH.
std::string find_program(Machine &machine, const std::string &name);

Report run_show(const Request &request);
Report run_verify(const Request &request);
Report run_abi(const Request &request);
Report run_which(const Request &request);
Report run_doctor(const Request &request);
Report run_nodes(const Request &request);

} // namespace ucxkit::audit
