// Judges a photo with the model file, in a worker, and answers as api/check would.
import { part } from "parts";
import { picture, pixels } from "pictures";
import { firstReduction, look, WHOLE } from "reducing";
import { settings } from "settings";
import { queue } from "turns";

let starting = null;
let progress = 0;
let photoWaits = false;
const watchers = new Set();

// Starts the model while the visitor is still reading. `watch` hears what share has arrived.
export function prepare(watch) {
  if (watch) watchers.add(watch);
  starting ??= start().catch((error) => {
    starting = null;
    throw error;
  });
  return starting;
}

async function start() {
  const names = ["decoder", "runtime", "wasm", "model", "weights"];
  const total = names.reduce((sum, name) => sum + settings.parts[name].size, 0);
  const arrived = {};
  const load = (name) =>
    part(name, (count) => {
      arrived[name] = count;
      const share = Math.floor((50 * Object.values(arrived).reduce((a, b) => a + b)) / total) / 50;
      if (share === progress) return;
      progress = share;
      for (const watch of watchers) watch(progress);
    }).then((blob) => blob.arrayBuffer());
  const [decoder, runtime, wasm] = await Promise.all(names.slice(0, 3).map(load));
  const worker = new Worker(
    URL.createObjectURL(new Blob([decoder, "\n;", settings.worker], { type: "text/javascript" })),
  );
  const ask = (...message) =>
    new Promise((resolve, reject) => {
      const fail = () => {
        worker.terminate();
        starting = null;
        reject(new Error("cannot_run"));
      };
      worker.onerror = fail;
      worker.onmessage = ({ data }) => (data ? resolve(data) : fail());
      worker.postMessage(message);
    });
  const settingUp = Promise.all([load("model"), ask("runtime", [runtime, wasm])]).then(([model]) =>
    ask("model", model),
  );
  const [weights] = await Promise.all([load("weights"), settingUp]).catch((error) => {
    worker.terminate();
    throw error;
  });
  await ask("weights", weights);
  // The first run is the slowest, so an example takes it, unless a photo is already waiting.
  if (!photoWaits) await outputs(ask, await createImageBitmap(await part("clear")));
  document.body.dataset.ready = "";
  return ask;
}

const inTurn = queue();

export const judge = (task) => inTurn(() => judgeNow(task));

// Some of the face's landmarks, as shares of the photo's width and height. Null if there is none.
export function locate(bitmap, wanted) {
  return inTurn(async () => {
    const photo = pixels(bitmap, firstReduction(bitmap), WHOLE);
    const { reason, landmarks } = await (await prepare())("photo", photo);
    if (settings.reasons[reason.data[0]] === "no_face") return null;
    return wanted.map((index) => [
      landmarks.data[2 * index] / photo.dims[1],
      landmarks.data[2 * index + 1] / photo.dims[0],
    ]);
  });
}

async function judgeNow({ decoded, report }) {
  const bitmap = await decoded;
  if (!bitmap) return { outcome: "unusable", reason: "browser_cannot_read" };
  const watch = () => report("loading", progress);
  watch();
  photoWaits = true;
  const first = pixels(bitmap, firstReduction(bitmap), WHOLE);
  const ask = await prepare(watch).finally(() => watchers.delete(watch));
  report("checking");
  return described(await outputs(ask, bitmap, first));
}

// `first` is the whole photo, if it was reduced while the model arrived.
function outputs(ask, bitmap, first) {
  return look(bitmap, async (reduction, part) => {
    const out = await ask("photo", (part === WHOLE && first) || pixels(bitmap, reduction, part));
    return { ...out, closer_look: out.closer_look?.data };
  });
}

function described(out) {
  const named = (names, numbers) => Object.fromEntries(names.map((name, index) => [name, numbers[index]]));
  const verdict = { outcome: settings.outcomes[out.outcome.data[0]], reason: settings.reasons[out.reason.data[0]] };
  const [normal, rosacea] = out.similarity.data;
  if (Number.isNaN(normal)) return verdict;
  return {
    ...verdict,
    similarity: named(settings.classes, [normal, rosacea, ...(out.further_similarity?.data ?? [])]),
    score: rosacea - normal,
    contributions: named(settings.regions, out.explanation.data),
    pictures: { face: picture(out.face), region_map: picture(out.region_map) },
  };
}
