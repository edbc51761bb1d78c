#include "checks/check.h"

namespace ucxkit::audit {
namespace {

void report_fault(Check &check, const Fault &fault)
{
    std::string remedy = remedy_for(fault);
    if (fault.kind == Fault::Kind::not_found) {
        remedy =
            concerns_ucx(fault)
                ? "ship it, with a RUNPATH that leads there; if LD_LIBRARY_PATH will, give --library-path"
                : "install it; if it is somewhere else, give --library-path";
    } else if (fault.kind == Fault::Kind::lacks_symbols && concerns_ucx(fault)) {
        remedy = "the tree mixes two builds or versions; reinstall it into an empty prefix";
    }
    // What another library would miss only at a call is not UCX's affair, nor is /etc/ld.so.preload.
    const bool is_in_tree = parse_library_name(fault.user) || check.install.program(fault.user) != nullptr;
    if (fault.stops_load || is_in_tree) {
        check.error(describe(fault), remedy);
    }
}

/// A machine without the GPU lacks the driver. But where the module is demanded, its runtime must be there.
void report_runtime(Check &check, const Dependency &absent)
{
    const std::string stem = stem_of(absent.user);
    const known::ModuleEntry *entry = entry_of(stem);
    if (entry == nullptr || !is_runtime_library(absent.name)) {
        return;
    }
    if (any_of(check.demands.modules, [&](const std::string &name) { return is_called(*entry, name); })) {
        check.report(starts_with(stem, "ucx_perftest") ? Severity::warning : Severity::error,
                     absent.user + " needs the runtime " + absent.name + ", which is not found",
                     "install it; if it is somewhere else, give --library-path");
    }
}

} // namespace

const RegisteredCheck symbols_check("symbols", [](Check &check) {
    if (check.demands.static_only) {
        return check.skip("static libraries are resolved when a program is linked");
    }
    const TreeLoading &loading = check.loading();
    for (const Fault &fault : loading.faults) {
        report_fault(check, fault);
    }
    for (const Dependency &absent : loading.presumed) {
        if (parse_library_name(absent.name)) {
            check.report(Severity::note, absent.user + " needs " + absent.name,
                         "it may be in another package");
        } else if (loading.knows_machine) {
            report_runtime(check, absent);
        }
    }
    if (!loading.knows_machine) {
        check.skip("only UCX's own symbols were resolved: the other libraries are another machine's");
    }
});

} // namespace ucxkit::audit
