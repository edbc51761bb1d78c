#include "doctor/host/node.h"

#include "known.h"

#include <future>
#include <thread>

namespace ucxkit::audit {
namespace {

/// Reads in a thread, which is left behind if a driver or a file server holds it.
/// `work` gets the host, and must own all else that it uses.
template <typename Work>
auto read_in_time(const Host &host, const std::string &subject, Work work, Strings &failures)
{
    using Value = decltype(work(host));
    std::packaged_task<Value()> task([work, host] { return work(host); });
    std::future<Value> answer = task.get_future();
    std::thread(std::move(task)).detach();
    std::string problem = "no answer came within " + std::to_string(host.time_limit.count()) + " ms";
    try {
        if (answer.wait_for(host.time_limit) == std::future_status::ready) {
            return Fact<Value>{answer.get(), ""};
        }
    } catch (const std::exception &error) {
        problem = error.what();
    }
    failures.push_back("cannot read " + subject + ": " + problem);
    return Fact<Value>{std::nullopt, failures.back()};
}

Drivers read_drivers(const Host &host)
{
    Drivers drivers;
    for (const known::ModuleEntry &entry : known::module_entries) {
        for (const std::string &pattern : entry.device_files) {
            drivers.files[pattern] = find_device_files(*host.files, pattern);
        }
        Strings signs = entry.peer_drivers;
        if (!entry.kernel_module.empty()) {
            signs.push_back("/sys/module/" + entry.kernel_module);
            if (const auto release = first_line_of(*host.files, signs.back() + "/version")) {
                drivers.releases[entry.kernel_module] = *release;
            }
        }
        std::copy_if(signs.begin(), signs.end(), std::back_inserter(drivers.present),
                     [&](const std::string &path) { return host.files->is_directory(path); });
    }
    return drivers;
}

SharedMemory read_shared_memory(const Host &host)
{
    const auto most = first_line_of(*host.kernel, "/proc/sys/kernel/shmmax");
    return {host.files->status_of("/dev/shm"),
            most ? std::optional<uint64_t>(strtoull(most->c_str(), nullptr, 10)) : std::nullopt,
            first_line_of(*host.kernel, "/proc/sys/kernel/yama/ptrace_scope")};
}

} // namespace

Node read_node(const Host &host, const Strings &ucx_confs, const Strings &open_mpi_confs)
{
    Node node;
    const auto read = [&](const std::string &subject, auto work) {
        return read_in_time(host, subject, work, node.failures);
    };
    const auto read_files = [&](const std::string &subject, const Strings &paths) {
        const auto work = [paths](const Host &host) { return read_texts(*host.files, paths); };
        return read(subject, work).value.value_or(Texts());
    };
    node.ucx_confs = read_files("ucx.conf", ucx_confs);
    node.open_mpi_confs = read_files("Open MPI's settings", open_mpi_confs);
    node.name = first_line_of(*host.kernel, "/proc/sys/kernel/hostname");
    node.processor = read("the CPU", [](const Host &host) {
                         return read_processor(*host.kernel);
                     }).value.value_or(Processor());

    // An image of a system has neither of these, and that is no failure.
    node.rights.evidence = node.interfaces.evidence = node.memory.evidence = "there is no /proc to look at";
    node.pci_devices.evidence = node.adapters.evidence = node.drivers.evidence =
        "there is no /sys to look at";
    if (host.kernel->is_directory(host.process)) {
        node.rights = read("the process's rights", read_rights);
        node.interfaces = read("the network interfaces", read_interfaces);
        node.memory = read("the state of shared memory", read_shared_memory);
    }
    if (host.files->is_directory("/sys/class")) {
        node.pci_devices = read("the PCI devices", read_pci_devices);
        node.adapters = read("the RDMA adapters", read_adapters);
        node.drivers = read("the device files", read_drivers);
    }
    return node;
}

} // namespace ucxkit::audit
