#include "tune/report.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace ucxkit::tune {
namespace {

constexpr double panel_width = 200;
constexpr double panel_height = 300;
constexpr double gap = 25;
constexpr double left_margin = 60;
constexpr double top_margin = 60;
/// Of a row of panels, with its titles and labels.
constexpr double row_height = panel_height + 50;
/// The axis of time runs from 10 ns.
constexpr std::array time_labels = {"10 ns", "100 ns", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms"};
constexpr std::array distance_labels = {"shared cache", "no shared cache", "two NUMA nodes", "two sockets"};
constexpr const char *before_colour = "#9aa4af";
constexpr const char *after_colour = "#1f6feb";

double x_of(size_t size)
{
    return panel_width * std::log2(size / smallest_size) / std::log2(largest_size / smallest_size);
}

double y_of(double nanoseconds)
{
    const double decades = std::log10(nanoseconds) - 1;
    return panel_height * std::clamp(1 - decades / (time_labels.size() - 1), 0.0, 1.0);
}

std::string curve_of(const Samples &samples, Pattern pattern, Distance distance, const char *colour,
                     int thickness)
{
    std::string points;
    for (const auto &[cell, times] : samples) {
        if (cell.pattern == pattern && cell.distance == distance) {
            points += fmt::format("{:.1f},{:.1f} ", x_of(cell.size), y_of(median_of(times)));
        }
    }
    return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='{}'/>\n", points, colour,
                       thickness);
}

std::string panel_of(const Outcome &outcome, Pattern pattern, Distance distance, double top)
{
    const auto place = static_cast<double>(pattern);
    std::string panel =
        fmt::format("<g transform='translate({} {})'><text y='-8' font-weight='bold'>{}, {}</text>\n",
                    left_margin + place * (panel_width + gap), top, name_of(pattern),
                    distance_labels.at(static_cast<size_t>(distance)));
    for (size_t decade = 0; decade < time_labels.size(); decade++) {
        const double y = y_of(std::pow(10, decade + 1));
        panel += fmt::format("<path d='M0 {:.1f}h{}' stroke='#e3e6ea'/>", y, panel_width);
        if (pattern == node_patterns.front()) {
            panel += fmt::format("<text x='-6' y='{:.1f}' text-anchor='end'>{}</text>", y + 4,
                                 time_labels.at(decade));
        }
    }
    for (size_t size = 32; size <= largest_size; size *= 32) {
        panel += fmt::format("<text x='{:.1f}' y='{}' text-anchor='middle'>{}</text>", x_of(size),
                             panel_height + 18, size_text(size));
    }
    return panel + curve_of(outcome.before, pattern, distance, before_colour, 4) +
           curve_of(outcome.after, pattern, distance, after_colour, 2) + "</g>\n";
}

} // namespace

std::string as_chart(const Report &report)
{
    std::string panels;
    double top = top_margin;
    for (const Distance distance : distances_in(report.outcome.before)) {
        for (const Pattern pattern : node_patterns) {
            panels += panel_of(report.outcome, pattern, distance, top);
        }
        top += row_height;
    }
    std::string chart = fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' "
        "font-size='12'>\n"
        "<rect width='100%' height='100%' fill='#fff'/>\n"
        "<text x='12' y='24' font-size='14'>Time for one message or operation; lower is better</text>\n"
        "<text x='420' y='24' font-size='14' fill='{}'>present settings</text>\n",
        left_margin + node_patterns.size() * (panel_width + gap), top, before_colour);
    if (!report.outcome.after.empty()) {
        chart += fmt::format("<text x='560' y='24' font-size='14' fill='{}'>proposed settings</text>\n",
                             after_colour);
    }
    return chart + panels + "</svg>\n";
}

} // namespace ucxkit::tune
