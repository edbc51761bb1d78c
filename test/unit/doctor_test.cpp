// doctor's verdicts on a made-up node. test/doctor holds them against real UCX.
#include "common/error.h"
#include "elf/code.h"
#include "sound_node.h"

#include <future>

using namespace ucxkit;
using namespace ucxkit::audit;

#define EXPECT_HOLDS(text, part) EXPECT_PRED2(contains, text, part)

TEST_F(Doctor, OnASoundNodeAllIsUsableButWhatNoFileShows)
{
    EXPECT_EQ(said({"cuda", "RC", " dc", "sm", "tcp", "rdmacm"}), "0");
    EXPECT_EQ(diagnosis.open_mpi.chooses_ucx, true);
    EXPECT_EQ(verdict_on("rc_mlx5"), "usable on mlx5_0:1");
    EXPECT_HOLDS(verdict_on("srd"), "device: no adapter here is of a kind");
    EXPECT_HOLDS(said({"gda"}), "2\nwarning: cannot tell whether gda is usable");
    EXPECT_EQ(said({"knem"}), "1\nerror: knem: not built");
    EXPECT_THROW(said({"psoix"}), InputError);
}

TEST_F(Doctor, EachNeedOfTheGpuIsNamedWhenItIsTheFirstThatFails)
{
    files.remove("/sys/module/nvidia_peermem");
    EXPECT_HOLDS(said(), "0\nnote: no peer memory driver is loaded");
    environment["CUDA_VISIBLE_DEVICES"] = "";
    EXPECT_EQ(said(),
              "0\nwarning: cuda_copy cuda_ipc (not selected): CUDA_VISIBLE_DEVICES= hides every device");
    files.statuses["/dev/nvidia0"] = {0, 0, 0600};
    EXPECT_HOLDS(
        said(),
        "1\nerror: cuda_copy cuda_ipc (not permitted): this user may not read and write /dev/nvidia0");
    files.remove("/dev/nvidia0");
    EXPECT_HOLDS(verdict_on("cuda_copy"),
                 "but there is no /dev/nvidia[0-9]*; in a container, pass --gpus all");
    files.remove("/sys/module/nvidia");
    EXPECT_HOLDS(verdict_on("cuda_copy"), "its driver nvidia is not loaded; modprobe nvidia");
    files.binaries["/stubs/libcuda.so.1"] = {};
    environment["LD_LIBRARY_PATH"] = "/stubs";
    files.remove("/ucx/lib/ucx/libuct_ib_mlx5_gda");
    EXPECT_HOLDS(verdict_on("cuda_copy"), "loads: /stubs/libcuda.so.1 is a stub for linking");
    files.remove("/stubs");
    files.remove("/usr/lib/libcuda");
    EXPECT_HOLDS(verdict_on("cuda_copy"), "libcuda.so.1, which is not found; install NVIDIA's driver");
    files.remove("/ucx/lib/ucx/libuct_cuda");
    EXPECT_HOLDS(verdict_on("cuda_copy"), "shipped: libuct_cuda was built, but is not installed; install the "
                                          "package that has it (RPM: ucx-cuda)");
    library("uct").texts = {":cma:ib:rdmacm"};
    EXPECT_HOLDS(said(), "1\nerror: cuda_copy cuda_ipc: not built");
}

TEST_F(Doctor, AGpuThatIsNotThisSystemsIsNoFault)
{
    files.remove("/usr/lib/libcuda");
    files.texts["/sys/bus/pci/devices/gpu/uevent"] += "DRIVER=vfio-pci";
    EXPECT_EQ(said(), "0");
    files.remove("/sys/bus/pci/devices/gpu");
    EXPECT_EQ(said(), "0");
    EXPECT_HOLDS(said({"cuda"}), "1\nerror: cuda_copy cuda_ipc (does not load)");
}

TEST_F(Doctor, EachNeedOfAnAdapterIsNamedWhenItIsTheFirstThatFails)
{
    files.texts["/proc/self/limits"] = "Max locked memory 67108864 unlimited bytes";
    EXPECT_EQ(said(), "0\nwarning: locked memory is 64 MiB, and UCX asks for 128 MiB");
    files.texts["/proc/self/limits"] = "Max locked memory 65536 unlimited bytes";
    EXPECT_EQ(verdict_on("rc_mlx5"), "permitted: locked memory is 64 KiB; run 'ulimit -l hard' first");
    files.statuses["/dev/infiniband/uverbs-mlx5_0"] = {0, 9, 0660};
    EXPECT_HOLDS(verdict_on("rc_mlx5"), "chmod 666 /dev/infiniband/uverbs-mlx5_0, or join its group 9");
    files.texts["/sys/class/infiniband/mlx5_0/ports/1/state"] = "2: INIT";
    EXPECT_HOLDS(verdict_on("rc_mlx5"), "the port mlx5_0:1 is INIT; start a subnet manager");
    files.remove("/dev/infiniband/uverbs");
    EXPECT_HOLDS(verdict_on("rc_mlx5"), "pass --device /dev/infiniband");
    files.remove("/sys/class/infiniband_verbs");
    EXPECT_HOLDS(verdict_on("rc_mlx5"), "modprobe ib_uverbs");
    files.remove("/sys/class/infiniband/");
    files.texts["/sys/class/net"] = "";
    EXPECT_HOLDS(verdict_on("rc_mlx5"), "no RDMA driver is loaded for it; modprobe mlx5_ib");
}

TEST_F(Doctor, OnePortThatWorksIsEnoughAndADeadOneIsNamedUnlessItIsLeftOut)
{
    files.texts["/sys/class/infiniband/mlx5_0/ports/1/state"] = "1: DOWN";
    add_adapter("mlx5_1", "mlx5_core");
    EXPECT_EQ(said({"rc"}), "0\nwarning: the port mlx5_0:1 is DOWN, while other ports work");
    EXPECT_EQ(verdict_on("dc_mlx5"), "usable on mlx5_1:1");
    environment["UCX_NET_DEVICES"] = "mlx5_1:1,eth0";
    EXPECT_EQ(said(), "0");
}

TEST_F(Doctor, ARocePortNeedsAnAddressOnAnInterfaceOfThisNamespace)
{
    const std::string port = "/sys/class/infiniband/mlx5_0/ports/1";
    files.texts[port + "/link_layer"] = "Ethernet";
    files.texts[port + "/gids/0"] = "0000:0000";
    EXPECT_HOLDS(verdict_on("rc_mlx5"), "device: the GID table of mlx5_0:1 is empty");
    files.texts[port + "/gids/1"] = "0000:c000";
    files.texts[port + "/gid_attrs/ndevs/1"] = "host0";
    EXPECT_HOLDS(verdict_on("rc_mlx5"), "is on host0, which is in another network namespace");
    files.texts[port + "/gid_attrs/ndevs/1"] = "eth0";
    EXPECT_EQ(said(), "0");
    environment["UCX_IB_GID_INDEX"] = "0";
    EXPECT_HOLDS(verdict_on("rc_mlx5"), "selected: UCX_IB_GID_INDEX=0 names an empty GID");
}

TEST_F(Doctor, NeedJudgesOnlyWhatItAsksFor)
{
    files.statuses["/dev/nvidia0"] = {0, 0, 0600};
    EXPECT_HOLDS(said({"rc"}), "0\nnote: cuda_copy cuda_ipc (not permitted)");
    files.statuses.erase("/dev/nvidia0");
    files.remove("/dev/infiniband");
    EXPECT_HOLDS(said({"cuda"}), "0\nnote: rc_verbs");
    EXPECT_HOLDS(said({"cuda", "dc"}), "1\nerror: rc_verbs");
}

TEST_F(Doctor, AGpuNeedsTheLibrariesOfItsKernelDriversReleaseAndCudaCopy)
{
    environment["UCX_TLS"] = "rc,sm,cuda_ipc";
    EXPECT_HOLDS(said({"cuda"}), "1\nerror: ");
    EXPECT_HOLDS(verdict_on("cuda_ipc"), "selected: without cuda_copy");
    environment.clear();
    files.binaries["/ucx/lib/ucx/libuct_cuda.so.0.0.0"].needed.emplace_back("libnvidia-ml.so.1");
    files.binaries["/usr/lib/libnvidia-ml.so.580.20"] = {};
    files.links["/usr/lib/libnvidia-ml.so.1"] = "libnvidia-ml.so.580.20";
    files.texts["/sys/module/nvidia/version"] = "580.20";
    EXPECT_EQ(said(), "0");
    files.texts["/sys/module/nvidia/version"] = "570.10";
    EXPECT_HOLDS(verdict_on("cuda_copy"), "libnvidia-ml.so.580.20 does not match the kernel's driver 570.10");
}

TEST_F(Doctor, AnAdapterWithoutTheRegistrationCacheIsSlow)
{
    environment["UCX_RCACHE_ENABLE"] = "n";
    EXPECT_HOLDS(said(),
                 "0\nwarning: UCX_RCACHE_ENABLE=n (the environment) turns off the registration cache");
    environment["UCX_TLS"] = "sm";
    EXPECT_FALSE(contains(said(), "cache"));
}

TEST_F(Doctor, TheSettingThatUcxTuneWritesIsNamedForTheOneVersionThatItHarms)
{
    environment["UCX_CMA_BW"] = "2000MBps";
    EXPECT_FALSE(contains(said(), "buffer early messages"));
    library("ucp").texts = {"1.18.1"};
    EXPECT_HOLDS(said(),
                 "warning: UCX_CMA_BW=2000MBps (the environment) can make UCX 1.18 buffer early messages");
}

TEST_F(Doctor, WhereUcxAndTheFilesDisagreeUcxIsRight)
{
    files.texts["/sys/class/infiniband/mlx5_0/ports/1/state"] = "1: DOWN";
    probe::Trial trial;
    trial.resources = {{"rc_mlx5", "mlx5_0:1"}, {"novel", "memory"}, {"sysv", "memory"}, {"tcp", "eth0"}};
    trial.log = "[1] [n:1] cma_md.c:1 UCX  DIAG  the call failed";
    trial.journeys.resize(2);
    trial.journeys[1].route.place = probe::Place::network;
    host.run_trial = [&](const probe::Plan &) { return trial; };
    EXPECT_EQ(verdict_on("rc_mlx5") + ", " + verdict_on("novel"), "usable on mlx5_0:1, usable");
    EXPECT_HOLDS(verdict_on("ud_mlx5"), "device: the port mlx5_0:1 is DOWN");
    EXPECT_HOLDS(said(), "warning: cma: UCX does not offer it, and says: the call failed");

    trial.journeys[1].transports.fill(Strings{"tcp"});
    EXPECT_HOLDS(said(),
                 "warning: messages to a peer across the network go over tcp, although rc_mlx5 works");
    trial.journeys[1].transports.fill(Strings{"rc_mlx5", "tcp"});
    EXPECT_FALSE(contains(said(), "over tcp"));
}

TEST_F(Doctor, AUcxForAnotherArchitectureIsNotStarted)
{
    host.run_trial = [](const probe::Plan &) -> probe::Trial { throw std::logic_error("it was started"); };
    files.binaries["/proc/self/exe"].arch = "riscv64";
    EXPECT_EQ(said(), "0");
    EXPECT_HOLDS(diagnosis.why_not_run, "it is for ");
    host.must_run = true;
    EXPECT_THROW(said(), InputError);
}

TEST_F(Doctor, AnAdapterWithoutItsOwnModuleWorksSlowerThroughItsProvider)
{
    files.remove("/ucx/lib/ucx/libuct_ib_mlx5");
    EXPECT_HOLDS(verdict_on("rc_verbs"),
                 "mlx5_0 needs the provider mlx5, which no file in /etc/libibverbs.d names");
    files.texts["/etc/libibverbs.d/mlx5.driver"] = "driver mlx5";
    EXPECT_HOLDS(verdict_on("rc_verbs"), "finds none that loads");
    files.binaries["/usr/lib/libmlx5-rdmav34.so"] = {};
    EXPECT_HOLDS(said(), "0\nwarning: rc_mlx5 dc_mlx5 ud_mlx5 (not installed)");
}

TEST_F(Doctor, EfaCarriesSrdAndLacksRcWithoutThatBeingAFault)
{
    files.remove("/sys/class/infiniband/");
    add_adapter("rdmap0", "efa");
    EXPECT_EQ(said({"srd"}), "0");
    EXPECT_HOLDS(verdict_on("rc_verbs"), "device: ");
}

TEST_F(Doctor, AnOldUcxLacksLaterTransportsAndDropsSoftRocePackets)
{
    files.texts["/sys/class/infiniband/mlx5_0/parent"] = "eth0";
    files.texts["/etc/libibverbs.d/rxe.driver"] = "driver rxe";
    files.binaries["/usr/lib/librxe-rdmav34.so"] = {};
    EXPECT_EQ(said(), "0");
    EXPECT_EQ(verdict_on("gaudi_gdr"), "built: not built; build --with-gaudi");
    library("ucp").texts = {"1.18.1"};
    EXPECT_HOLDS(said(), "0\nwarning: this UCX drops the packets of Soft-RoCE");
    EXPECT_EQ(verdict_on("gaudi_gdr"),
              "built: came with UCX 1.21; build that version or a later one --with-gaudi");
}

TEST_F(Doctor, SharedMemoryNeedsRoomAndRights)
{
    files.statuses["/dev/shm"] = {0, 0, 01777, true, 64U << 20U, 64U << 20U};
    EXPECT_HOLDS(said(), "0\nnote: /dev/shm holds 64 MiB");
    files.statuses["/dev/shm"].free_bytes = 0;
    files.texts["/proc/sys/kernel/shmmax"] = "4096";
    files.texts["/proc/self/status"] += "Seccomp: 2";
    EXPECT_EQ(verdict_on("cma"), "unknown");
    EXPECT_EQ(said(), "1\nerror: posix (no device): /dev/shm is full\nwarning: sysv (not permitted): "
                      "kernel.shmmax is 4 KiB");
    cma().imports = library("ucs").exports = {"ucs_load_modules", "ucs_sys_get_proc_cap"};
    files.texts["/proc/sys/kernel/yama/ptrace_scope"] = "2";
    EXPECT_HOLDS(verdict_on("cma"), "ptrace_scope is 2, and the process lacks CAP_SYS_PTRACE");
}

TEST_F(Doctor, ACpuOrAGlibcThatIsTooOldStopsEveryTransport)
{
    cma().code = "\xc5\xfa\x58\xc1";
    if (can_decode_x86()) {
        EXPECT_HOLDS(verdict_on("self"), "loads: the build needs x86-64-v3, and this CPU has x86-64-v2");
    }
    files.binaries["/usr/lib/libc.so.6"].versions = {"GLIBC_2.17"};
    library("ucs").needed.emplace_back("libc.so.6");
    library("ucs").version_needs = {{"libc.so.6", "GLIBC_2.34"}};
    EXPECT_HOLDS(verdict_on("self"), "lacks; build UCX on this system or an older one");
    EXPECT_EQ(diagnosis.glibc_suffices.value, false);
    EXPECT_HOLDS(said(), "1\nerror: self posix sysv tcp cma rc_verbs");
}

TEST_F(Doctor, WithNoSysAndNoProcTheStepsAfterLoadsAreUnknown)
{
    files.remove("/sys");
    files.remove("/proc");
    EXPECT_EQ(said(), "0");
    EXPECT_EQ(verdict_on("self") + " " + verdict_on("tcp") + " " + verdict_on("cuda_copy"),
              "usable unknown unknown");
    EXPECT_HOLDS(said({"rc"}), "2\n");
    files.remove("/usr/lib/libibverbs");
    EXPECT_HOLDS(said({"rc"}),
                 "1\nerror: rc_verbs rc_mlx5 (does not load): libuct_ib.so.0 needs libibverbs.so.1");
}

TEST_F(Doctor, EachSettingThatLeavesATransportOutIsNamed)
{
    environment = {{"UCX_TLS", "rc,sm,cuda_copy"}};
    EXPECT_EQ(said({"tcp"}),
              "1\nerror: tcp (not selected): UCX_TLS=rc,sm,cuda_copy (the environment) leaves it out");
    environment = {{"UCX_TLS", "rc_verbs"}};
    EXPECT_HOLDS(verdict_on("rc_verbs"), "it cannot connect without ud or tcp beside it");
    environment = {{"UCX_MODULES", "^cma"}};
    EXPECT_HOLDS(verdict_on("cma"), "selected: UCX_MODULES=^cma (the environment) leaves it out");
    environment = {{"UCX_NET_DEVICES", "eth0,mlx5_1:1"}};
    EXPECT_HOLDS(said(),
                 "0\nwarning: UCX_NET_DEVICES=eth0,mlx5_1:1 (the environment) names 'mlx5_1:1', which is no");
    EXPECT_HOLDS(verdict_on("rc_mlx5"), "leaves it out; unset it, or let it take mlx5_0:1");
}

TEST_F(Doctor, WhatIsWrongWithTheSettingsIsToldGravestFirst)
{
    files.texts["/ucx/etc/ucx/ucx.conf"] = "UCX_TLS=^bogus\nUCX_SEG_SIZ=1\n  2\n";
    EXPECT_EQ(said(),
              "1\nerror: /ucx/etc/ucx/ucx.conf:3 is indented, so UCX takes '2' for the value of UCX_SEG_SIZ"
              "\nwarning: this UCX does not know UCX_SEG_SIZ (/ucx/etc/ucx/ucx.conf:3)"
              "\nnote: UCX_TLS=^bogus (/ucx/etc/ucx/ucx.conf:1) names 'bogus', which is no transport");
    files.texts["/ucx/etc/ucx/ucx.conf"] = "UCX_TLS=self,knem\n[some]\nProduct name=x\nUCX_SEG_SIZE=1k\n";
    EXPECT_HOLDS(said(), "warning: UCX_TLS=self,knem (/ucx/etc/ucx/ucx.conf:1) asks for knem: not built");
    EXPECT_HOLDS(said(), "note: 1 settings from /ucx/etc/ucx/ucx.conf:4 on are only for some CPUs");
    environment["UCX_SEG_SIZE"] = "much";
    EXPECT_HOLDS(said(), "1\nerror: UCX refuses the value of UCX_SEG_SIZE=much");
    EXPECT_HOLDS(verdict_on("self"), "UCX does not start");
}

TEST_F(Doctor, ARunningProcessIsJudgedByItsOwnFiles)
{
    for (const std::string name : {"/status", "/limits", "/net/dev"}) {
        files.texts["/proc/9" + name] = files.texts["/proc/self" + name];
    }
    files.texts["/proc/9/net/route"] = "eth0 0";
    files.texts["/proc/9/maps"] = "1-2 r-xp 0 0:0 1 /ucx/lib/libucp.so.0.0.0 (deleted)\n";
    files.texts["/proc/9/environ"] = "UCX_TLS=^tcp";
    files.links.insert({{"/proc/9/root", "/"},
                        {"/proc/9/cwd", "/"},
                        {"/proc/9/exe", "/solver"},
                        {"/proc/9/ns/pid", "1"},
                        {"/proc/self/ns/pid", "1"},
                        {"/proc/9/ns/ipc", "2"},
                        {"/proc/self/ns/ipc", "3"}});
    files.binaries["/solver"].is_program = true;
    host.process = "/proc/9";
    const Diagnosis found = diagnose_process(host, {"tcp"});
    EXPECT_EQ(lines_for(found.findings),
              "\nerror: tcp (not selected): UCX_TLS=^tcp (the environment) leaves it out"
              "\nnote: the process is in an IPC namespace, and shares no memory with a peer in another"
              "\nwarning: /ucx/lib/libucp.so.0.0.0 was replaced after the process loaded it, and the new "
              "files are judged");
}

TEST_F(Doctor, AReadThatHangsOrFailsLeavesTheOthersTheirAnswers)
{
    std::promise<void> release;
    const auto stuck = std::make_shared<MemoryFiles>(files);
    stuck->before_read = [released = release.get_future().share()](const std::string &path) {
        if (ends_with(path, "/state")) {
            released.wait();
        } else if (ends_with(path, "/net/dev")) {
            throw InputError(path, "Permission denied");
        }
    };
    host = {stuck, stuck, "/proc/self", std::chrono::milliseconds(1500)};
    EXPECT_EQ(said({"cuda"}),
              "0\nwarning: cannot read the network interfaces: /proc/self/net/dev: Permission denied"
              "\nwarning: cannot read the RDMA adapters: no answer came within 1500 ms");
    release.set_value();
}

TEST_F(Doctor, RightsOverAFileGoByOwnerGroupAndCapability)
{
    files.statuses["/dev/nvidia0"] = {0, 7, 0660};
    EXPECT_EQ(verdict_on("cuda_copy"), "usable");
    files.statuses["/dev/nvidia0"] = {7, 7, 0460};
    EXPECT_HOLDS(verdict_on("cuda_copy"), "permitted: ");
    files.texts["/proc/self/status"] = "Uid: 7\nCapEff: 2";
    EXPECT_EQ(verdict_on("cuda_copy"), "usable");
    files.texts["/proc/self/uid_map"] = "0 7 1";
    EXPECT_HOLDS(verdict_on("cuda_copy"), "permitted: ");
    EXPECT_HOLDS(
        said(),
        "note: the process is in a user namespace, and a peer in another is not permitted posix or cma");
}
