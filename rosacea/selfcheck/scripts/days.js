// Days as "2027-01-31", on the visitor's own calendar.
import * as language from "language";

const DAY = 86_400_000;
const written = (time) => new Date(time).toISOString().slice(0, 10);

export const today = () => written(Date.now() - new Date().getTimezoneOffset() * 60_000);
export const dayNumber = (day) => Date.parse(day) / DAY;
export const shifted = (day, count) => written(Date.parse(day) + count * DAY);
export const between = (first, last) => dayNumber(last) - dayNumber(first);
export const from = (first, count) => Array.from({ length: count }, (_, index) => shifted(first, index));
export const isDay = (text) =>
  typeof text === "string" &&
  /^\d{4}-\d\d-\d\d$/.test(text) &&
  !Number.isNaN(Date.parse(text)) &&
  shifted(text, 0) === text;

// The first day of the month that is this many after a day's own.
export function month(day, count = 0) {
  return written(Date.UTC(day.slice(0, 4), day.slice(5, 7) - 1 + count));
}

const STYLES = {
  full: { dateStyle: "medium" },
  heading: { weekday: "long", day: "numeric", month: "long" },
  month: { month: "long", year: "numeric" },
  weekday: { weekday: "short" },
};

export const spoken = (day, style = "full") =>
  language.written(Date.parse(day), "DateTimeFormat", { ...STYLES[style], timeZone: "UTC" });

// How many days of its week come before this one.
export const intoWeek = (day) => (new Date(day).getUTCDay() + 7 - language.firstWeekday()) % 7;
