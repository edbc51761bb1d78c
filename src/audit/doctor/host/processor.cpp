#include "doctor/host/processor.h"

#include "doctor/host/host.h"

namespace ucxkit::audit {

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
    if (const auto vendor = field_in(text, "vendor_id")) {
        processor.vendor = vendor == "GenuineIntel" ? "Intel" : vendor == "AuthenticAMD" ? "AMD" : "unknown";
    }
    return processor;
}

} // namespace ucxkit::audit
