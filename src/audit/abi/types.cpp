#include "abi/compare.h"

#include <fmt/format.h>

namespace ucxkit::audit::abi {
namespace {

std::string position(uint64_t bits)
{
    return bits % 8 == 0 ? std::to_string(bits / 8) : fmt::format("{}:{}", bits / 8, bits % 8);
}

/// UCX reads and writes only the fields that the caller's mask names.
bool has_field_mask(const Record &record)
{
    return any_of(record.members, [](const Member &member) {
        return member.name == "field_mask" || member.name == "op_attr_mask";
    });
}

bool same_place(const Member &a, const Member &b, const Renames &renames)
{
    return a.bit_offset == b.bit_offset && a.bits == b.bits &&
           compare_types(a.type, b.type, renames) != Likeness::different;
}

/// The first way in which an old member differs now; later ones mostly follow from it.
std::string first_break(const Record &old, const Record &now, const Renames &renames, Strings &renamed)
{
    for (const Member &member : old.members) {
        const Member *current = member_named(now, member.name);
        if (current == nullptr) {
            current = find_first(now.members, [&](const Member &other) {
                return same_place(member, other, renames) && member_named(old, other.name) == nullptr;
            });
            if (current == nullptr) {
                return member.name + " was removed";
            }
            renamed.push_back(member.name + " is now " + current->name);
        } else if (current->bit_offset != member.bit_offset) {
            return fmt::format("{} moved from {} to {}", member.name, position(member.bit_offset),
                               position(current->bit_offset));
        } else if (compare_types(member.type, current->type, renames) == Likeness::different ||
                   (current->bits != member.bits && current->type.text != member.type.text)) {
            return fmt::format("{} changed from {} to {}", member.name, member.type.text, current->type.text);
        } else if (current->bits != member.bits) {
            return fmt::format("{} changed size from {} to {}", member.name, position(member.bits),
                               position(current->bits));
        }
    }
    return "";
}

/// The new members that take bytes of their own, unlike another view of a union.
Strings added_members(const Record &old, const Record &now)
{
    Strings added;
    for (const Member &member : now.members) {
        const auto covers = [&](const Member &other) {
            return other.bit_offset <= member.bit_offset &&
                   member.bit_offset + member.bits <= other.bit_offset + other.bits;
        };
        if (member_named(old, member.name) == nullptr && none_of(old.members, covers)) {
            added.push_back(member.name);
        }
    }
    return added;
}

const Enum *enum_with(const Abi &abi, const std::string &name)
{
    const auto *entry =
        find_first(abi.enums, [&](const auto &each) { return each.second.values.count(name) != 0; });
    return entry == nullptr ? nullptr : &entry->second;
}

/// The *_LAST that `name` equals both before and after, or "".
std::string alias_of(const std::string &name, const Enum &old, const Enum &now)
{
    for (const auto &[other, value] : old.values) {
        const auto current = now.values.find(other);
        if (ends_with(other, "_LAST") && value == old.values.at(name) && current != now.values.end() &&
            current->second == now.values.at(name)) {
            return other;
        }
    }
    return "";
}

/// The new name of a value that is gone, or "".
std::string successor_of(const Enum &old, int64_t value, const Abi &now)
{
    for (const auto &sibling : old.values) {
        if (const Enum *current = enum_with(now, sibling.first)) {
            for (const auto &[name, other] : current->values) {
                if (other == value && old.values.count(name) == 0) {
                    return name;
                }
            }
            break;
        }
    }
    return "";
}

} // namespace

Changes compare_records(const std::string &name, const Record &old, const Record &now, const Renames &renames)
{
    Strings renamed;
    const std::string broken = first_break(old, now, renames, renamed);
    const Strings added = added_members(old, now);
    const std::string size =
        old.bytes == now.bytes ? "" : fmt::format(" (size {} to {})", old.bytes, now.bytes);
    if (!broken.empty()) {
        return {{Severity::error, name + ": " + broken + size}};
    }
    Changes changes;
    if (!added.empty() || !size.empty()) {
        const std::string what = added.empty() ? ": changed size" : ": gained " + abridge(added);
        const bool allowed = has_field_mask(old) && now.bytes >= old.bytes;
        changes.push_back(
            {allowed ? Severity::note : Severity::error,
             name + what + size + (allowed ? ", behind its field mask" : ", and has no field mask")});
    }
    if (!renamed.empty()) {
        changes.push_back({Severity::note, name + ": " + abridge(renamed)});
    }
    return changes;
}

Changes compare_enum(const Enum &old, const Abi &now)
{
    Changes changes;
    for (const auto &[name, value] : old.values) {
        const Enum *current = enum_with(now, name);
        if (current == nullptr && now.constants && now.constants->count(name) != 0) {
            append(changes, compare_flag(name, spell_constant(value), now));
            continue;
        }
        if (current == nullptr) {
            const std::string successor = successor_of(old, value, now);
            changes.push_back(successor.empty()
                                  ? Change{ends_with(name, "_LAST") ? Severity::note : Severity::error,
                                           name + " was removed"}
                                  : Change{Severity::note, name + " is now " + successor});
            continue;
        }
        const int64_t new_value = current->values.at(name);
        if (new_value == value) {
            continue;
        }
        const std::string message = fmt::format("{} changed from {} to {}", name, value, new_value);
        const std::string last = new_value > value ? alias_of(name, old, *current) : "";
        if (ends_with(name, "_LAST") && new_value > value) {
            changes.push_back({Severity::note, message});
        } else if (contains(name, "_LAST_") && std::llabs(new_value) > std::llabs(value)) {
            changes.push_back({Severity::warning, message + "; the range that it ends has grown"});
        } else if (!last.empty()) {
            changes.push_back(
                {Severity::warning, message + ", with " + last + "; its old value now means something else"});
        } else {
            changes.push_back({Severity::error, message});
        }
    }
    return changes;
}

Changes compare_declarations(const std::string &name, const Type &old, const Type &now,
                             const Renames &renames)
{
    const Likeness likeness = compare_types(old, now, renames);
    if (likeness == Likeness::same) {
        return {};
    }
    return {{likeness == Likeness::vaguer ? Severity::warning : Severity::error,
             fmt::format("{} changed from {} to {}", name, old.text, now.text)}};
}

Changes compare_flag(const std::string &name, const std::string &value, const Abi &now)
{
    std::string current;
    if (now.flags.count(name) != 0) {
        current = now.flags.at(name).value;
    } else if (now.constants && now.constants->count(name) != 0) {
        current = now.constants->at(name);
    } else if (const Enum *holder = enum_with(now, name)) {
        current = spell_constant(holder->values.at(name));
    } else if (!now.has_types) {
        // The comparison is incomplete, and says so.
        return {};
    } else if (now.constants) {
        return {{Severity::error, name + " was removed"}};
    } else {
        return {{Severity::warning, name + " was removed, or is now spelt in a way that was not read"}};
    }
    return current == value ? Changes()
                            : Changes{{Severity::error, name + " changed from " + value + " to " + current}};
}

} // namespace ucxkit::audit::abi
