#pragma once

#include "doctor/host/processor.h"
#include "loader/process.h"

namespace ucxkit::audit {

using Environment = std::map<std::string, std::string>;

/// From entries such as "HOME=/root".
Environment environment_of(const Strings &entries);
Environment own_environment();

/// The value, or "".
std::string value_in(const Environment &environment, const std::string &name);

Search search_steered_by(const Environment &environment);

/// The directory for modules that was compiled into this libucs, or "".
std::string compiled_module_directory(const Binary &ucs);

struct Setting {
    std::string name;
    std::string value;
    /// FILE:LINE, or from_environment.
    std::string origin;
    /// It stands in a section that is only for some CPUs.
    bool is_conditional = false;
};

constexpr const char *from_environment = "the environment";

/// A line of ucx.conf that UCX does not read as it was meant.
struct Misreading {
    std::string message;
    std::string remedy;
    /// Otherwise UCX ignores the line.
    bool changes_value;
};

struct Settings {
    /// Those that win, by name.
    std::map<std::string, Setting> winners;
    std::vector<Misreading> misreadings;
    /// Those in sections of which it is not known whether they are for this CPU. They are left out.
    std::vector<Setting> undecided;

    /// Null if it is not set.
    const Setting *find(const std::string &name) const;
    Environment values() const;
};

/// The paths and the texts of files.
using Texts = std::vector<std::pair<std::string, std::string>>;

/// Those of the files that are there and may be read.
Texts read_texts(const FileSystem &files, const Strings &paths);

/// Where this libucs looks for ucx.conf, in its order.
Strings conf_paths(const Object &ucs, const Environment &environment, const std::string &current_directory);

/// The variables as this libucs reads them: from each ucx.conf in turn, and then from `environment`.
Settings read_settings(const Binary &ucs, const Texts &confs, const Environment &environment,
                       const Processor &processor);

/// All of that, for a process that starts in this directory on the machine of `files`.
Environment read_ucx_settings(const FileSystem &files, const Object &ucs, const Environment &environment);

} // namespace ucxkit::audit
