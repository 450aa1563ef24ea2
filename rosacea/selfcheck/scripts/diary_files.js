// The diary's backup and its calendar reminder. docs/site.md gives the backup's format.
import { crc32, isWholeJpeg } from "damage";
import { isDay, today } from "days";
import { fileOf } from "pictures";
import { settings } from "settings";

const rules = settings.diary;
const checksum = (entries) => entries.reduce((sum, entry) => crc32(JSON.stringify(entry), sum), 0);

export function backup(entries) {
  const lines = entries.flatMap((entry, index) => [index ? ",\n" : "", JSON.stringify(entry)]);
  const head = JSON.stringify({ ...rules.backup, crc32: checksum(entries) }).replace("}", ',"entries":[\n');
  return new File([head, ...lines, "\n]}\n"], `rosacea-diary-${today()}.json`, { type: "application/json" });
}

// The entries of a backup, if every one is sound. A failure's message names the notice to show.
export async function restored(file) {
  const text = file.size <= rules.largestBackup ? file.text().catch(() => "") : Promise.resolve("");
  const read = await text.then(JSON.parse).catch(() => null);
  if (read?.format !== rules.backup.format) {
    throw new Error((await text).slice(0, 100).includes(`"${rules.backup.format}"`) ? "damaged" : "not_a_backup");
  }
  if (read.version > rules.backup.version) throw new Error("newer");
  const { entries } = read;
  const sound = Array.isArray(entries) && entries.every(isEntry);
  if (!sound || new Set(entries.map(({ date }) => date)).size < entries.length) throw new Error("damaged");
  if (!("crc32" in read ? read.crc32 === checksum(entries) : await seemWhole(entries).catch(() => false)))
    throw new Error("damaged");
  return entries;
}

// What can be checked in a backup that has no checksum. It rejects if a photo does not decode.
async function seemWhole(entries) {
  for (const { triggers, photo } of entries) {
    if (!triggers.every((name) => rules.triggers.includes(name))) return false;
    if (!photo) continue;
    const file = fileOf(photo.picture);
    (await createImageBitmap(file)).close();
    if (!isWholeJpeg(new Uint8Array(await file.arrayBuffer()))) return false;
  }
  return true;
}

function isEntry(entry) {
  const { date, skin, eyes, triggers, treatment, photo } = entry ?? {};
  const isLevel = (value, count) => Number.isInteger(value) && value >= 0 && value < count;
  const isPhoto = () =>
    /^data:image\/jpeg;base64,/.test(photo?.picture) &&
    ["x", "y", "zoom", "turn"].every((name) => Number.isFinite(photo.frame?.[name]));
  return (
    typeof date === "string" &&
    isDay(date) &&
    isLevel(skin, rules.levels.skin) &&
    (eyes === null || isLevel(eyes, rules.levels.eyes)) &&
    Array.isArray(triggers) &&
    typeof treatment === "string" &&
    (photo === null || isPhoto())
  );
}

// An iCalendar event (RFC 5545), each day at this time wherever the visitor is.
export function reminder(title, time) {
  const digits = (text) => text.replace(/[-:]/g, "");
  const text = title.replace(/[\\,;]/g, "\\$&");
  const address = `URL:${location.href.split("#")[0]}#diary`.match(/.{1,74}/g).join("\r\n ");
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
