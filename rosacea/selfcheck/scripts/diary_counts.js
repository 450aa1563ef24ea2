// What the diary's days add up to. Nothing here knows of the page.
import { advise } from "advice";
import { between, shifted } from "days";
import { settings } from "settings";

const rules = settings.diary;

export const isFlare = (day) => day.skin >= rules.counted.flare;
export const isRated = (day) => day.skin !== null;
const reaching = (days, counted) => ({
  count: days.filter(({ skin }) => skin >= rules.counted[counted]).length,
  total: days.filter(isRated).length,
});
export const flares = (days) => reaching(days, "flare");
export const within = (days, first, last) => days.filter(({ date }) => first <= date && date <= last);
export const isOn = ({ start, stop }, date) => start <= date && date <= (stop ?? date);
export const isSteroid = ({ steroid, name }) => steroid ?? new RegExp(rules.steroids, "i").test(name);
export const isNoted = (day) =>
  isRated(day) || Boolean(day.symptoms.length || day.triggers.length || day.note || day.typed || day.frame);

export const inOrder = (table, field) => [...table.values()].sort((a, b) => (a[field] < b[field] ? -1 : 1));

// The days that hold anything, up to today.
export const notedDays = (diary, today) =>
  inOrder(diary.days, "date").filter((day) => day.date <= today && isNoted(day));

// Ours and the visitor's own, with any new names. `names` are those of ours, in the page's language.
export function triggersOf(diary, names) {
  const ids = new Set([...rules.triggers, ...diary.triggers.keys()]);
  return [...ids].map((id) => {
    const { name, hidden = false } = diary.triggers.get(id) ?? {};
    return { id, name: name || names[id], hidden };
  });
}

// `counted` is the kind of day to count: "flare", or "mild" for all that were not calm.
export function aroundTreatment(days, { start, stop }, counted = "flare") {
  return {
    before: reaching(within(days, shifted(start, -rules.beforeDays), shifted(start, -1)), counted),
    since: reaching(within(days, start, stop ?? "9"), counted),
  };
}

// The rules of advice.py that the diary calls for.
export function advice(days, treatments, today) {
  const { lately } = rules;
  const last = days.at(-1)?.date;
  const recent =
    last && between(last, today) <= lately.within ? within(days, shifted(last, 1 - lately.days), last) : [];
  const having = (symptom) => recent.filter((day) => day.symptoms.includes(symptom));
  const bad = recent.filter(isFlare);
  const painNow = having("eye_pain").some(({ date }) => between(date, today) <= 1);
  const facts = {
    eye_pain: painNow,
    past_eye_pain: !painNow && having("eye_pain").length > 0,
    eyes: having("dry_eyes").length >= lately.dryEyes,
    bad_weeks:
      bad.length >= Math.max(lately.flares, flares(recent).total / 2) &&
      between(bad[0].date, bad.at(-1).date) + 1 >= lately.flareSpan,
    tried_steroid: treatments.some((each) => isOn(each, today) && isSteroid(each)),
  };
  return advise(new Set(Object.keys(facts).filter((name) => facts[name]))).filter((name) => name !== "nothing");
}
