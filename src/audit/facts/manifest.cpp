#include "facts/metadata.h"

namespace ucxkit::audit {

std::optional<Manifest> read_manifest(const Install &install)
{
    Manifest manifest;
    manifest.path = install.module_dir + "/manifest";
    if (!install.tree.has_file(manifest.path)) {
        return std::nullopt;
    }
    const Strings lines = lines_of(install.tree.read(manifest.path));
    const std::string name = install.tree.describe(manifest.path);
    if (lines.empty() || !starts_with(lines.front(), "ucxkit-manifest\t") || lines.back() != "end") {
        throw InputError(name, "is cut off, or is not a manifest; restore it, or give --skip manifest");
    }
    if (lines.front() != "ucxkit-manifest\t1") {
        throw InputError(name, "has a format that this ucx-audit does not know; use a newer one");
    }
    for (const std::string &line : lines) {
        const Strings fields = split(line, '\t');
        manifest.covers_ucx |= fields == Strings{"kind", "ucx"};
        // An absolute path lies outside the prefix, and so outside the tree.
        if (fields.size() == 3 && fields[0] == "file" && !starts_with(fields[1], "/")) {
            manifest.contents[fields[1]] = fields[2];
        }
    }
    // libdir may lie at any depth. The build record, which lies beside the manifest, shows at which.
    const std::string record = install.record_path();
    const auto *entry =
        find_first(manifest.contents, [&](const auto &each) { return ends_with(record, "/" + each.first); });
    manifest.prefix = entry == nullptr ? install.prefix : record.substr(0, record.rfind("/" + entry->first));
    return manifest;
}

} // namespace ucxkit::audit
