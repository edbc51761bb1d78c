#include "facts/metadata.h"

namespace ucxkit::audit {
namespace {

using Variables = std::map<std::string, std::string>;

/// Variables that double each other would otherwise fill the memory.
constexpr size_t max_value_size = 16384;

/// Leaves an unknown ${name} as it is.
std::string expand(std::string_view text, const Variables &variables)
{
    std::string result;
    while (result.size() < max_value_size) {
        const size_t start = text.find("${");
        const size_t end = text.find('}', start);
        if (end == std::string_view::npos) {
            return result.append(text);
        }
        const std::string name(text.substr(start + 2, end - start - 2));
        result.append(text.substr(0, start)).append(value_or(variables, name, "${" + name + "}"));
        text.remove_prefix(end + 1);
    }
    return result.substr(0, max_value_size);
}

} // namespace

PcFile parse_pc(std::string_view text, const std::string &directory)
{
    PcFile file{{{"pcfiledir", directory}}, {}};
    for (const std::string &whole : split(replace_all(text, "\\\n", " "), '\n')) {
        const std::string_view line = std::string_view(whole).substr(0, whole.find('#'));
        const size_t mark = line.find_first_of("=:");
        if (mark != std::string_view::npos) {
            std::string value = expand(trim(line.substr(mark + 1)), file.variables);
            const std::string name(trim(line.substr(0, mark)));
            (line[mark] == '=' ? file.variables[name] : file.fields[lower(name)]) = std::move(value);
        }
    }
    return file;
}

Strings paths_in_cmake(std::string_view text, const std::string &directory)
{
    Variables variables{{"CMAKE_CURRENT_LIST_DIR", directory}, {"here", directory}};
    Strings paths;
    for (const std::string &line : split(text, '\n')) {
        // Every line of interest is WORD [NAME] "VALUE" ...
        const Strings parts = split(line, '"');
        const Strings head = words(replace_all(parts[0], "(", " "));
        if (parts.size() < 3 || head.empty() || contains(parts[2], "OPTIONAL")) {
            continue;
        }
        const std::string value = expand(parts[1], variables);
        if (head[0] == "set" && head.size() == 2) {
            variables[head[1]] = value;
        } else if (value.empty() || contains(value, "${")) {
            continue;
        } else if (head[0] == "get_filename_component" && head.size() == 2 &&
                   contains(parts[2], "BASE_DIR")) {
            // CMake takes ".." by the letter, but our file first resolves the links in its own path.
            const std::string base = variables["here"];
            const std::string path = value[0] == '/' ? value : base + "/" + value;
            paths.push_back(base == directory ? path : normal_path(path));
        } else if (head[0] == "include" || head[0] == "IMPORTED_LOCATION" ||
                   head[0] == "INTERFACE_INCLUDE_DIRECTORIES") {
            append(paths, split(value, ';'));
        }
    }
    return paths;
}

} // namespace ucxkit::audit
