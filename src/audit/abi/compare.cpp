#include "abi/compare.h"

#include "facts/names.h"

namespace ucxkit::audit::abi {
namespace {

std::string library_exporting(const Abi &abi, const std::string &symbol)
{
    const auto *library =
        find_first(abi.libraries, [&](const auto &each) { return each.second.exports.count(symbol) != 0; });
    return library == nullptr ? "" : library->first;
}

void add_reachable(const Abi &abi, Names &types)
{
    for (Strings pending(types.begin(), types.end()); !pending.empty();) {
        const auto record = abi.records.find(pending.back());
        pending.pop_back();
        if (record == abi.records.end()) {
            continue;
        }
        for (const Member &member : record->second.members) {
            std::copy_if(member.type.uses.begin(), member.type.uses.end(), std::back_inserter(pending),
                         [&](const std::string &name) { return types.insert(name).second; });
        }
    }
}

class LibraryComparison {
public:
    LibraryComparison(std::string stem, const Abi &old, const Abi &now, const Renames &renames,
                      const std::optional<Names> &used)
        : stem_(std::move(stem)), old_(old), now_(now), renames_(renames), used_(used)
    {
    }

    /// Adds the number of symbols that it judged to `count`.
    Verdict run(size_t &count)
    {
        const Names symbols = symbols_to_judge();
        count += symbols.size();
        if (used_ && symbols.empty()) {
            return {"lib" + stem_, "unused", {}};
        }
        const bool has_types = old_.has_types && now_.has_types;
        if (now_.libraries.count(stem_) == 0) {
            add({{Severity::error, "the library is missing"}});
        } else if (old_.arch != now_.arch) {
            add({{Severity::error, "the architecture changed from " + old_.arch + " to " + now_.arch}});
        } else {
            const std::string &before = old_.libraries.at(stem_).soname;
            const std::string &after = now_.libraries.at(stem_).soname;
            if (!before.empty() && after != before) {
                add({{Severity::error, "the soname changed from " + before + " to '" + after + "'"}});
            }
            compare_symbols(symbols);
            if (has_types) {
                compare_declared_types(symbols);
            }
            compare_flags();
        }
        std::stable_sort(changes_.begin(), changes_.end(),
                         [](const Change &a, const Change &b) { return a.severity > b.severity; });
        const bool broken = !changes_.empty() && changes_.front().severity == Severity::error;
        return {"lib" + stem_, broken ? "broken" : has_types ? "compatible" : "incomplete", changes_};
    }

private:
    Names symbols_to_judge() const
    {
        Names symbols;
        for (const std::string &name : used_ ? *used_ : old_.libraries.at(stem_).exports) {
            const std::string owner = library_exporting(old_, name);
            const bool ours = !used_ || owner == stem_ || (owner.empty() && starts_with(name, stem_ + "_"));
            if (ours && (used_ || !old_.has_headers || old_.declared.count(name) != 0)) {
                symbols.insert(name);
            }
        }
        return symbols;
    }

    void compare_symbols(const Names &symbols)
    {
        Strings unclassified;
        for (const std::string &name : symbols) {
            if (!library_exporting(now_, name).empty()) {
                continue;
            }
            if (used_ || old_.has_headers) {
                changes_.push_back({Severity::error, name + " is missing"});
            } else if (is_ucx_symbol(name)) {
                unclassified.push_back(name);
            }
        }
        if (!unclassified.empty()) {
            changes_.push_back(
                {Severity::warning, "no longer exports " + abridge(unclassified) +
                                        "; without the old headers, these may be public or internal"});
        }
    }

    void add(const Changes &changes) { append(changes_, changes); }

    bool is_own(const std::string &header) const { return starts_with(header, stem_ + "/"); }

    /// Flags travel as plain integers, so no binary shows whether it uses one.
    void add_unless_unreachable(const std::string &header, const Changes &changes)
    {
        for (const Change &change : changes) {
            if (!used_) {
                changes_.push_back(change);
            } else if (change.severity == Severity::error && starts_with(header, stem_ + "/api/")) {
                changes_.push_back({Severity::warning, change.message + "; the consumer may use it"});
            }
        }
    }

    void compare_record(const std::string &name, const Record &record)
    {
        const std::string tag = value_or(renames_, name, name);
        const auto after = now_.records.find(tag);
        if (after == now_.records.end()) {
            return add({{Severity::warning, name + " is no longer declared, so it was not compared"}});
        }
        if (tag != name) {
            add({{Severity::note, name + " is now " + tag}});
        }
        add(compare_records(tag == name ? name : name + ", now " + tag, record, after->second, renames_));
    }

    void compare_declared_types(const Names &symbols)
    {
        Names types;
        for (const std::string &name : symbols) {
            const Type before = value_or(old_.declared, name, {});
            types.insert(before.uses.begin(), before.uses.end());
            if (old_.declared.count(name) != 0 && now_.declared.count(name) != 0) {
                add(compare_declarations(name, before, now_.declared.at(name), renames_));
            }
        }
        for (const auto &[name, record] : old_.records) {
            if (!used_ && is_own(record.header)) {
                types.insert(name);
            }
        }
        add_reachable(old_, types);

        for (const auto &[name, record] : old_.records) {
            if (types.count(name) != 0) {
                compare_record(name, record);
            }
        }
        for (const auto &[name, values] : old_.enums) {
            if (types.count(name) != 0) {
                add(compare_enum(values, now_));
            } else if (is_own(values.header)) {
                add_unless_unreachable(values.header, compare_enum(values, now_));
            }
        }
    }

    void compare_flags()
    {
        for (const auto &[name, flag] : old_.flags) {
            if (now_.has_headers && is_own(flag.header)) {
                add_unless_unreachable(flag.header, compare_flag(name, flag.value, now_));
            }
        }
    }

    std::string stem_;
    const Abi &old_;
    const Abi &now_;
    const Renames &renames_;
    const std::optional<Names> &used_;
    Changes changes_;
};

} // namespace

Comparison compare(const Abi &old, const Abi &now, const std::optional<Names> &used)
{
    Comparison comparison{old.version, now.version, {}, {}};
    const Renames renames = find_renames(old, now);
    for (const char *stem : core_libraries) {
        if (old.libraries.count(stem) != 0) {
            comparison.verdicts.push_back(
                LibraryComparison(stem, old, now, renames, used).run(comparison.symbols));
        }
    }
    for (const auto &[side, abi] : {std::pair("old: ", &old), std::pair("new: ", &now)}) {
        for (const std::string &reason : abi->skipped) {
            comparison.skipped.push_back(side + reason);
        }
    }
    return comparison;
}

Findings judge_comparison(const Comparison &comparison)
{
    Findings findings;
    for (const Verdict &verdict : comparison.verdicts) {
        for (const Change &change : verdict.changes) {
            findings.push_back(
                {"abi", change.severity, verdict.library + ": " + change.message,
                 change.severity == Severity::note ? "none needed" : "rebuild the programs that use it"});
        }
        if (verdict.result == "incomplete") {
            findings.push_back({"abi", Severity::warning, verdict.library + ": only symbols were compared",
                                "give both sides with their headers, and have a C compiler"});
        }
    }
    return findings;
}

} // namespace ucxkit::audit::abi
