#pragma once

#include "tree/file_system.h"

namespace ucxkit::audit {

/// Each part is nothing where it is not known.
struct Processor {
    /// These two are UCX's names, which the sections of ucx.conf go by. Only UCX knows the model.
    std::optional<std::string> vendor;
    std::optional<std::string> model;
    /// The name of the whole machine.
    std::optional<std::string> product;
    /// As the kernel calls them.
    std::optional<Strings> features;

    /// The highest of the x86-64 levels 1 to 4 that it has.
    int x86_level() const;
};

Processor read_processor(const FileSystem &files);

} // namespace ucxkit::audit
