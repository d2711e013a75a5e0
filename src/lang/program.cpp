#include "lang/program.hpp"

#include "lang/interpreter.hpp"

namespace oddsmith::lang {

Program::Program(std::string_view text, dice::Graph& graph, dice::Solver& solver, const Options& options)
    : interpreter_(std::make_unique<Interpreter>(text, graph, solver, options)) {}

Program::~Program() = default;

std::vector<Output> Program::run() { return interpreter_->run(); }

std::vector<Note> Program::notes() const { return interpreter_->notes(); }

}  // namespace oddsmith::lang
