#include "report/paint.h"

namespace ucxkit::audit {
namespace {

/// Padded, so that the messages after it line up.
std::string severity_as_text(Severity severity, Style style)
{
    constexpr std::array colours = {Colour::dim, Colour::yellow, Colour::red};
    return paint(style, fmt::format("{:7}", name_of(severity)), colours.at(static_cast<size_t>(severity)));
}

std::string facts_as_text(const Facts &facts, Style style)
{
    std::string text;
    const auto row = [&](const std::string &label, const Fact<std::string> &fact,
                         const std::string &remark = "", Colour colour = Colour::none) {
        text += fmt::format("{:14} {}\n", label,
                            fact.value ? paint(style, *fact.value + remark, colour)
                                       : paint(style, "unknown", Colour::dim));
        if (style.explain) {
            text += fmt::format("{:16} {}\n", "", paint(style, fact.evidence, Colour::dim));
        }
    };
    const auto list_row = [&](const std::string &label, const Fact<Strings> &fact) {
        const Strings names = fact.value.value_or(Strings{});
        row(label, {names.empty() ? "none" : join(names, " "), fact.evidence});
    };
    const bool release = facts.profile.value == "release";
    row("version", facts.version);
    row("architecture", facts.arch);
    row("profile", facts.profile,
        facts.profile.value == "mixed" ? " (" + join(facts.beyond_release, ", ") + ")" : "",
        release ? Colour::green : Colour::yellow);
    for (const auto &[name, member] : boolean_switches) {
        const Fact<bool> &fact = facts.switches.*member;
        const bool blocks_mpi = member == &Switches::multi_thread && fact.value == false;
        row(replace_all(name, "_", " "),
            {fact.value ? std::optional(*fact.value ? "on" : "off") : std::nullopt, fact.evidence},
            blocks_mpi ? " (Open MPI refuses MPI_THREAD_MULTIPLE)" : "");
    }
    row("max log level", facts.switches.max_log_level);
    list_row("modules", facts.modules);
    if (!facts.plugin_stems.empty()) {
        list_row("plug-ins", {transformed(facts.plugin_stems, module_name),
                              "modules that are not known to be UCX's, and that no library lists"});
    }
    for (const auto &[module, transports] : facts.transports) {
        list_row(module + " transports", transports);
    }
    row("cpu baseline", facts.cpu);
    row("oldest glibc", facts.glibc);
    row("compiler", facts.compiler);
    row("device api", facts.device_api, "", facts.device_api.value == "broken" ? Colour::red : Colour::none);
    return text;
}

std::string checks_as_text(const Facts &facts, const std::vector<CheckResult> &checks, Style style)
{
    std::string text;
    std::map<std::string, int> counts;
    for (const CheckResult &check : checks) {
        counts[check.status]++;
        if (check.status == "skipped") {
            text += fmt::format("{}  {}: {}\n", paint(style, "skipped", Colour::dim), check.name,
                                paint(style, check.reason));
        }
    }
    const std::string summary = fmt::format("{} checks passed, {} failed, {} skipped", counts["passed"],
                                            counts["failed"], counts["skipped"]);
    return text + fmt::format("UCX {} ({}): {}\n",
                              paint(style, facts.version.value.value_or("of unknown version")),
                              facts.profile.value.value_or("unknown profile"),
                              paint(style, summary, counts["failed"] == 0 ? Colour::green : Colour::red));
}

std::string comparison_as_text(const abi::Comparison &comparison, Style style)
{
    std::string text =
        paint(style, fmt::format("UCX {} to {}", comparison.old_version, comparison.new_version)) + "\n";
    for (const abi::Verdict &verdict : comparison.verdicts) {
        const Colour colour = verdict.result == "broken"       ? Colour::red
                              : verdict.result == "incomplete" ? Colour::yellow
                                                               : Colour::green;
        text += fmt::format("{:7}  {}\n", verdict.library, paint(style, verdict.result, colour));
    }
    int hidden = 0;
    for (const abi::Verdict &verdict : comparison.verdicts) {
        for (const abi::Change &change : verdict.changes) {
            if (change.severity == Severity::note && !style.explain) {
                hidden++;
                continue;
            }
            text += fmt::format("{}  {}: {}\n", severity_as_text(change.severity, style), verdict.library,
                                paint(style, change.message));
        }
    }
    for (const std::string &reason : comparison.skipped) {
        text += fmt::format("{}  {}\n", paint(style, "skipped", Colour::dim), paint(style, reason));
    }
    if (hidden != 0) {
        text += paint(style, fmt::format("{} harmless changes; --explain lists them", hidden), Colour::dim) +
                "\n";
    }
    return text;
}

std::string loading_as_text(const ProgramLoading &loading, Style style)
{
    size_t name_width = 0;
    size_t path_width = 10;
    for (const LoadedLibrary &library : loading.libraries) {
        name_width = std::max(name_width, printable(library.name).size());
        path_width = std::max(path_width, printable(library.path).size());
    }
    std::string text;
    for (const LoadedLibrary &library : loading.libraries) {
        text += fmt::format("{:{}}  {:{}}  {}\n", paint(style, library.name), name_width,
                            library.path.empty() ? "not loaded" : paint(style, library.path), path_width,
                            paint(style, library.reason, Colour::dim));
    }
    for (const auto &[libdir, version] : loading.versions) {
        text += paint(style,
                      fmt::format("UCX {} in {}", version.empty() ? "of unknown version" : version, libdir)) +
                "\n";
    }
    return text;
}

} // namespace

std::string finding_as_text(const Finding &finding, const std::string &topic, Style style)
{
    return fmt::format("{}  {}\n{:9}{}\n", severity_as_text(finding.severity, style),
                       paint(style, (topic.empty() ? "" : topic + ": ") + finding.message), "",
                       paint(style, finding.remedy, Colour::dim));
}

std::string as_text(const Report &report, Style style)
{
    if (report.diagnosis) {
        return diagnosis_as_text(*report.diagnosis, style);
    }
    if (!report.groups.empty()) {
        return groups_as_text(report.groups, style) +
               (report.pairs ? pairs_as_text(*report.pairs, style) : "");
    }
    if (report.comparison) {
        return comparison_as_text(*report.comparison, style);
    }
    std::string text;
    if (report.facts && (report.checks.empty() || style.explain)) {
        text += facts_as_text(*report.facts, style);
    }
    if (report.loading) {
        text += loading_as_text(*report.loading, style);
    }
    for (const Finding &finding : report.findings) {
        text += finding_as_text(finding, finding.check, style);
    }
    if (report.facts && !report.checks.empty()) {
        text += checks_as_text(*report.facts, report.checks, style);
    }
    return report.saved.empty() ? text : text + "saved " + printable(report.saved) + "\n";
}

} // namespace ucxkit::audit
