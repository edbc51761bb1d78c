#include "abi/compare.h"

namespace ucxkit::audit::abi {
namespace {

/// One of the types that a declaration names: its result, a parameter, or the whole of a member.
struct Place {
    std::string name;
    /// How many pointers lead to it.
    int depth = 0;
};

/// In the order in which Type::text has them. Two types of one shape have as many.
std::vector<Place> places_of(const Type &type)
{
    // As in "int (ucp_ep * *, void (long) *, char[8])". What follows ')' is in the shape.
    std::vector<Place> places;
    for (const std::string &part : split(replace_all(type.text, "(", ","), ',')) {
        const std::string own = part.substr(0, part.find(')'));
        places.push_back({std::string(trim(own.substr(0, own.find_first_of("*[")))),
                          static_cast<int>(std::count(own.begin(), own.end(), '*'))});
    }
    return places;
}

/// Also the structs that are only pointed at.
Names tags_of(const Abi &abi)
{
    Names tags;
    for (const auto &entry : abi.declared) {
        tags.insert(entry.second.uses.begin(), entry.second.uses.end());
    }
    for (const auto &[name, record] : abi.records) {
        tags.insert(name);
        for (const Member &member : record.members) {
            tags.insert(member.type.uses.begin(), member.type.uses.end());
        }
    }
    for (const auto &entry : abi.enums) {
        tags.insert(entry.first);
    }
    return tags;
}

class RenameFinder {
public:
    RenameFinder(const Abi &old, const Abi &now)
        : old_(old), now_(now), old_tags_(tags_of(old)), new_tags_(tags_of(now))
    {
    }

    Renames find()
    {
        for (const auto &[name, type] : old_.declared) {
            if (now_.declared.count(name) != 0) {
                match(type, now_.declared.at(name));
            }
        }
        for (const auto &entry : old_.records) {
            match_members(entry.first, entry.first);
        }
        for (const auto &[name, record] : old_.records) {
            if (is_gone(name)) {
                add(name, likest_new_record(record));
            }
        }
        return renames_;
    }

private:
    bool is_gone(const std::string &tag) const
    {
        return old_tags_.count(tag) != 0 && new_tags_.count(tag) == 0 && renames_.count(tag) == 0;
    }

    bool is_new(const std::string &tag) const
    {
        return new_tags_.count(tag) != 0 && old_tags_.count(tag) == 0;
    }

    void add(const std::string &before, const std::string &after)
    {
        if (is_gone(before) && is_new(after)) {
            renames_[before] = after;
            match_members(before, after);
        }
    }

    void match(const Type &old, const Type &now)
    {
        const std::vector<Place> before = places_of(old);
        const std::vector<Place> after = places_of(now);
        for (size_t i = 0; before.size() == after.size() && i < before.size(); i++) {
            add(before[i].name, after[i].name);
        }
    }

    void match_members(const std::string &before, const std::string &after)
    {
        if (old_.records.count(before) == 0 || now_.records.count(after) == 0) {
            return;
        }
        for (const Member &member : old_.records.at(before).members) {
            if (const Member *current = member_named(now_.records.at(after), member.name)) {
                match(member.type, current->type);
            }
        }
    }

    /// For a struct that nothing mentions. More than half of its members must keep their names.
    std::string likest_new_record(const Record &record) const
    {
        std::string best;
        size_t most = record.members.size() / 2;
        for (const auto &entry : now_.records) {
            const auto is_kept = [&](const Member &member) {
                return member_named(entry.second, member.name) != nullptr;
            };
            const size_t kept = std::count_if(record.members.begin(), record.members.end(), is_kept);
            if (is_new(entry.first) && entry.second.header == record.header && kept > most) {
                best = entry.first;
                most = kept;
            }
        }
        return best;
    }

    const Abi &old_;
    const Abi &now_;
    Names old_tags_;
    Names new_tags_;
    Renames renames_;
};

} // namespace

Renames find_renames(const Abi &old, const Abi &now)
{
    return RenameFinder(old, now).find();
}

Likeness compare_types(const Type &old, const Type &now, const Renames &renames)
{
    const std::vector<Place> before = places_of(old);
    const std::vector<Place> after = places_of(now);
    if (old.shape != now.shape || before.size() != after.size()) {
        return Likeness::different;
    }
    Likeness likeness = Likeness::same;
    Strings left;
    Strings arrived;
    for (size_t i = 0; i < before.size(); i++) {
        const bool had_tag = old.uses.count(before[i].name) != 0;
        const bool has_tag = now.uses.count(after[i].name) != 0;
        const std::string name = value_or(renames, before[i].name, before[i].name);
        if (before[i].depth != after[i].depth || (had_tag && has_tag && name != after[i].name)) {
            return Likeness::different;
        }
        if (name != after[i].name) {
            left.push_back(name);
            arrived.push_back(after[i].name);
            likeness = had_tag && before[i].depth > 0 ? Likeness::vaguer : likeness;
        }
    }
    // Each change may be harmless, but types that have traded places belong to swapped parameters.
    const bool is_swap = !left.empty() && std::is_permutation(left.begin(), left.end(), arrived.begin());
    return is_swap ? Likeness::different : likeness;
}

} // namespace ucxkit::audit::abi
