#include "doctor/host/processor.h"

#include "doctor/host/host.h"

#include <array>

namespace ucxkit::audit {
namespace {

struct Model {
    const char *name;
    /// The kernel's numbers.
    const char *family;
    const char *models;
};

constexpr std::array x86_models = {
    Model{"Nehalem", "6", "26 30 31 46"},
    Model{"Westmere", "6", "37 44 47"},
    Model{"SandyBridge", "6", "42 45"},
    Model{"IvyBridge", "6", "58 62"},
    Model{"Haswell", "6", "60 63 69 70"},
    Model{"Broadwell", "6", "61 71 79 86"},
    Model{"Skylake", "6", "78 85 94"},
    Model{"Icelake", "6", "106 108 126"},
    Model{"Rome", "23", "49"},
    Model{"Milan", "25", "0 1"},
    Model{"Genoa", "25", "17"},
    Model{"Turin", "26", "0 2 17"},
};

} // namespace

int Processor::x86_level() const
{
    const Strings present = features.value_or(Strings());
    int level = 1;
    for (const char *added : {"cx16 popcnt sse4_1 sse4_2 ssse3", "avx avx2 bmi1 bmi2 f16c fma movbe abm",
                              "avx512f avx512bw avx512cd avx512dq avx512vl"}) {
        const Strings needed = words(added);
        if (!all_of(needed, [&](const std::string &name) { return has(present, name); })) {
            break;
        }
        level++;
    }
    return level;
}

Processor read_processor(const FileSystem &files)
{
    const std::string text = text_of(files, "/proc/cpuinfo");
    Processor processor;
    processor.product = first_line_of(files, "/sys/devices/virtual/dmi/id/product_name");
    for (const char *key : {"flags", "Features"}) {
        if (const auto features = field_in(text, key)) {
            processor.features = words(*features);
        }
    }
    // Only x86 has this field. On Arm, UCX also asks the firmware.
    const auto vendor = field_in(text, "vendor_id");
    if (!vendor) {
        return processor;
    }
    processor.vendor = vendor == "GenuineIntel" ? "Intel" : vendor == "AuthenticAMD" ? "AMD" : "unknown";
    processor.model = "unknown";
    for (const Model &model : x86_models) {
        if (field_in(text, "cpu family") == model.family &&
            has(words(model.models), field_in(text, "model"))) {
            processor.model = model.name;
        }
    }
    return processor;
}

} // namespace ucxkit::audit
