#pragma once

// What solving a program and simulating it have in common.

#include <string>
#include <vector>

#include "lang/program.hpp"
#include "oddsmith/oddsmith.hpp"

namespace oddsmith::api {

/// One combination of the settings.
struct Variant {
  lang::Options language;
  std::string suffix;  ///< For the names of its outputs.
};

/// Every combination, the last setting varying fastest.
std::vector<Variant> variants_of(const Options& options);

/// Says what the outcomes stand for.
void give_shape(Output& output, const lang::Shape& shape, Budget& budget);

/// Adds those that the report does not have yet.
void add_notes(Report& report, const std::vector<lang::Note>& notes, const Source& source);

}  // namespace oddsmith::api
