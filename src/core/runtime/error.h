#pragma once

// Refusals and cautions, worded once for every host.

#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace repcompare {

// what() has a line for the kind, such as "indefinite", one for the cause, and one for each hint.
class Error : public std::runtime_error {
 public:
  Error(const std::string& kind, const std::string& cause, const std::string& hints = "")
      : std::runtime_error(kind + "\n" + cause + "\n" + hints) {}
};

// What the user should hear of, though the results stand.
using Cautions = std::vector<Error>;

// Joins the parts of a message. Fractions get three digits.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.precision(3);
  (stream << ... << parts);
  return stream.str();
}

// A user's name for something, kept on one line.
inline std::string quote(const std::string& name) {
  std::string result = "\"";
  for (const char letter : name) result += letter == '\n' ? "\\n" : std::string(1, letter);
  return result + "\"";
}

}  // namespace repcompare
