// The diary for other programs: its days as a table, and a reminder for a calendar.
import { today } from "days";
import { isOn } from "diary_counts";
import { settings } from "settings";

const { symptoms } = settings.diary;

// A spreadsheet would run text that starts like a formula.
const cell = (value) =>
  typeof value === "string" && value ? `"${value.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"` : (value ?? "");

// CSV (RFC 4180). A cell is empty on a day that did not ask about it.
export function table(days, triggers, treatments) {
  const head = [
    "date",
    "skin",
    ...symptoms,
    ...triggers.map(({ name }) => name),
    "treatments",
    "typed_treatment",
    "note",
  ];
  const row = (day) => [
    day.date,
    day.skin,
    ...[...symptoms, ...triggers.map(({ id }) => id)].map((id) =>
      [...day.symptoms, ...day.triggers].includes(id) ? 1 : day.asked.includes(id) ? 0 : null,
    ),
    treatments.flatMap((each) => (isOn(each, day.date) ? each.name : [])).join("; "),
    day.typed,
    day.note,
  ];
  const lines = [head, ...days.map(row)].map((cells) => `${cells.map(cell).join(",")}\r\n`);
  return new File(["\ufeff", ...lines], `rosacea-diary-${today()}.csv`, { type: "text/csv" });
}

// An iCalendar event (RFC 5545), each day at this time wherever the visitor is.
export function reminder(title, time) {
  const digits = (text) => text.replace(/[-:]/g, "");
  const text = title.replace(/[\\,;]/g, "\\$&");
  const address = `URL:${document.baseURI.split("#")[0]}#diary`.match(/.{1,74}/g).join("\r\n ");
  const lines = [
    ...["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Rosacea//Diary//EN", "BEGIN:VEVENT"],
    `UID:rosacea-diary-${Date.now()}`,
    `DTSTAMP:${digits(new Date().toISOString().slice(0, 19))}Z`,
    `DTSTART:${digits(today())}T${digits(time)}00`,
    ...["DURATION:PT5M", "RRULE:FREQ=DAILY", "TRANSP:TRANSPARENT", "CLASS:PRIVATE", `SUMMARY:${text}`, address],
    ...["BEGIN:VALARM", "ACTION:DISPLAY", `DESCRIPTION:${text}`, "TRIGGER:PT0M", "END:VALARM"],
    ...["END:VEVENT", "END:VCALENDAR", ""],
  ];
  return new File([lines.join("\r\n")], "rosacea-reminder.ics", { type: "text/calendar" });
}
