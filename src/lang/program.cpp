#include "lang/program.hpp"

#include "lang/interpreter.hpp"

namespace oddsmith::lang {

Program::Program(std::string_view text, dice::Graph& graph, dice::Solver& solver, const Options& options)
    : interpreter_(std::make_unique<Interpreter>(text, graph, solver, options)) {}

Program::~Program() = default;

std::vector<Output> Program::run() { return interpreter_->run(); }

std::vector<Bet> Program::run_bets(const BetFilter& wanted, const Program* model) {
  return interpreter_->run_bets(wanted, model != nullptr ? model->interpreter_.get() : nullptr);
}

Settlement Program::settlement(dice::Outcome outcome) const { return interpreter_->settlement(outcome); }

const std::vector<PayLine>& Program::pay_lines() const { return interpreter_->pay_lines(); }

std::vector<Note> Program::notes() const { return interpreter_->notes(); }

}  // namespace oddsmith::lang
