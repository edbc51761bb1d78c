#include "common/error.h"
#include "doctor/host/host.h"

namespace ucxkit::audit {

std::optional<std::string> field_in(std::string_view text, std::string_view key)
{
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find('\n', start), text.size());
        const std::string_view line = text.substr(start, end - start);
        const size_t colon = line.find(':');
        if (colon != std::string_view::npos && trim(line.substr(0, colon)) == key) {
            return std::string(trim(line.substr(colon + 1)));
        }
    }
    return std::nullopt;
}

std::string text_of(const FileSystem &files, const std::string &path)
{
    try {
        return files.is_file(path) ? files.read(path) : "";
    } catch (const InputError &) {
        // The kernel lists files that only root may read, and files that a driver does not fill.
        return "";
    }
}

std::optional<std::string> first_line_of(const FileSystem &files, const std::string &path)
{
    const Strings lines = lines_of(text_of(files, path));
    return lines.empty() ? std::nullopt : std::optional(lines.front());
}

Strings names_in(const FileSystem &files, const std::string &directory)
{
    Strings names = files.list_as_stored(directory);
    std::sort(names.begin(), names.end());
    return names;
}

} // namespace ucxkit::audit
