// Judges a photo through POST api/check. A failure's message names the status that the page shows.
import { compressed, pixels } from "pictures";
import { look, WHOLE } from "reducing";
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

function post(body, query, { report, signal }) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    // A proxy may take the whole body at once, and then pass it on slowly.
    const patience = settings.silenceSeconds + body.size / settings.upload.slowestBytesPerSecond;
    let silence;
    const alive = (status, progress) => {
      clearTimeout(silence);
      silence = setTimeout(() => request.abort(), patience * 1000);
      report(status, progress);
    };
    request.upload.onprogress = ({ loaded, total }) => alive("sending", loaded / total);
    request.upload.onload = () => alive("checking");
    request.onloadend = () => {
      clearTimeout(silence);
      if (request.response?.outcome) resolve(request.response);
      else reject(new Error(settings.failures[request.status] ?? "failed"));
    };
    signal.addEventListener("abort", () => request.abort());
    request.open("POST", `api/check?${query}`);
    request.responseType = "json";
    request.send(body);
    alive("sending", 0);
  });
}
