// Judges a photo on the app's server. A failure's message names the status that the page shows.
import { compressed, pixels } from "pictures";
import { look, WHOLE } from "reducing";
import { send } from "send";
import { settings } from "settings";

const { wholeBytes, partBytes, qualities, fineQuality } = settings.upload;
// For each file, the answers so far. After a lost link, only what is left is sent.
const answered = new WeakMap();

export async function prepare() {}

// Finding a face here would mean sending the photo.
export const locate = null;

export async function judge(task) {
  const { file, decoded } = task;
  const bitmap = await decoded;
  // What this browser cannot read goes as it is, and the server draws the preview.
  if (!bitmap) return post(file, "pictures=face,region_map,photo", task);
  if (file.size <= wholeBytes + partBytes) return post(file, "pictures=face,region_map", task);

  const answers = answered.get(file) ?? {};
  answered.set(file, answers);
  async function ask(reduction, part) {
    const room = String(part) === String(WHOLE) ? wholeBytes : partBytes;
    const { copy, quality } = compressed(pixels(bitmap, reduction, part), room, qualities);
    const answer = await post(copy, "pictures=face,region_map&reduced=1", task);
    const isSmall = answer.closer_look?.[4] > 1;
    return { ...answer, rough: answer.reason !== "several_faces" && quality < (isSmall ? 1 : fineQuality) };
  }
  return look(bitmap, async (...view) => (answers[view] ??= await ask(...view)));
}

async function post(body, query, task) {
  task.signal.throwIfAborted();
  const [status, answer] = await send(body, query, task);
  if (answer?.outcome) return answer;
  throw new Error(settings.failures[status] ?? "failed");
}
