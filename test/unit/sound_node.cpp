#include "sound_node.h"

using namespace ucxkit;
using namespace ucxkit::audit;

Doctor::Doctor()
{
    add_modules();
    add_vocabulary();
    add_adapter("mlx5_0", "mlx5_core");
    files.texts.insert(
        {{"/proc/self/status", "Uid: 7 7 7 7\nGid: 7 7 7 7\nCapEff: 0\n"},
         {"/proc/self/limits", "Max locked memory unlimited unlimited bytes\n"},
         {"/proc/self/net/dev", "eth0: 0\n"},
         {"/proc/self/net/route", "eth0 0\n"},
         {"/proc/cpuinfo", "vendor_id: GenuineIntel\nflags: cx16 popcnt sse4_1 sse4_2 ssse3\n"},
         {"/sys/bus/pci/devices/gpu/uevent", "PCI_CLASS=30200\nPCI_ID=10DE:2330\n"}});
    for (const char *path : {"/dev/shm", "/dev/nvidiactl", "/dev/nvidia0", "/dev/infiniband/rdma_cm",
                             "/sys/module/nvidia/refcnt", "/sys/module/nvidia_peermem/refcnt"}) {
        files.texts[path] = "";
    }
    host.files = host.kernel = {&files, [](const FileSystem *) {}};
    // A busy machine must not turn a verdict into "unknown".
    host.time_limit = std::chrono::minutes(10);
}

void Doctor::add_modules()
{
    const auto add = [&](const std::string &stem, const std::string &needed, const Strings &transports,
                         const std::string &list) {
        MadeUpBinary &module = files.add_library("/ucx/lib/ucx", stem);
        module.needed = {needed};
        module.imports = {"ucs_load_modules"};
        module.texts = {list};
        files.binaries["/usr/lib/" + needed].soname = needed;
        for (const std::string &name : transports) {
            module.exports.push_back("uct_" + name + "_tl");
        }
    };
    library("uct").texts = {":cma:ib:rdmacm:cuda"};
    add("uct_ib", "libibverbs.so.1", {"rc_verbs", "ud_verbs"}, ":mlx5:efa");
    add("uct_ib_mlx5", "libmlx5.so.1", {"rc_mlx5", "dc_mlx5", "ud_mlx5"}, ":gda");
    add("uct_ib_mlx5_gda", "libcuda.so.1", {}, "");
    add("uct_ib_efa", "libefa.so.1", {"srd"}, "");
    add("uct_rdmacm", "librdmacm.so.1", {}, "");
    add("uct_cuda", "libcuda.so.1", {}, "");
    files.binaries["/usr/lib/libibverbs.so.1"].texts = {"/etc/libibverbs.d", "lib%s-rdmav34.so"};
    append(library("ucs").texts, {"UCX_CONFIG_DIR", "../etc/ucx/ucx.conf"});
}

/// The tables of ucs/config/parser.h, and libucp's aliases.
void Doctor::add_vocabulary()
{
    MadeUpBinary &ucp = library("ucp");
    std::vector<uint64_t> fields;
    for (const Strings &variable : std::vector<Strings>{{"TLS", "all", "allow_list"},
                                                        {"NET_DEVICES", "all", "allow_list"},
                                                        {"SEG_SIZE", "8k", "memunits"},
                                                        {"IB_GID_INDEX", "auto", "ulunits"},
                                                        {"RCACHE_ENABLE", "try", "ternary"},
                                                        {"UD_VERBS_ETH_DGID_CHECK", "y", "bool"}}) {
        const uint64_t parser = ucp.add_export("ucs_config_sscanf_" + variable[2]);
        append(fields, {ucp.add_text(variable[0]), ucp.add_text(variable[1]), 0, 0, parser, 0, 0, 0, 0, 0});
    }
    fields.resize(fields.size() + 10);
    ucp.add_words({ucp.add_text("title"), 0, ucp.add_words(fields), 8});

    std::vector<uint64_t> rows;
    for (const char *row : {"sm posix sysv cma", "shm posix sysv cma", "rc rc_verbs rc_mlx5 ud_verbs:aux"}) {
        for (const std::string &name : words(row)) {
            rows.push_back(ucp.add_text(name));
        }
        rows.push_back(0);
    }
    ucp.add_words(rows);
}

void Doctor::add_adapter(const std::string &name, const std::string &driver)
{
    files.texts["/sys/bus/pci/devices/" + name + "/uevent"] = "PCI_CLASS=20700\nPCI_ID=1:1\nDRIVER=" + driver;
    files.texts["/sys/class/infiniband/" + name + "/ports/1/state"] = "4: ACTIVE";
    files.links["/sys/class/infiniband/" + name + "/device/driver"] = driver;
    files.texts["/sys/class/infiniband_verbs/uverbs-" + name + "/ibdev"] = name;
    files.texts["/dev/infiniband/uverbs-" + name] = "";
}

std::string Doctor::said(const Strings &needs)
{
    Subject subject = Subject::in_libdir(files, "/ucx/lib", environment);
    diagnosis = diagnose(subject, host, needs);
    return std::to_string(exit_status(diagnosis.findings, diagnosis.is_undecided, false)) +
           lines_for(diagnosis.findings);
}

std::string Doctor::verdict_on(const std::string &transport)
{
    said();
    const Transport &found =
        *find_first(diagnosis.transports, [&](const auto &each) { return each.name == transport; });
    if (!found.obstacle) {
        return found.devices.empty() ? "usable" : "usable on " + join(found.devices, " ");
    }
    const Obstacle &obstacle = *found.obstacle;
    return obstacle.is_certain && obstacle.step
               ? name_of(*obstacle.step) + (": " + obstacle.reason) + "; " + obstacle.remedy
               : "unknown";
}
