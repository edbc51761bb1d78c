#pragma once

#include "common/text.h"

#include <functional>
#include <memory>

namespace CLI {
class App;
class Option;
} // namespace CLI

/// The part of CLI11 that the tools use. Its header takes ten seconds to compile, so one file includes it.
namespace ucxkit::cli {

class Option {
public:
    explicit Option(CLI::Option *option) : option_(option) {}

    Option required();
    Option positive();
    Option needs(Option other);
    Option excludes(Option other);
    /// Each use takes one argument, where a list would take all that follow.
    Option one_at_a_time();
    Option comma_separated();
    Option one_of(const Strings &choices);
    Option one_of_in_any_case(const Strings &choices);
    /// Keeps the choices out of the help.
    Option unlisted();

private:
    CLI::Option *option_;
};

/// A program or a subcommand. A name without dashes is that of a positional argument.
class Command {
public:
    explicit Command(CLI::App *app) : app_(app) {}

    Option add(const char *name, bool &flag, const char *help = "");
    Option add(const char *name, int &number, const char *help);
    Option add(const char *name, std::string &text, const char *help);
    Option add(const char *name, Strings &list, const char *help);
    /// It may be repeated, and `take` gets each value.
    void add(const char *name, const std::function<void(const std::string &)> &take);
    /// A program that has subcommands needs one of them.
    Command add_subcommand(const char *name, const char *summary, const std::function<void()> &when_chosen);
    void set_footer(const std::string &text);
    void replace_help(const std::string &text);

private:
    CLI::App *app_;
};

class Parser {
public:
    Parser(const std::string &program, const std::string &summary);
    ~Parser();

    Command program() { return Command(app_.get()); }
    /// Completes each long option that is cut short, as GNU programs do.
    Strings spelled_out(Strings arguments) const;
    /// Returns false if it has answered --help or --version. Throws on wrong usage.
    bool parse(const Strings &arguments);

private:
    std::unique_ptr<CLI::App> app_;
};

} // namespace ucxkit::cli
