#include "tree/tree.h"

#include <filesystem>

namespace ucxkit::audit {

Machine::Machine(const std::string &root) : root_(disk::real_path(root).value_or(""))
{
    if (!root.empty() && !disk::is_directory(root)) {
        throw InputError(root, "is not a directory; give --root the top of the other system's files");
    }
    if (!root.empty() && root_ != "/") {
        other_ = std::make_unique<LayeredFiles>(std::vector<Layer>{{&this_machine(), root_, ""}});
    }
}

Machine Machine::of_process(int pid)
{
    // Only the kernel can follow this link, whose text is "/" for a container too.
    const std::string top = "/proc/" + std::to_string(pid) + "/root/.";
    Machine machine("");
    machine.other_ = std::make_unique<LayeredFiles>(std::vector<Layer>{{&this_machine(), top, ""}});
    return machine;
}

std::optional<std::string> Machine::path_inside(const std::string &path) const
{
    if (!other_ || path.empty()) {
        return std::nullopt;
    }
    // An empty directory is where a file system gets mounted.
    if (starts_with(path, "/") && (other_->is_file(path) || !other_->list_as_stored(path).empty())) {
        return path;
    }
    // The links behind the root are the other system's, so this machine resolves only what comes before.
    const std::string whole = std::filesystem::absolute(path).string() + "/";
    for (size_t end = 0; (end = whole.find('/', end + 1)) != std::string::npos;) {
        if (disk::real_path(whole.substr(0, end)) == root_) {
            return whole.substr(end, std::max<size_t>(whole.size() - end - 1, 1));
        }
    }
    return std::nullopt;
}

std::string Machine::bring_in(const std::string &file)
{
    const auto real = disk::real_path(file);
    if (!other_ || !real) {
        return file;
    }
    other_ = std::make_unique<LayeredFiles>(
        std::vector<Layer>{{&this_machine(), *real, *real}, {&this_machine(), root_, ""}});
    return *real;
}

} // namespace ucxkit::audit
