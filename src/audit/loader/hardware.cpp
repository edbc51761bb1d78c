#include "loader/system.h"

#include <array>
#include <sys/auxv.h>

namespace ucxkit::audit {
namespace {

#if defined(__x86_64__)
constexpr std::string_view own_arch = "x86_64";
#elif defined(__aarch64__)
constexpr std::string_view own_arch = "aarch64";
#elif defined(__powerpc64__)
constexpr std::string_view own_arch = "ppc64le";
#else
constexpr std::string_view own_arch;
#endif

/// A name that counts if the kernel sets all of `bits` in the word `key` of the auxiliary vector.
struct Feature {
    std::string_view arch;
    Strings Hardware::*list;
    const char *name;
    unsigned long key;
    unsigned long bits;
};

constexpr std::array features = {
    Feature{"aarch64", &Hardware::capabilities, "atomics", AT_HWCAP, 0x100},
    Feature{"ppc64le", &Hardware::levels, "power10", AT_HWCAP2, 0x00060000},
    Feature{"ppc64le", &Hardware::levels, "power9", AT_HWCAP2, 0x00c00000},
    Feature{"ppc64le", &Hardware::capabilities, "altivec", AT_HWCAP, 0x10000000},
    Feature{"ppc64le", &Hardware::capabilities, "dfp", AT_HWCAP, 0x400},
};

#if defined(__x86_64__)
Hardware own_hardware()
{
    const bool v2 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
    const bool v3 = v2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma");
    const bool v4 = v3 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
    // glibc gives the old names only to Intel's CPUs.
    const bool is_intel = __builtin_cpu_is("intel");
    Hardware hardware{{}, is_intel && v3 ? "haswell" : "x86_64", {"x86_64"}};
    if (is_intel && v4) {
        hardware.capabilities = {"avx512_1", "x86_64"};
    }
    for (const auto &[is_there, name] : {std::pair(v4, "x86-64-v4"), {v3, "x86-64-v3"}, {v2, "x86-64-v2"}}) {
        if (is_there) {
            hardware.levels.emplace_back(name);
        }
    }
    return hardware;
}
#else
Hardware own_hardware()
{
    const auto *platform = reinterpret_cast<const char *>(getauxval(AT_PLATFORM));
    return {{}, platform == nullptr ? "" : platform, {}};
}
#endif

} // namespace

Architecture architecture_named(const std::string &name)
{
    const std::map<std::string, Architecture> all{
        {"x86_64", {"/lib64/ld-linux-x86-64.so.2", 0x0303, {{}, "x86_64", {"x86_64"}}}},
        {"aarch64", {"/lib/ld-linux-aarch64.so.1", 0x0a03, {{}, "aarch64", {}}}},
        {"ppc64le", {"/lib64/ld64.so.2", 0x0503, {{}, "power8", {"altivec", "dfp"}}}},
        {"riscv64", {"/lib/ld-linux-riscv64-lp64d.so.1", 0x1003, {}}},
    };
    return value_or(all, name, {});
}

std::string triplet_of(const std::string &arch)
{
    return replace_all(arch, "ppc", "powerpc") + "-linux-gnu";
}

Hardware hardware_of(const std::string &arch)
{
    if (arch != own_arch) {
        return architecture_named(arch).oldest_cpu;
    }
    Hardware hardware = own_hardware();
    for (const Feature &feature : features) {
        if (feature.arch == arch && (getauxval(feature.key) & feature.bits) == feature.bits) {
            (hardware.*feature.list).emplace_back(feature.name);
        }
    }
    return hardware;
}

Strings legacy_subdirectories(const Hardware &hardware)
{
    Strings names{"tls"};
    if (!hardware.platform.empty()) {
        names.push_back(hardware.platform);
    }
    append(names, hardware.capabilities);
    // Every choice among the names, counting down as a binary number whose highest digit is the first.
    Strings directories;
    for (size_t choice = (size_t{1} << names.size()) - 1; choice > 0; choice--) {
        std::string &directory = directories.emplace_back();
        for (size_t i = 0; i < names.size(); i++) {
            directory += (choice >> (names.size() - 1 - i) & 1U) != 0 ? names[i] + "/" : "";
        }
    }
    return directories;
}

} // namespace ucxkit::audit
