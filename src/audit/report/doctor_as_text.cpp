// The text of doctor and nodes.
#include "report/paint.h"

namespace ucxkit::audit {
namespace {

std::string row(Style style, const std::string &label, Colour colour, const std::string &text)
{
    return fmt::format("{} {}\n", paint(style, fmt::format("{:13}", label), colour), paint(style, text));
}

std::string cause_of(const Transport &transport)
{
    if (transport.obstacle) {
        return transport.obstacle->has_details() ? ": " + transport.obstacle->reason : "";
    }
    return transport.devices.empty() ? "" : " on " + abridge(transport.devices, 8);
}

/// Remedies that start alike are told as one: "build --with-a --with-b".
std::string joined_remedies(const Strings &remedies)
{
    std::string text;
    std::string verb;
    for (const std::string &remedy : remedies) {
        text +=
            !verb.empty() && starts_with(remedy, verb + " --") ? remedy.substr(verb.size()) : "; " + remedy;
        verb = remedy.substr(0, remedy.find(' '));
    }
    return text;
}

/// Those that came furthest are first. Transports with the same verdict share a row.
std::string transport_rows(Transports transports, Style style)
{
    const auto progress = [](const Transport &transport) {
        return std::make_tuple(!transport.obstacle, !transport.is_blocked(),
                               transport.obstacle ? transport.obstacle->step : std::nullopt);
    };
    std::stable_sort(transports.begin(), transports.end(),
                     [&](const Transport &a, const Transport &b) { return progress(a) > progress(b); });
    std::string text;
    for (const Transport &first : transports) {
        Strings names;
        Strings remedies;
        for (Transport &other : transports) {
            if (other.is_reported || progress(other) != progress(first) ||
                cause_of(other) != cause_of(first)) {
                continue;
            }
            names.push_back(other.name);
            other.is_reported = true;
            const std::string remedy = other.obstacle.value_or(Obstacle()).remedy;
            if (!remedy.empty() && !has(remedies, remedy)) {
                remedies.push_back(remedy);
            }
        }
        if (names.empty()) {
            continue;
        }
        const std::optional<Step> step = first.is_blocked() ? first.obstacle->step : std::nullopt;
        const std::string label = !first.obstacle      ? "usable"
                                  : step               ? failure_at(*step)
                                  : first.is_blocked() ? "not usable"
                                                       : "unknown";
        text += row(style, label, first.obstacle ? Colour::dim : Colour::green,
                    join(names, " ") + cause_of(first) + joined_remedies(remedies));
    }
    return text;
}

/// As in "sysv cma for tag and put, cma for get", or "tcp" if all operations take the same.
std::string path_in_words(const probe::Journey &journey)
{
    Strings parts;
    std::string last_way;
    for (const probe::Operation operation : probe::operations) {
        std::string way = join(journey.transports_of(operation).value_or(Strings{"unknown"}), " ");
        way = !way.empty() ? way : journey.failure ? "fails" : "none";
        if (way == last_way) {
            parts.back() += std::string(" and ") + name_of(operation);
        } else {
            parts.push_back(way + " for " + name_of(operation));
        }
        last_way = way;
    }
    return parts.size() == 1 ? last_way : join(parts, ", ");
}

/// The path with peer error handling follows that without, and shares its row.
std::string path_rows(const Diagnosis &diagnosis, Style style)
{
    if (!diagnosis.paths) {
        return row(style, "paths", Colour::dim,
                   "unknown, as only files were read and UCX was not started: " + diagnosis.why_not_run);
    }
    std::string text;
    const std::vector<probe::Journey> &paths = *diagnosis.paths;
    for (size_t i = 0; i + 1 < paths.size(); i += 2) {
        const std::string plain = path_in_words(paths[i]);
        const std::string with_errors = path_in_words(paths[i + 1]);
        text += row(style, paths[i].route.place == probe::Place::node ? "in this node" : "across nodes",
                    Colour::green,
                    (paths[i].memory == "host" ? "" : "from " + paths[i].memory + " memory: ") + plain +
                        (with_errors == plain ? "" : "; with peer error handling, " + with_errors));
    }
    return text;
}

std::string speed_in_words(double latency_us, double bandwidth_mb_s)
{
    return fmt::format("{:.1f} us and {:.0f} MB/s", latency_us, bandwidth_mb_s);
}

/// A finding tells of each of the others.
std::string peer_rows(const Links &links, Style style)
{
    std::string text;
    for (const PeerReport &peer : links.peers.value_or(std::vector<PeerReport>())) {
        if (peer.is_reached()) {
            text += row(style, "reached", Colour::green,
                        fmt::format("rank {} on {}, over {} on {}: {}", peer.rank, *peer.host,
                                    join(peer.transports, " "), join(peer.devices, " "),
                                    speed_in_words(*peer.latency_us, *peer.bandwidth_mb_s)));
        }
    }
    return text;
}

/// Those of a file's sections for this CPU are many, and seldom the cause.
std::string setting_rows(const std::vector<Setting> &settings, Style style)
{
    std::string text;
    Strings hidden;
    for (const Setting &setting : settings) {
        if (!setting.is_conditional || style.explain) {
            text += row(style, "setting", Colour::dim,
                        fmt::format("{}={} ({})", setting.name, setting.value, setting.origin));
        } else {
            hidden.push_back(setting.name);
        }
    }
    if (!hidden.empty()) {
        text += row(style, "setting", Colour::dim,
                    "for this CPU: " + join(hidden, " ") + "; --explain gives the values");
    }
    return text;
}

std::string answer(const std::optional<bool> &value, const char *yes, const char *no)
{
    return !value ? "unknown" : *value ? yes : no;
}

} // namespace

std::string diagnosis_as_text(const Diagnosis &diagnosis, Style style)
{
    std::string text =
        paint(style,
              fmt::format("UCX {}{}{}", diagnosis.version.empty() ? "of unknown version" : diagnosis.version,
                          diagnosis.libdir.empty() ? "" : " in " + diagnosis.libdir,
                          diagnosis.host ? ", on " + *diagnosis.host : "")) +
        "\n";
    for (const Finding &finding : diagnosis.findings) {
        text += finding_as_text(finding, "", style);
    }
    text += peer_rows(diagnosis.links, style) + path_rows(diagnosis, style) +
            transport_rows(diagnosis.transports, style) + setting_rows(diagnosis.settings, style);
    const auto add = [&](const char *label, const std::string &words) {
        text += row(style, label, Colour::dim, words);
    };
    add("cpu",
        answer(diagnosis.cpu_suffices.value, "fine", "too old") + ": " + diagnosis.cpu_suffices.evidence);
    add("glibc",
        answer(diagnosis.glibc_suffices.value, "fine", "too old") + ": " + diagnosis.glibc_suffices.evidence);
    add("threads", answer(diagnosis.multi_thread, "multi",
                          "single, so Open MPI refuses MPI_THREAD_MULTIPLE; build --enable-mt"));
    const OpenMpiChoice &mpi = diagnosis.open_mpi;
    add("Open MPI", answer(mpi.chooses_ucx, "chooses UCX", "does not choose UCX") + ": " + mpi.reason +
                        (mpi.flags.empty() ? "" : "; give mpirun " + mpi.flags));
    return text;
}

std::string groups_as_text(const std::vector<NodeGroup> &groups, Style style)
{
    std::string text;
    for (const NodeGroup &group : groups) {
        if (group.findings.empty()) {
            text += paint(style, group.nodes) + " " + paint(style, "fine", Colour::green) + "\n";
        }
        for (const Finding &finding : group.findings) {
            text += finding_as_text(finding, group.nodes, style);
        }
    }
    return text;
}

std::string pairs_as_text(const PairSummary &pairs, Style style)
{
    std::string text = fmt::format("{} of {} pairs exchanged messages", pairs.reached, pairs.count);
    if (pairs.latency_us) {
        text += fmt::format(", over {}; the median is {}",
                            join({pairs.transports.begin(), pairs.transports.end()}, " "),
                            speed_in_words(*pairs.latency_us, *pairs.bandwidth_mb_s));
    }
    return paint(style, text) + "\n";
}

} // namespace ucxkit::audit
