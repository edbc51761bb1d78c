#include "tree/layers.h"

namespace ucxkit::audit {
namespace {

std::optional<std::string> source_of(const Layer &layer, const std::string &path)
{
    if (!is_within(path, layer.place) || (layer.hides && layer.hides(path))) {
        return std::nullopt;
    }
    const std::string source = layer.source + path.substr(layer.place.size());
    return source.empty() ? "/" : source;
}

/// To the loader, what it may not look at is not there.
disk::Kind visible_kind(const FileSystem &files, const std::string &path)
{
    try {
        return files.kind_of(path);
    } catch (const InputError &) {
        return disk::Kind::missing;
    }
}

} // namespace

std::optional<std::string> follow_links(const std::string &path,
                                        const std::function<disk::Kind(const std::string &)> &kind_of,
                                        const std::function<std::string(const std::string &)> &link_target,
                                        int &links)
{
    Strings pending = split(path, '/');
    std::reverse(pending.begin(), pending.end());
    std::string reached;
    while (!pending.empty()) {
        const std::string part = std::move(pending.back());
        pending.pop_back();
        if (part.empty() || part == ".") {
            continue;
        }
        if (part == "..") {
            reached = reached.empty() ? "" : directory_of(reached);
            continue;
        }
        const std::string next = reached + "/" + part;
        const disk::Kind kind = kind_of(next);
        if (kind == disk::Kind::missing || (kind == disk::Kind::link && ++links > max_links)) {
            return std::nullopt;
        }
        if (kind != disk::Kind::link) {
            reached = next;
            continue;
        }
        const Strings target = split(link_target(next), '/');
        pending.insert(pending.end(), target.rbegin(), target.rend());
        if (target.front().empty()) {
            reached.clear();
        }
    }
    return reached;
}

const LayeredFiles::Entry &LayeredFiles::look_up(const std::string &path) const
{
    std::unique_lock<std::mutex> lock(seen_mutex_);
    if (const auto known = seen_.find(path); known != seen_.end()) {
        return known->second;
    }
    // A thread that hangs on the disk must not hold up the others.
    lock.unlock();
    Entry entry;
    for (auto layer = layers_.begin(); entry.kind == disk::Kind::missing && layer != layers_.end(); ++layer) {
        if (const auto source = source_of(*layer, path)) {
            const disk::Kind kind = visible_kind(*layer->files, *source);
            entry = kind == disk::Kind::missing ? Entry() : Entry{kind, layer->files, *source};
        } else if (starts_with(layer->place, path + "/")) {
            entry.kind = disk::Kind::directory;
        }
    }
    lock.lock();
    return seen_.emplace(path, entry).first->second;
}

std::optional<std::string> LayeredFiles::real_path(const std::string &path) const
{
    int links = 0;
    const auto real = follow_links(
        path, [&](const std::string &next) { return look_up(next).kind; },
        [&](const std::string &link) { return look_up(link).files->link_target(look_up(link).path); }, links);
    return path.empty() ? std::nullopt : real == "" ? "/" : real;
}

LayeredFiles::Entry LayeredFiles::entry_at(const std::string &path) const
{
    const auto directory = real_path(directory_of(path) + "/");
    return directory ? look_up((directory == "/" ? "" : *directory) + "/" + base_name(path)) : Entry();
}

LayeredFiles::Entry LayeredFiles::target_of(const std::string &path) const
{
    const auto real = real_path(path);
    return real ? look_up(real == "/" ? "" : *real) : Entry();
}

std::string LayeredFiles::link_target(const std::string &path) const
{
    const Entry link = entry_at(path);
    return link.files->link_target(link.path);
}

Strings LayeredFiles::list(const std::string &directory) const
{
    const Entry entry = target_of(directory);
    return entry.path.empty() ? Strings() : entry.files->list(entry.path);
}

std::unique_ptr<Binary> LayeredFiles::open_binary(const std::string &path, const std::string &label) const
{
    const Entry entry = target_of(path);
    std::unique_ptr<Binary> binary = entry.files->open_binary(entry.path, label);
    binary->file = path;
    return binary;
}

} // namespace ucxkit::audit
