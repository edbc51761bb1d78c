#pragma once

#include <stdexcept>
#include <string>

namespace ucxkit {

/// Input that cannot be judged. It ends the program with status 2 and one line.
class InputError : public std::runtime_error {
public:
    InputError(const std::string &file, const std::string &problem)
        : std::runtime_error(file + ": " + problem), problem_start_(file.size() + 2)
    {
    }

    /// The message without the file's name.
    std::string problem() const { return what() + problem_start_; }

private:
    size_t problem_start_;
};

} // namespace ucxkit
