// Writes the diary's backup, and reads one of any format. docs/diary.md describes it.
import { crc32, isWholeJpeg } from "damage";
import { isDay, today } from "days";
import { inOrder } from "diary_counts";
import { upgraded } from "diary_upgrade";
import { fileOf } from "pictures";
import { settings } from "settings";

const rules = settings.diary;
const LISTS = ["triggers", "treatments", "days"];
const checksum = (records) => records.reduce((sum, record) => crc32(JSON.stringify(record), sum), 0);

// `picture` gives a day's photo. Each goes into the file at once, so that few are in memory.
export async function backup(diary, picture) {
  const parts = [];
  let sum = 0;
  for (const list of LISTS) {
    parts.push(`,\n"${list}":[`);
    for (const [index, record] of inOrder(diary[list], list === "days" ? "date" : "id").entries()) {
      const photo = record.frame && (await picture(record.date));
      // A photo that the browser has lost must not spoil the backup of all the rest.
      const line = JSON.stringify(
        record.frame ? { ...record, ...(photo ? { picture: photo } : { frame: null }) } : record,
      );
      sum = crc32(line, sum);
      parts.push(new Blob([index ? ",\n" : "\n", line]));
    }
    parts.push("]");
  }
  const head = JSON.stringify({ ...rules.backup, crc32: sum }).slice(0, -1);
  return new File([head, ...parts, "}\n"], `rosacea-diary-${today()}.json`, { type: "application/json" });
}

// The lists of a backup, if all of it is sound. A failure's message names the notice to show.
export async function restored(file) {
  if (file.size > rules.largestBackup) throw new Error("too_large");
  const text = file.text().catch(() => "");
  const read = await text.then(JSON.parse).catch(() => null);
  if (read?.format !== rules.backup.format) {
    throw new Error((await text).slice(0, 100).includes(`"${rules.backup.format}"`) ? "damaged" : "not_a_backup");
  }
  if (read.version > rules.backup.version) throw new Error("newer");
  try {
    const lists = read.version === 1 ? ofFormat1(read) : read;
    demand(read.version === 1 || read.crc32 === checksum(LISTS.flatMap((list) => read[list])));
    demand(lists.days.every(isSoundDay) && new Set(lists.days.map(({ date }) => date)).size === lists.days.length);
    demand(lists.triggers.every(({ id, name = "" }) => areTexts([id, name])));
    demand(
      lists.treatments.every(
        ({ id, name, start, stop }) => areTexts([id, name]) && [start, stop ?? start].every(isDay),
      ),
    );
    const pictures = lists.days.flatMap(({ picture }) => picture ?? []);
    const decoded = (picture) => decode(picture, "crc32" in read);
    while (pictures.length) await Promise.all(pictures.splice(0, 8).map(decoded));
    return lists;
  } catch {
    throw new Error("damaged");
  }
}

function demand(holds) {
  if (!holds) throw new Error("damaged");
}

function ofFormat1({ entries, crc32: sum }) {
  demand(sum === undefined || sum === checksum(entries));
  demand(entries.every(({ triggers }) => triggers.every((id) => rules.triggers.includes(id))));
  const pictures = new Map(entries.map(({ date, photo }) => [date, photo?.picture]));
  const { days, treatments } = upgraded(entries);
  return { triggers: [], treatments, days: days.map((day) => ({ ...day, picture: pictures.get(day.date) })) };
}

// Browsers draw most damaged JPEGs without complaint, so with no checksum its blocks are counted.
async function decode(picture, hasChecksum) {
  const file = fileOf(picture);
  (await createImageBitmap(file)).close();
  demand(hasChecksum || isWholeJpeg(new Uint8Array(await file.arrayBuffer())));
}

const areTexts = (list) => list.every((each) => typeof each === "string");

function isSoundDay({ date, skin, symptoms, triggers, asked, note, typed, frame, picture }) {
  const isPhoto = () =>
    picture.startsWith("data:image/jpeg;base64,") &&
    Object.keys(rules.frameLimits).every((name) => Number.isFinite(frame[name]));
  return (
    isDay(date) &&
    (skin === null || (Number.isInteger(skin) && skin >= 0 && skin < rules.levels)) &&
    [symptoms, triggers, asked, [note, typed]].every(areTexts) &&
    (frame === null ? !picture : isPhoto())
  );
}
