// Counts flare days with and without each trigger, and how often chance would give as many.
// diary.py says what is enough.
import { shifted } from "days";
import { settings } from "settings";

const rules = settings.diary;
export const isFlare = (entry) => entry.skin >= rules.flareFrom;
const count = (entries) => ({ days: entries.length, flares: entries.filter(isFlare).length });

// For each trigger: its counts `with` and `without`, `enough`, and any pattern that was `found`.
export function patterns(entries) {
  const byDate = new Map(entries.map((entry) => [entry.date, entry]));
  const yesterday = new Map(entries.map((entry) => [entry, byDate.get(shifted(entry.date, -1))]));
  const rows = rules.triggers.map((name) => {
    const [met, missed] = [true, false].map((side) =>
      count(entries.filter((entry) => entry.triggers.includes(name) === side)),
    );
    return { name, with: met, without: missed, enough: Math.min(met.days, missed.days) >= rules.fewestDays };
  });
  const tested = rows.filter((row) => row.enough);
  for (const row of tested) {
    for (const [pattern, [limit, delay]] of Object.entries(rules.patterns)) {
      const source = (entry) => (delay ? yesterday.get(entry) : entry);
      const met = (entry) => source(entry).triggers.includes(row.name);
      // A flare runs on, so a day is compared only with those that follow the same kind of day.
      const before = (entry) => yesterday.get(entry) && isFlare(yesterday.get(entry));
      const groups = [true, false, undefined].map((kind) =>
        entries.filter((entry) => source(entry) && before(entry) === kind),
      );
      if (row.found || chance(groups, met) >= limit / tested.length) continue;
      row.found = { pattern, ...count(groups.flat().filter(met)) };
    }
  }
  return rows;
}

// The one-sided mid-p value of the exact Mantel-Haenszel test.
export function chance(groups, met) {
  let sums = [1];
  for (const group of groups)
    sums = convolved(sums, hypergeometric(group.length, count(group).flares, group.filter(met).length));
  const { flares } = count(groups.flat().filter(met));
  return sums.slice(flares + 1).reduce((a, b) => a + b, sums[flares] / 2);
}

// The chance of each number of flares among `drawn` of the days.
function hypergeometric(days, flares, drawn) {
  const logFactorials = [0];
  for (let n = 1; n <= days; n++) logFactorials[n] = logFactorials[n - 1] + Math.log(n);
  const ways = (n, k) => (k > n ? -Infinity : logFactorials[n] - logFactorials[k] - logFactorials[n - k]);
  return Array.from({ length: drawn + 1 }, (_, k) =>
    Math.exp(ways(flares, k) + ways(days - flares, drawn - k) - ways(days, drawn)),
  );
}

function convolved(first, second) {
  const sums = new Array(first.length + second.length - 1).fill(0);
  for (const [i, a] of first.entries()) for (const [j, b] of second.entries()) sums[i + j] += a * b;
  return sums;
}
