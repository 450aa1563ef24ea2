// Finds the triggers that came with worse skin more often than chance allows. diary.py has the
// limits, and docs/diary.md the method.
import { dayNumber } from "days";
import { settings } from "settings";

const rules = settings.diary;
const tally = () => ({ count: 0, total: 0 });

// `days` are in order, and each has its skin noted. Gives each trigger that has enough days, with
// its flare days `with` and `without`, and any `finding`.
export function patterns(days, triggers) {
  const numbers = days.map(({ date }) => dayNumber(date));
  const rows = days.map((day, index) => {
    const yesterday = numbers[index - 1] === numbers[index] - 1 ? days[index - 1] : null;
    // A flare runs on, so a day is compared only with others of its stretch that follow its kind of day.
    const after = yesterday ? Math.min(yesterday.skin, rules.counted.flare) : rules.levels;
    const stretch = Math.floor((numbers[index] - numbers[0]) / rules.stretchDays);
    return { skin: day.skin, sources: [day, yesterday], group: stretch * (rules.levels + 1) + after };
  });
  const tested = triggers
    .map((id) => ({ id, ...compared(rows, id, 0, rules.counted.flare) }))
    .filter((each) => isEnough(each));
  const share = Math.min(rules.youngDays / days.length, 1) / tested.length;
  return tested.map(({ id, groups: _, ...flares }) => ({ id, ...flares, finding: finding(rows, id, share) }));
}

const isEnough = (found) => Math.min(found.with.total, found.without.total) >= rules.fewestDays;
const rate = ({ count, total }) => count / total;

function finding(rows, id, share) {
  let best = { odds: rules.limits.watch };
  for (const [delay, weight] of rules.delays) {
    for (const [counted, level] of Object.entries(rules.counted)) {
      const { groups, ...bars } = compared(rows, id, delay, level);
      if (!isEnough(bars) || rate(bars.with) <= rate(bars.without)) continue;
      const odds = chance(groups) / (share * weight);
      if (odds < best.odds) best = { odds, counted, delay, firm: odds < rules.limits.firm, ...bars };
    }
  }
  return best.counted ? best : null;
}

// Counts the days at this level or worse, with and without a trigger: in all, and in each group.
// A day on which the trigger was not asked about is left out.
function compared(rows, id, delay, level) {
  const all = { with: tally(), without: tally(), groups: [] };
  for (const { skin, sources, group } of rows) {
    if (!sources[delay]?.asked.includes(id)) continue;
    const side = sources[delay].triggers.includes(id) ? "with" : "without";
    all.groups[group] ??= { with: tally(), without: tally() };
    for (const each of [all[side], all.groups[group][side]]) {
      each.total += 1;
      each.count += skin >= level;
    }
  }
  return { ...all, groups: all.groups.filter(Boolean) };
}

// The one-sided mid-p value of the exact Mantel-Haenszel test.
export function chance(groups) {
  let sums = [1];
  let seen = 0;
  for (const { with: met, without } of groups) {
    sums = convolved(sums, hypergeometric(met.total + without.total, met.count + without.count, met.total));
    seen += met.count;
  }
  return sums.slice(seen + 1).reduce((a, b) => a + b, sums[seen] / 2);
}

const logFactorials = [0];

// The chance of each number of bad days among `drawn` of the days.
function hypergeometric(days, bad, drawn) {
  for (let n = logFactorials.length; n <= days; n++) logFactorials[n] = logFactorials[n - 1] + Math.log(n);
  const ways = (n, k) => (k > n ? -Infinity : logFactorials[n] - logFactorials[k] - logFactorials[n - k]);
  const chances = [];
  for (let k = 0; k <= Math.min(drawn, bad); k++) {
    chances.push(Math.exp(ways(bad, k) + ways(days - bad, drawn - k) - ways(days, drawn)));
  }
  return chances;
}

function convolved(first, second) {
  const sums = new Float64Array(first.length + second.length - 1);
  for (let i = 0; i < first.length; i++) for (let j = 0; j < second.length; j++) sums[i + j] += first[i] * second[j];
  return sums;
}
