#include "loader/process.h"

namespace ucxkit::audit {

bool concerns_ucx(const Fault &fault)
{
    return fault.kind == Fault::Kind::lacks_symbols
               ? is_ucx_symbol(fault.symbols.front())
               : parse_library_name(base_name(fault.library)).has_value();
}

std::string describe(const Fault &fault)
{
    const std::string needs = fault.user + " needs ";
    switch (fault.kind) {
    case Fault::Kind::not_found:
        return fault.user.empty() ? fault.library + " is not there for this architecture"
                                  : needs + fault.library + ", which is not found";
    case Fault::Kind::broken_file:
        return (fault.user.empty() ? "" : needs + fault.library + ", and ") + fault.path + " " + fault.detail;
    case Fault::Kind::lacks_version:
        return needs + "version " + fault.detail + " of " + fault.library + ", which " + fault.path +
               " lacks";
    case Fault::Kind::lacks_symbols:
        break;
    }
    return needs + abridge(fault.symbols) +
           (concerns_ucx(fault) ? ", which this UCX does not define" : ", which its libraries do not define");
}

std::string remedy_for(const Fault &fault)
{
    switch (fault.kind) {
    case Fault::Kind::not_found:
        return "install it, or name its directory in the run path or LD_LIBRARY_PATH";
    case Fault::Kind::broken_file:
        return "replace or remove that file: the loader looks no further";
    case Fault::Kind::lacks_version:
        return "install a newer " + fault.library + ", or rebuild against this one";
    case Fault::Kind::lacks_symbols:
        break;
    }
    return concerns_ucx(fault) ? "it was built for another UCX; use that one, or rebuild it"
                               : "install the versions that it was built against, or rebuild it";
}

} // namespace ucxkit::audit
