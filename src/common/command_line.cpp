#include "common/command_line.h"

#include <CLI/CLI.hpp>

namespace ucxkit::cli {

Option Option::required()
{
    return Option(option_->required());
}

Option Option::positive()
{
    return Option(option_->check(CLI::PositiveNumber));
}

Option Option::needs(Option other)
{
    return Option(option_->needs(other.option_));
}

Option Option::excludes(Option other)
{
    return Option(option_->excludes(other.option_));
}

Option Option::one_at_a_time()
{
    return Option(option_->allow_extra_args(false));
}

Option Option::comma_separated()
{
    return Option(option_->delimiter(',')).one_at_a_time();
}

Option Option::one_of(const Strings &choices)
{
    return Option(option_->check(CLI::IsMember(choices)));
}

Option Option::one_of_in_any_case(const Strings &choices)
{
    return Option(option_->transform(CLI::IsMember(choices, CLI::ignore_case)));
}

Option Option::unlisted()
{
    option_->get_validator(0)->description("");
    return *this;
}

Option Command::add(const char *name, bool &flag, const char *help)
{
    return Option(app_->add_flag(name, flag, help));
}

Option Command::add(const char *name, int &number, const char *help)
{
    return Option(app_->add_option(name, number, help));
}

Option Command::add(const char *name, std::string &text, const char *help)
{
    return Option(app_->add_option(name, text, help));
}

Option Command::add(const char *name, Strings &list, const char *help)
{
    return Option(app_->add_option(name, list, help));
}

void Command::add(const char *name, const std::function<void(const std::string &)> &take)
{
    app_->add_option(name)->type_name("VALUE")->take_all()->each(take);
}

Command Command::add_subcommand(const char *name, const char *summary,
                                const std::function<void()> &when_chosen)
{
    return Command(app_->require_subcommand(1)->add_subcommand(name, summary)->callback(when_chosen));
}

void Command::set_footer(const std::string &text)
{
    app_->footer(text);
}

void Command::replace_help(const std::string &text)
{
    app_->formatter_fn([text](auto &&...) { return text; });
}

Parser::Parser(const std::string &program, const std::string &summary)
    : app_(std::make_unique<CLI::App>(summary, program))
{
    app_->set_version_flag("--version", program + " " UCXKIT_VERSION);
}

Parser::~Parser() = default;

Strings Parser::spelled_out(Strings arguments) const
{
    for (std::string &argument : arguments) {
        const std::string start = argument.substr(0, argument.find('='));
        const auto meant = app_->get_options([&](CLI::Option *option) {
            return starts_with(start, "--") && starts_with(option->get_name(), start);
        });
        if (meant.size() == 1) {
            argument.replace(0, start.size(), meant.front()->get_name());
        }
    }
    return arguments;
}

bool Parser::parse(const Strings &arguments)
{
    try {
        app_->parse(Strings(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::Success &success) {
        app_->exit(success);
        return false;
    } catch (const CLI::ParseError &error) {
        throw std::runtime_error(error.what() + ("; see " + app_->get_name() + " --help"));
    }
    return true;
}

} // namespace ucxkit::cli
