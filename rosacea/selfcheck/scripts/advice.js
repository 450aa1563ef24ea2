// Applies the rules of advice.py.
import { settings } from "settings";

// The names of the rules that a set of facts calls for, the most pressing first.
export function advise(facts) {
  const holds = (all) => all.every((fact) => facts.has(fact));
  const given = [];
  for (const { name, anyOf, fallback } of settings.rules) {
    if (anyOf.some(holds) && !(fallback && given.length)) given.push(name);
  }
  return given;
}
