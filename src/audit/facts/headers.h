#pragma once

#include "facts/c_source.h"
#include "facts/facts.h"

namespace ucxkit::audit {

struct MissingInclude {
    std::string header;
    std::string name;
};

/// The installed headers, by their names below the include directory.
class Headers {
public:
    explicit Headers(const Install &install);

    /// All of UCX's own, without the stubs.
    Strings names() const;
    bool exists(const std::string &name) const;
    const Directives &directives(const std::string &name);
    /// The UCX headers that `root` needs, directly or not, and that are not there.
    std::vector<MissingInclude> missing_from(const std::string &root);
    /// Whether ucx.pc puts the stubs on the search path.
    bool stubs_in_use() const { return stubs_in_use_; }

private:
    std::string resolve(const std::string &from, const Include &include) const;

    const Install &install_;
    bool stubs_in_use_ = false;
    std::map<std::string, Directives> parsed_;
};

Fact<std::string> find_device_api(const Install &install, const std::optional<std::string> &version);

} // namespace ucxkit::audit
