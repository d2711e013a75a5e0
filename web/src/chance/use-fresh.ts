import { useRef, useState } from "preact/hooks";
import { ask, problemOf, withFields, type Problem, type Question } from "../api";

const MOST_KEPT = 12;

export interface Made<Answer> {
  id: number;
  answer: Answer;
}

interface Fresh<Answer> {
  /** The newest first. */
  history: Made<Answer>[];
  problem?: Problem;
  make: (question: Question, seed: string) => void;
}

/** Rolls or draws on request, never as the user types: a result that was seen must not be quietly replaced. */
export function useFresh<Answer>(): Fresh<Answer> {
  const [history, setHistory] = useState<Made<Answer>[]>([]);
  const [problem, setProblem] = useState<Problem>();
  const count = useRef(0);
  const make = (question: Question, seed: string): void => {
    ask<Answer>(withFields(question, { show_seed: true, seed: seed.trim() || null })).then(
      (answer) => {
        const made = { id: count.current++, answer };
        setHistory((earlier) => [made, ...earlier].slice(0, MOST_KEPT));
        setProblem(undefined);
      },
      (error: unknown) => setProblem(problemOf(error)),
    );
  };
  return { history, problem, make };
}
