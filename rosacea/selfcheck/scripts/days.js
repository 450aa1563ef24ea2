// Days as "2027-01-31", on the visitor's own calendar.
import * as language from "language";

const DAY = 86_400_000;
const written = (time) => new Date(time).toISOString().slice(0, 10);

export const today = () => written(Date.now() - new Date().getTimezoneOffset() * 60_000);
export const shifted = (day, count) => written(Date.parse(day) + count * DAY);
export const between = (first, last) => (Date.parse(last) - Date.parse(first)) / DAY;
export const isDay = (text) =>
  /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && shifted(text, 0) === text;

const STYLES = { short: { day: "numeric", month: "short" }, full: { dateStyle: "medium" } };

export const spoken = (day, style = "full") =>
  language.written(Date.parse(day), "DateTimeFormat", { ...STYLES[style], timeZone: "UTC" });
