#include "report/paint.h"

namespace ucxkit::audit {
namespace {

Colour colour_of(Severity severity)
{
    return severity == Severity::error     ? Colour::red
           : severity == Severity::warning ? Colour::yellow
                                           : Colour::dim;
}

class Writer {
public:
    explicit Writer(Style style) : style_(style) {}

    void write_facts(const Facts &facts)
    {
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
        for (const auto &[module, transports] : facts.transports) {
            list_row(module + " transports", transports);
        }
        row("cpu baseline", facts.cpu);
        row("oldest glibc", facts.glibc);
        row("compiler", facts.compiler);
        row("device api", facts.device_api, "",
            facts.device_api.value == "broken" ? Colour::red : Colour::none);
    }

    void write_findings(const Findings &findings)
    {
        for (const Finding &finding : findings) {
            text += finding_as_text(finding, finding.check, style_);
        }
    }

    void write_checks(const Facts &facts, const std::vector<CheckResult> &checks)
    {
        std::map<std::string, int> counts;
        for (const CheckResult &check : checks) {
            counts[check.status]++;
            if (check.status == "skipped") {
                text += fmt::format("{}  {}: {}\n", paint("skipped", Colour::dim), check.name,
                                    paint(check.reason));
            }
        }
        text += fmt::format("UCX {} ({}): {}\n", paint(facts.version.value.value_or("of unknown version")),
                            facts.profile.value.value_or("unknown profile"),
                            paint(fmt::format("{} checks passed, {} failed, {} skipped", counts["passed"],
                                              counts["failed"], counts["skipped"]),
                                  counts["failed"] == 0 ? Colour::green : Colour::red));
    }

    void write_comparison(const abi::Comparison &comparison)
    {
        text += paint(fmt::format("UCX {} to {}", comparison.old_version, comparison.new_version)) + "\n";
        for (const abi::Verdict &verdict : comparison.verdicts) {
            const Colour colour = verdict.result == "broken"       ? Colour::red
                                  : verdict.result == "incomplete" ? Colour::yellow
                                                                   : Colour::green;
            text += fmt::format("{:7}  {}\n", verdict.library, paint(verdict.result, colour));
        }
        int hidden = 0;
        for (const abi::Verdict &verdict : comparison.verdicts) {
            for (const abi::Change &change : verdict.changes) {
                if (change.severity == Severity::note && !style_.explain) {
                    hidden++;
                    continue;
                }
                text += fmt::format(
                    "{}  {}: {}\n",
                    paint(fmt::format("{:7}", name_of(change.severity)), colour_of(change.severity)),
                    verdict.library, paint(change.message));
            }
        }
        for (const std::string &reason : comparison.skipped) {
            text += fmt::format("{}  {}\n", paint("skipped", Colour::dim), paint(reason));
        }
        if (hidden != 0) {
            text +=
                paint(fmt::format("{} harmless changes; --explain lists them", hidden), Colour::dim) + "\n";
        }
    }

    void write_loading(const ProgramLoading &loading)
    {
        const std::vector<LoadedLibrary> &libraries = loading.libraries;
        size_t name_width = 0;
        size_t path_width = 10;
        for (const LoadedLibrary &library : libraries) {
            name_width = std::max(name_width, printable(library.name).size());
            path_width = std::max(path_width, printable(library.path).size());
        }
        for (const LoadedLibrary &library : libraries) {
            text += fmt::format("{:{}}  {:{}}  {}\n", paint(library.name), name_width,
                                library.path.empty() ? "not loaded" : paint(library.path), path_width,
                                paint(library.reason, Colour::dim));
        }
        for (const auto &[libdir, version] : loading.versions) {
            text +=
                paint(fmt::format("UCX {} in {}", version.empty() ? "of unknown version" : version, libdir)) +
                "\n";
        }
    }

    std::string text;

private:
    std::string paint(std::string_view plain, Colour colour = Colour::none) const
    {
        return audit::paint(style_, plain, colour);
    }

    void row(const std::string &label, const Fact<std::string> &fact, const std::string &remark = "",
             Colour colour = Colour::none)
    {
        text += fmt::format("{:14} {}\n", label,
                            fact.value ? paint(*fact.value + remark, colour) : paint("unknown", Colour::dim));
        if (style_.explain) {
            text += fmt::format("{:16} {}\n", "", paint(fact.evidence, Colour::dim));
        }
    }

    void list_row(const std::string &label, const Fact<Strings> &fact)
    {
        const Strings names = fact.value.value_or(Strings{});
        row(label, {names.empty() ? "none" : join(names, " "), fact.evidence});
    }

    Style style_;
};

} // namespace

std::string finding_as_text(const Finding &finding, const std::string &topic, Style style)
{
    return fmt::format(
        "{}  {}\n{:9}{}\n",
        paint(style, fmt::format("{:7}", name_of(finding.severity)), colour_of(finding.severity)),
        paint(style, (topic.empty() ? "" : topic + ": ") + finding.message), "",
        paint(style, finding.remedy, Colour::dim));
}

std::string as_text(const Report &report, Style style)
{
    if (report.diagnosis) {
        return diagnosis_as_text(*report.diagnosis, style);
    }
    if (!report.groups.empty()) {
        return groups_as_text(report.groups, style);
    }
    Writer writer(style);
    if (report.comparison) {
        writer.write_comparison(*report.comparison);
        return writer.text;
    }
    if (report.facts && (report.checks.empty() || style.explain)) {
        writer.write_facts(*report.facts);
    }
    if (report.loading) {
        writer.write_loading(*report.loading);
    }
    writer.write_findings(report.findings);
    if (report.facts && !report.checks.empty()) {
        writer.write_checks(*report.facts, report.checks);
    }
    return report.saved.empty() ? writer.text : writer.text + "saved " + printable(report.saved) + "\n";
}

} // namespace ucxkit::audit
