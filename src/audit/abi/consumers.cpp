#include "abi/compare.h"
#include "elf/binary.h"
#include "facts/names.h"

namespace ucxkit::audit::abi {

std::optional<Names> symbols_used_by(const Strings &consumers, const Abi &old)
{
    if (consumers.empty()) {
        return std::nullopt;
    }
    Names used;
    for (const std::string &file : consumers) {
        const Binary consumer(file, file);
        const auto is_ours = [](const Import &import) { return is_ucx_symbol(import.name); };
        if (none_of(consumer.imports, is_ours)) {
            throw InputError(file, "uses nothing of UCX; give the library or plug-in that links it");
        }
        for (const Import &import : consumer.imports) {
            used.emplace(import.name);
        }
        // A variable that the program holds a copy of is among its exports.
        for (const auto &library : old.libraries) {
            std::copy_if(library.second.exports.begin(), library.second.exports.end(),
                         std::inserter(used, used.end()), [&](const std::string &name) {
                             return is_ucx_symbol(name) && consumer.exports.count(name) != 0;
                         });
        }
    }
    return used;
}

} // namespace ucxkit::audit::abi
