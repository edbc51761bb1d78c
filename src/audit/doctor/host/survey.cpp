#include "doctor/host/survey.h"

#include "doctor/host/kernel_files.h"
#include "known.h"

#include <future>
#include <thread>

namespace ucxkit::audit {
namespace {

/// Runs each probe in a thread, which is left behind if a driver or a file server holds it.
class Prober {
public:
    Prober(const Viewpoint &viewpoint, Strings &failures) : viewpoint_(viewpoint), failures_(failures) {}

    /// `read` gets the viewpoint, and must own all else that it uses.
    template <typename Read> auto probe(const std::string &subject, Read read)
    {
        using Value = decltype(read(viewpoint_));
        std::packaged_task<Value()> task([read, viewpoint = viewpoint_] { return read(viewpoint); });
        std::future<Value> answer = task.get_future();
        std::thread(std::move(task)).detach();
        std::string problem =
            "no answer came within " + std::to_string(viewpoint_.time_limit.count()) + " ms";
        try {
            if (answer.wait_for(viewpoint_.time_limit) == std::future_status::ready) {
                return Fact<Value>{answer.get(), ""};
            }
        } catch (const std::exception &error) {
            problem = error.what();
        }
        failures_.push_back("cannot read " + subject + ": " + problem);
        return Fact<Value>{std::nullopt, failures_.back()};
    }

private:
    const Viewpoint &viewpoint_;
    Strings &failures_;
};

Drivers read_drivers(const Viewpoint &view)
{
    Drivers drivers;
    for (const known::ModuleEntry &entry : known::module_entries) {
        for (const std::string &pattern : entry.node.device_files) {
            drivers.files[pattern] = find_device_files(*view.files, pattern);
        }
        Strings signs = entry.node.peer_drivers;
        if (!entry.node.kernel_module.empty()) {
            signs.push_back("/sys/module/" + entry.node.kernel_module);
        }
        std::copy_if(signs.begin(), signs.end(), std::back_inserter(drivers.present),
                     [&](const std::string &path) { return view.files->is_directory(path); });
    }
    return drivers;
}

SharedMemory read_shared_memory(const Viewpoint &view)
{
    const auto most = first_line_of(*view.kernel, "/proc/sys/kernel/shmmax");
    return {view.files->status_of("/dev/shm"),
            most ? std::optional<uint64_t>(strtoull(most->c_str(), nullptr, 10)) : std::nullopt,
            first_line_of(*view.kernel, "/proc/sys/kernel/yama/ptrace_scope")};
}

} // namespace

Node survey(const Viewpoint &viewpoint, const Strings &ucx_confs, const Strings &open_mpi_confs)
{
    Node node;
    Prober prober(viewpoint, node.failures);
    const auto read_files = [&](const std::string &subject, const Strings &paths) {
        const auto read = [paths](const Viewpoint &view) { return read_texts(*view.files, paths); };
        return prober.probe(subject, read).value.value_or(Texts());
    };
    node.ucx_confs = read_files("ucx.conf", ucx_confs);
    node.open_mpi_confs = read_files("Open MPI's settings", open_mpi_confs);
    node.host = first_line_of(*viewpoint.kernel, "/proc/sys/kernel/hostname");
    node.processor =
        prober.probe("the CPU", [](const Viewpoint &view) { return read_processor(*view.kernel); })
            .value.value_or(Processor());

    // An image of a system has neither of these, and that is no failure.
    node.rights.evidence = node.interfaces.evidence = node.memory.evidence = "there is no /proc to look at";
    node.pci_devices.evidence = node.adapters.evidence = node.drivers.evidence =
        "there is no /sys to look at";
    if (viewpoint.kernel->is_directory(viewpoint.process)) {
        node.rights = prober.probe("the process's rights", [](const Viewpoint &view) {
            return read_rights(*view.kernel, view.process);
        });
        node.interfaces = prober.probe("the network interfaces", [](const Viewpoint &view) {
            return read_interfaces(*view.kernel, view.process, *view.files);
        });
        node.memory = prober.probe("the state of shared memory", read_shared_memory);
    }
    if (viewpoint.files->is_directory("/sys/class")) {
        node.pci_devices = prober.probe("the PCI devices",
                                        [](const Viewpoint &view) { return read_pci_devices(*view.files); });
        node.adapters = prober.probe("the RDMA adapters",
                                     [](const Viewpoint &view) { return read_adapters(*view.files); });
        node.drivers = prober.probe("the device files", read_drivers);
    }
    return node;
}

} // namespace ucxkit::audit
