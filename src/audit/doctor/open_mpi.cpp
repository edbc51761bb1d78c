// Open MPI considers UCX if it offers one of the transports in pml_ucx_tls. It prefers UCX
// to its own transports only if that one's adapter has a driver in pml_ucx_devices.
#include "common/disk.h"
#include "doctor/selection.h"
#include "facts/vocabulary.h"

namespace ucxkit::audit {
namespace {

using Parameters = std::map<std::string, Setting>;

Parameters read_parameters(const Texts &confs, const Environment &environment)
{
    Parameters parameters;
    const auto set = [&](const std::string &name, std::string_view value, const std::string &origin) {
        parameters[replace_all(name, "opal_common_ucx_", "pml_ucx_")] = {name, std::string(trim(value)),
                                                                         origin};
    };
    for (const auto &[path, text] : confs) {
        disk::check_size_of_settings(path, text);
        for (const std::string &line : lines_of(text)) {
            if (const size_t mark = line.find('='); mark != std::string::npos) {
                set(std::string(trim(line.substr(0, mark))), line.substr(mark + 1), path);
            }
        }
    }
    constexpr std::string_view prefix = "OMPI_MCA_";
    for (const auto &[name, value] : environment) {
        if (starts_with(name, prefix)) {
            set(name.substr(prefix.size()), value, from_environment);
        }
    }
    return parameters;
}

bool list_takes(const std::string &list, const std::string &name)
{
    const bool excludes = starts_with(list, "^");
    return has(items_of(list.substr(excludes ? 1 : 0)), name) != excludes;
}

bool is_considered(const Transport &transport, const Parameters &parameters)
{
    if (parameters.count("pml_ucx_tls") == 0) {
        return transport.entry != nullptr && has(transport.entry->open_mpi_picks, transport.name);
    }
    const std::string &list = parameters.at("pml_ucx_tls").value;
    return list == "any" || list_takes(list, transport.name);
}

bool is_preferred(const Transport &transport, const Node &node, const Parameters &parameters)
{
    const std::string patterns =
        parameters.count("pml_ucx_devices") == 0 ? "mlx*" : parameters.at("pml_ucx_devices").value;
    bool found = patterns == "any";
    for (const Adapter &adapter : node.adapters.value.value_or(std::vector<Adapter>())) {
        const bool is_used =
            any_of(adapter.ports, [&](const Port &port) { return has(transport.devices, port.name); });
        for (const std::string &pattern : items_of(patterns)) {
            found |= is_used && matches(pattern, adapter.driver);
        }
    }
    return found;
}

/// Without UCX, Open MPI takes its own transports. The one for shared memory is vader, and from version 5 sm.
std::string note_on_own_transports(const Parameters &parameters)
{
    const Setting btl = value_or(parameters, "btl", Setting());
    const Strings names = items_of(replace_all(btl.value, "^", ""));
    const bool is_named = has(names, "vader") || has(names, "sm");
    const bool is_left_out = !btl.value.empty() && is_named == starts_with(btl.value, "^");
    return is_left_out ? ", and " + describe(btl) + " leaves out its own shared memory" : "";
}

} // namespace

Strings open_mpi_conf_paths(const FileSystem &files, const Environment &environment)
{
    const auto bin = find_on_path(files, value_in(environment, "PATH"), "ompi_info");
    const std::string prefix = bin ? directory_of(files.real_path(*bin).value_or(*bin)) : "";
    const std::string name = "/openmpi-mca-params.conf";
    // Debian and Fedora keep it apart from the prefix.
    const std::string system = prefix == "/usr"                 ? "/etc/openmpi"
                               : prefix == "/usr/lib64/openmpi" ? "/etc/openmpi-x86_64"
                                                                : prefix + "/etc";
    return {system + name, value_in(environment, "HOME") + "/.openmpi/mca-params.conf"};
}

OpenMpiChoice predict_open_mpi(const Situation &situation, const Transports &transports)
{
    const Parameters parameters =
        read_parameters(situation.node.open_mpi_confs, situation.subject.environment);
    bool starts = false;
    bool considers = false;
    bool prefers = false;
    bool is_unknown = false;
    for (const Transport &transport : transports) {
        const bool is_there = !transport.obstacle;
        const bool counts = is_considered(transport, parameters);
        starts |= !transport.is_blocked() && transport.carries_data();
        considers |= is_there && counts;
        prefers |= is_there && counts && is_preferred(transport, situation.node, parameters);
        is_unknown |= !is_there && !transport.is_blocked() && counts;
    }
    const std::string force = "--mca pml ucx";
    const std::string flags = considers ? force : force + " --mca pml_ucx_tls any --mca pml_ucx_devices any";
    const Setting pml = value_or(parameters, "pml", Setting());
    if (!starts) {
        return {false, "UCX has no transport", ""};
    }
    if (!pml.value.empty() && !list_takes(pml.value, "ucx")) {
        return {false, describe(pml) + " leaves it out" + note_on_own_transports(parameters), flags};
    }
    if (prefers || (considers && pml.value == "ucx")) {
        return {true,
                prefers ? "a transport and a device match pml_ucx_tls and pml_ucx_devices"
                        : describe(pml) + " requires it",
                ""};
    }
    if (is_unknown) {
        return {std::nullopt, "a transport that would decide it is unknown", flags};
    }
    const char *reason =
        considers ? "no adapter matches pml_ucx_devices" : "no usable transport is in pml_ucx_tls";
    return {false, reason + note_on_own_transports(parameters), flags};
}

} // namespace ucxkit::audit
