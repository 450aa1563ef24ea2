// Turns the diary into the facts and values that each of its views is drawn from.
import { between, from, intoWeek, month, shifted, spoken, today } from "days";
import * as counts from "diary_counts";
import * as state from "diary_state";
import { edited } from "diary_store";
import { settings } from "settings";
import { patterns } from "triggers";

const rules = settings.diary;
const item = (values, ...facts) => ({ facts, values });
const prefixed = (prefix, values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [`${prefix}-${name}`, value]));

export const dayOf = (date) => state.diary.days.get(date) ?? edited(null, ["days", date, {}]);
export const triggers = () =>
  counts.triggersOf(state.diary, JSON.parse(document.getElementById("diary-view").dataset.triggers));
export const photoDays = () => counts.notedDays(state.diary, today()).filter((day) => day.frame);

// `shown` is what the visitor has chosen to look at, and `view` the name of the view.
export function ofDiary(view, shown) {
  const days = counts.notedDays(state.diary, today());
  const treatments = counts.inOrder(state.diary.treatments, "start");
  const advice = counts.advice(days, treatments, today());
  const backedUp = state.diary.marks.get("backup")?.date;
  const due = days.filter(({ date }) => !backedUp || date > backedUp).length >= rules.backupDays;
  const own = VIEWS[view]?.({ days, treatments, shown }) ?? item({});
  const facts = [advice.length && "advised", `first:${advice[0]}`, ...advice.map((name) => `rule:${name}`)];
  return item(
    { backedUp: backedUp && spoken(backedUp), ...own.values },
    ...facts,
    backedUp && "backed_up",
    due && "backup_due",
    ...own.facts,
  );
}

function photo(day) {
  return item({ id: day.date, date: spoken(day.date), frame: day.frame, picture: state.pictureNow(day.date) });
}

// The photo that another is lined up with: the one before it, or else the one after.
export function ghostOf(date) {
  const others = photoDays().filter((day) => day.date !== date);
  return others.findLast((day) => day.date < date) ?? others[0];
}

function bars(pair) {
  const values = Object.entries(pair).map(([name, { count, total }]) =>
    prefixed(name, { count, total, share: count / total || 0 }),
  );
  return item(
    Object.assign({}, ...values),
    ...Object.keys(pair)
      .filter((name) => pair[name].total)
      .map((name) => `some:${name}`),
  );
}

function treatment(each, days) {
  const { id, name, start, stop } = each;
  const { facts, values } = bars({
    ...counts.aroundTreatment(days, each),
    ...prefixed("mild", counts.aroundTreatment(days, each, "mild")),
  });
  const steroid = counts.isSteroid(each);
  const dates = { from: spoken(start), to: stop && spoken(stop), week: Math.floor(between(start, today()) / 7) + 1 };
  return item(
    { id, name, start, stop, steroid, ...dates, ...values },
    stop && "stopped",
    !stop && values["since-total"] < rules.fewestSince && "early",
    steroid && "steroid",
    each.guessed && "guessed",
    ...facts,
  );
}

function ofDay(date, treatments) {
  const day = dayOf(date);
  const chips = triggers().filter(({ id, hidden }) => !hidden || day.triggers.includes(id));
  const values = {
    heading: spoken(date, "heading"),
    skin: day.skin,
    note: day.note,
    typed: day.typed,
    ...Object.fromEntries(day.symptoms.map((name) => [`symptom-${name}`, true])),
    triggers: chips.map((each) => item({ ...each, met: day.triggers.includes(each.id) })),
    treatments: treatments.filter((each) => counts.isOn(each, date)).map((each) => treatment(each, [])),
    photos: day.frame ? [photo(day)] : [],
  };
  return item(values, day.frame && "photo", day.typed && "typed", counts.isNoted(day) && "noted");
}

function calendar({ days, shown }) {
  const first = month(today(), -shown.month);
  const dates = from(first, between(first, month(first, 1)));
  const inMonth = counts.within(days, first, dates.at(-1));
  const cell = (date) => {
    const day = inMonth.find((each) => each.date === date);
    const kind = date > today() ? "to_come" : day ? `skin:${day.skin}` : "missed";
    return item(
      { id: date, number: Number(date.slice(8)), date: spoken(date, "heading") },
      kind,
      date === today() && "today",
    );
  };
  const values = {
    month: spoken(first, "month"),
    grid: { first: intoWeek(first) + 1 },
    weekdays: from(shifted(first, -intoWeek(first)), 7).map((date) => item({ name: spoken(date, "weekday") })),
    cells: dates.map(cell),
    noted: inMonth.length,
    flares: counts.flares(inMonth).count,
  };
  return item(values, shown.month > 0 && "has_later", "has_earlier");
}

function ofPatterns({ days, treatments }) {
  const named = new Map(triggers().flatMap(({ id, name, hidden }) => (hidden ? [] : [[id, name]])));
  const tested = patterns(days.filter(counts.isRated), [...named.keys()]);
  const row = (id, { with: met, without }, ...more) => {
    const { facts, values } = bars({ with: met, without });
    return item({ id, name: named.get(id), ...values }, ...facts, ...more);
  };
  const found = tested.filter((each) => each.finding).sort((a, b) => a.finding.odds - b.finding.odds);
  const values = {
    findings: found.map(({ id, finding }) =>
      row(id, finding, `${finding.counted}:${finding.delay}`, finding.counted, finding.firm && "firm"),
    ),
    tested: tested.map((each) => row(each.id, each)),
    treatments: treatments.map((each) => treatment(each, days)).reverse(),
  };
  return item(values, found.length && "found", tested.length && "tested", treatments.length && "treated");
}

// The two that were picked, or else the first and the last.
function pair(photos, picked) {
  const chosen = photos.filter(({ date }) => picked.includes(date));
  return chosen.length === 2 ? chosen : [...new Set([photos[0], photos.at(-1)])].filter(Boolean);
}

export const compared = (shown) => pair(photoDays(), shown.picked).map(({ date }) => date);

function gallery({ days, shown }) {
  const photos = days.filter((day) => day.frame);
  const two = pair(photos, shown.picked);
  const end = (shown.page + 1) * rules.galleryPage;
  const page = [...photos].reverse().slice(end - rules.galleryPage, end);
  const values = {
    two: two.map(photo),
    gallery: page.map((day) => item(photo(day).values, two.includes(day) && "picked")),
    mode: shown.mode,
    slide: shown.slide,
    sliding: { slide: shown.slide },
  };
  const paging = [shown.page > 0 && "has_later", end < photos.length && "has_earlier"];
  return item(
    values,
    photos.length && "photos",
    two.length === 2 && `mode:${shown.mode}`,
    photos.length > 2 && "several",
    ...paging,
  );
}

function lining({ shown }) {
  const [day, ghost] = [dayOf(shown.lining), ghostOf(shown.lining)];
  return item({
    own: day.frame ? [photo(day)] : [],
    ghost: ghost ? [photo(ghost)] : [],
    ...prefixed("frame", day.frame ?? {}),
  });
}

function sheet({ days: all, treatments, shown }) {
  const last = all.at(-1)?.date ?? today();
  const length = Math.min(Number(shown.period) || Infinity, between(all[0]?.date ?? last, last) + 1);
  const first = shifted(last, 1 - length);
  const days = counts.within(all, first, last);
  const { facts, values } = ofPatterns({ days, treatments });
  const two = pair(
    days.filter((day) => day.frame),
    shown.picked,
  );
  const notes = days.filter((day) => day.note).slice(-rules.sheetNotes);
  const span = ({ name, start, stop }) => {
    const [at, end] = [Math.max(between(first, start), 0), Math.min(between(first, stop ?? last) + 1, length)];
    return at < end ? item({ name, span: { at, long: end - at } }) : [];
  };
  const symptom = (name) =>
    Object.entries({ count: "symptoms", total: "asked" }).map(([part, list]) => [
      `${name}-${part}`,
      days.filter((day) => day[list].includes(name)).length,
    ]);
  Object.assign(values, {
    ...Object.fromEntries(rules.symptoms.flatMap(symptom)),
    ...Object.fromEntries(
      Array.from({ length: rules.levels }, (_, level) => [
        `level-${level}`,
        days.filter(({ skin }) => skin === level).length,
      ]),
    ),
    period: shown.period,
    with_photos: shown.with_photos,
    first: spoken(first),
    last: spoken(last),
    noted: days.length,
    flares: counts.flares(days).count,
    chart: { days: length },
    spans: treatments.flatMap(span),
    notes: notes.map(({ date, note }) => item({ date: spoken(date), note })),
    columns: days.filter(counts.isRated).map(({ date, skin }) => item({ column: { skin, at: between(first, date) } })),
    two: shown.with_photos ? two.map(photo) : [],
  });
  const asked = rules.symptoms.map((name) => values[`${name}-total`] && `asked:${name}`);
  return item(
    values,
    ...facts,
    ...asked,
    notes.length && "notes",
    two.length && "photos",
    two.length && shown.with_photos && "with_photos",
  );
}

const VIEWS = {
  diary: ({ treatments, shown }) => ofDay(shown.today, treatments),
  diary_day: ({ treatments, shown }) => ofDay(shown.past, treatments),
  diary_calendar: calendar,
  diary_patterns: ofPatterns,
  diary_photos: gallery,
  diary_lining: lining,
  diary_sheet: sheet,
  diary_triggers: () => item({ triggers: triggers().map((each) => item({ ...each, listed: !each.hidden })) }),
  diary_treatments: ({ treatments }) =>
    item({ today: today(), treatments: treatments.map((each) => treatment(each, [])).reverse() }),
};
