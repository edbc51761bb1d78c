// The steps built, shipped and loads.
#include "doctor/stages.h"
#include "loader/module_loader.h"

namespace ucxkit::audit {
namespace {

constexpr std::array built_in_transports = {"self", "posix", "sysv", "tcp"};

/// uct_a_b is loaded by uct_a, and that by uct.
std::string parent_of(const std::string &stem)
{
    return stem.substr(0, stem.rfind('_'));
}

/// What to install for a library of that entry.
std::string source_of(const std::string &soname, const known::ModuleEntry &entry)
{
    const bool is_from_toolkit = is_runtime_library(soname) && !entry.comes_from.empty();
    return is_from_toolkit || entry.runs_with.empty() ? entry.comes_from : entry.runs_with;
}

class DeliveryExaminer {
public:
    DeliveryExaminer(Subject &subject, const Settings &settings) : subject_(subject)
    {
        for (const char *stem : core_libraries) {
            if (const auto object = subject.core(stem)) {
                libraries[stem] = object->binary;
            }
        }
        if (libraries.count("ucp") != 0) {
            version = version_of(*libraries.at("ucp")).value.value_or("");
        }
        Environment values = settings.values();
        values.erase("UCX_MODULES");
        for (const ModuleLoad &load : load_modules(subject.process, values, ModuleOrder::as_stored)) {
            if (load.attempt) {
                add_file(load.stem, load.path);
                // UCX may try one module in two directories, and stops at the first that loads.
                outcomes_[load.stem] = load.attempt->succeeded()
                                           ? stub_obstacle(*load.attempt)
                                           : obstacle_of(load.attempt->faults, entry_of(load.stem));
            }
        }
        add_untried_files();
    }

    Transports transports() const
    {
        Transports all;
        for (const char *name : built_in_transports) {
            all.push_back({name, nullptr, "uct"});
        }
        for (const known::ModuleEntry &entry : known::module_entries) {
            for (const std::string &name : entry.carries) {
                all.push_back(examine(name, entry));
            }
        }
        for (const auto &[stem, binary] : libraries) {
            for (const std::string &name : transports_in(*binary)) {
                if (!has(names_of(all), name)) {
                    all.push_back({name, entry_of(stem), stem, load_obstacle(stem)});
                }
            }
        }
        return all;
    }

    Libraries libraries;
    std::string version;

private:
    /// A toolkit's stand-in for the driver satisfies the loader, and then fails each call.
    static std::optional<Obstacle> stub_obstacle(const Attempt &attempt)
    {
        for (const Object &object : attempt.mapped) {
            if (is_driver_library(base_name(object.path)) && is_link_time_stub(object.path)) {
                return Obstacle{Step::loads,
                                object.path + " is a stub for linking, and not the driver's library",
                                "take " + directory_of(object.path) +
                                    " out of the search path (found through " + object.reason + ")"};
            }
        }
        return std::nullopt;
    }

    void add_file(const std::string &stem, const std::string &path)
    {
        if (const Binary *binary = subject_.system->open(path).binary) {
            libraries[stem] = binary;
        }
    }

    /// The modules of a module that does not load.
    void add_untried_files()
    {
        const std::string directory = directory_of(subject_.core("ucs").value_or(Object()).path) + "/ucx";
        for (const std::string &file : subject_.system->files().list_as_stored(directory)) {
            const auto name = parse_library_name(file);
            const bool is_shared = name && starts_with(name->extension, ".so.");
            if (is_shared && starts_with(name->stem, "uct_") && libraries.count(name->stem) == 0) {
                add_file(name->stem, directory + "/" + file);
            }
        }
    }

    bool is_shipped(const std::string &stem) const
    {
        return libraries.count(stem) + outcomes_.count(stem) != 0;
    }

    std::optional<Obstacle> load_obstacle(const std::string &stem) const
    {
        if (stem == "uct") {
            return std::nullopt;
        }
        const std::string parent = parent_of(stem);
        if (outcomes_.count(stem) != 0) {
            const bool loads_by_itself = !outcomes_.at(stem);
            return loads_by_itself && outcomes_.count(parent) != 0 ? outcomes_.at(parent)
                                                                   : outcomes_.at(stem);
        }
        if (auto obstacle = is_shipped(parent) ? load_obstacle(parent) : absence_of(parent)) {
            return obstacle;
        }
        return Obstacle{Step::loads,
                        "lib" + parent + " does not load lib" + stem + ", which is from another build",
                        "install the libraries and the modules of one build"};
    }

    /// For a module with no file.
    Obstacle absence_of(const std::string &stem) const
    {
        const known::ModuleEntry *entry = entry_of(stem);
        const std::string parent = parent_of(stem);
        if (!is_shipped(parent) && absence_of(parent).step == Step::shipped) {
            return absence_of(parent);
        }
        const Strings listed = libraries.count(parent) == 0
                                   ? Strings()
                                   : modules_listed_in(*libraries.at(parent), parent, {stem});
        if (has(listed, stem.substr(parent.size() + 1))) {
            const std::string package = entry == nullptr ? "" : entry->rpm_package;
            return {Step::shipped, "lib" + stem + " was built, but is not installed",
                    "install the package that has it" + (package.empty() ? "" : " (RPM: " + package + ")")};
        }
        // No option builds a module that came with a later UCX.
        if (entry != nullptr && !version.empty() && minor_of(version) < minor_of(entry->since)) {
            return {Step::built, "came with UCX " + entry->since,
                    "build that version or a later one --with-" + entry->name};
        }
        return {Step::built, "not built",
                "build --with-" + (entry == nullptr ? module_name(stem) : entry->name)};
    }

    Transport examine(const std::string &name, const known::ModuleEntry &entry) const
    {
        // In an older UCX, the module may be a part of its parent.
        for (const std::string &stem : {entry.files.front(), entry.built_into}) {
            if (libraries.count(stem) != 0 && has(transports_in(*libraries.at(stem)), name)) {
                return {name, &entry, stem, load_obstacle(stem)};
            }
        }
        const std::string &stem = entry.files.front();
        if (!is_shipped(stem)) {
            return {name, &entry, stem, absence_of(stem)};
        }
        const bool tells_its_transports =
            libraries.count(stem) != 0 &&
            (entry.needs_transport || !transports_in(*libraries.at(stem)).empty());
        if (tells_its_transports) {
            return {name, &entry, stem,
                    Obstacle{Step::built, "lib" + stem + " was built without it",
                             "build --with-" + name.substr(0, name.find('_'))}};
        }
        return {name, &entry, stem, load_obstacle(stem)};
    }

    Subject &subject_;
    /// By the stem of each module that UCX tries.
    std::map<std::string, std::optional<Obstacle>> outcomes_;
};

} // namespace

Obstacle obstacle_of(const std::vector<Fault> &faults, const known::ModuleEntry *entry)
{
    const Fault &fault = *find_first(faults, [](const Fault &each) { return each.stops_load; });
    const known::ModuleEntry *owner = fault.library.empty() ? entry : entry_with_library(fault.library);
    const std::string source =
        owner == nullptr || concerns_ucx(fault) ? "" : source_of(fault.library, *owner);
    Obstacle obstacle{Step::loads, describe(fault), remedy_for(fault)};
    if (!source.empty() && fault.kind == Fault::Kind::not_found) {
        obstacle.remedy = "install " + source;
    } else if (!source.empty() && fault.kind != Fault::Kind::broken_file) {
        obstacle.remedy =
            "install a newer " + source + ", and put it in LD_LIBRARY_PATH; or build UCX against this one";
    }
    return obstacle;
}

Delivery examine_delivery(Subject &subject, const Settings &settings)
{
    // A module that is not selected comes all the same if another links it.
    std::optional<Process> selective;
    if (settings.find("UCX_MODULES") != nullptr) {
        load_modules(selective.emplace(subject.process), settings.values(), ModuleOrder::as_stored);
    }
    const DeliveryExaminer examiner(subject, settings);
    Delivery delivery{examiner.transports(), examiner.libraries, examiner.version, {}};
    for (const auto &[stem, binary] : delivery.libraries) {
        if (selective && subject.process.library(stem) && !selective->library(stem)) {
            delivery.unselected.push_back(stem);
        }
    }
    return delivery;
}

} // namespace ucxkit::audit
