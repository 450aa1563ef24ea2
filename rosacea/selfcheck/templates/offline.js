// The offline page. It decodes a photo, runs the model file on it, and shows the outputs in markup
// that was written at export. All measuring is in the model, and all words are in the markup.
const $ = (id) => document.getElementById(id);
const slots = (name, root = document) => root.querySelectorAll(`[data-slot="${name}"]`);
const copy = (id) => $(id).content.cloneNode(true);
const settings = JSON.parse($("settings").textContent);
const noResult = slots("summary-result")[0].firstElementChild;
let ownOutcome = null;
let turn = 0;

function bytes(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const out = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) out[i] = text.charCodeAt(i);
  return out;
}

function unpack(id) {
  const stream = new Blob([bytes($(id).textContent)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const ready = (async () => {
  const [code, wasm, model] = await Promise.all(["runtime", "wasm", "model"].map(unpack));
  const ort = await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  Object.assign(ort.env.wasm, { wasmBinary: wasm, numThreads: 1 });
  // The graph was optimised when it was built. Doing so again would only delay the start.
  const options = { graphOptimizationLevel: "disabled", logSeverityLevel: 4 };
  const session = await ort.InferenceSession.create(model, options);
  document.body.dataset.ready = "";
  return (photo) => session.run({ photo: new ort.Tensor("uint8", ...photo) });
})();
const example = (button) => new Blob([bytes(button.dataset.example)]);
// The first run is the slowest, so an example takes it while the visitor is still choosing.
async function warmUp(run) {
  const bitmap = await createImageBitmap(example(document.querySelector("[data-example]")));
  if (turn === 0) look(run, bitmap);
}
ready.then(warmUp, () => $("result").replaceChildren(copy("cannot-run")));

// Runs on a reduced photo, and again on finer pixels where the model asks for a closer look.
async function look(run, bitmap) {
  const whole = [0, 0, 1, 1];
  let part = whole;
  let reduction = 2 ** Math.ceil(Math.log2(Math.max(bitmap.width, bitmap.height, settings.maxSide) / settings.maxSide));
  for (;;) {
    const out = await run(pixels(bitmap, reduction, part));
    const [left, top, right, bottom, zoom, least] = out.closer_look?.data ?? [...whole, 1, 1];
    const finer = Math.max(reduction / zoom, least);
    if (String(part) !== String(whole) || finer >= reduction) return out;
    [reduction, part] = [finer, [left, top, right, bottom]];
  }
}

// The browser turns the photo upright and brings it to sRGB.
function pixels(bitmap, factor, [left, top, right, bottom]) {
  const [x, y] = [left * bitmap.width, top * bitmap.height].map(Math.floor);
  const spans = [right * bitmap.width - x, bottom * bitmap.height - y];
  const [width, height] = spans.map((side) => Math.floor(side / factor) || 1);
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = factor > 2 ? "medium" : "low";
  context.drawImage(bitmap, x, y, width * factor, height * factor, 0, 0, width, height);
  const rgba = context.getImageData(0, 0, width, height).data;
  const rgb = new Uint8Array(width * height * 3);
  for (let from = 0, to = 0; to < rgb.length; from += 4, to += 3) {
    rgb[to] = rgba[from];
    rgb[to + 1] = rgba[from + 1];
    rgb[to + 2] = rgba[from + 2];
  }
  return [rgb, [height, width, 3]];
}

function picture({ data, dims: [height, width] }) {
  const image = new ImageData(width, height);
  for (let i = 0; i < image.data.length; i++) image.data[i] = i % 4 === 3 ? 255 : data[i - (i >> 2)];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
  return canvas.toDataURL();
}

function fill(out) {
  const signed = (value) => (value < 0 ? "" : "+") + value.toFixed(3);
  const [normal, rosacea] = out.similarity.data;
  for (const [name, value] of Object.entries({ normal, rosacea })) {
    for (const slot of slots(name)) slot.textContent = signed(value);
  }
  for (const [name, tensor] of Object.entries({ aligned: out.face, region_map: out.region_map })) {
    const source = picture(tensor);
    for (const slot of slots(name)) slot.src = source;
  }
  slots("further").forEach((slot, index) => {
    slot.textContent = signed(out.further_similarity.data[index]);
  });
  slots("scale")[0].style.setProperty("--score", rosacea - normal);
  slots("region").forEach((row, index) => {
    row.style.setProperty("--share", out.explanation.data[index]);
    row.lastElementChild.textContent = signed(out.explanation.data[index]);
  });
}

function clear() {
  turn += 1;
  ownOutcome = null;
  $("result").replaceChildren();
  slots("summary-result")[0].replaceChildren(noResult);
  for (const slot of slots("aligned")) slot.removeAttribute("src");
  $("with-photo").hidden = $("remove").hidden = true;
  $("with-photo").control.checked = false;
  $("photo").value = "";
  advise();
}

function show(card, outcome, out, isExample) {
  $("result").replaceChildren(copy(card), copy(`details-${outcome}`));
  slots("example")[0].hidden = !isExample;
  const judged = outcome !== settings.unusable;
  if (!isExample) {
    ownOutcome = outcome;
    slots("summary-result")[0].replaceChildren(copy(`summary-${outcome}`));
    $("with-photo").hidden = !judged;
    $("remove").hidden = false;
  }
  if (judged) fill(out);
  advise();
  $("result").firstElementChild.focus({ preventScroll: true });
  $("result").firstElementChild.scrollIntoView({ block: "nearest" });
}

async function check(source, isExample = false) {
  clear();
  const mine = turn;
  const refuse = (card) => mine === turn && show(card, settings.unusable, null, isExample);
  if (source.size === 0) return refuse(settings.emptyCard);
  if (source.size > settings.maxBytes) return refuse(settings.largeCard);
  let bitmap;
  try {
    bitmap = await createImageBitmap(source);
  } catch {
    return refuse("cannot-read");
  }
  try {
    const out = await look(await ready, bitmap);
    const [outcome, reason] = [out.outcome, out.reason].map((tensor) => Number(tensor.data[0]));
    if (mine === turn) show(`outcome-${outcome}-${reason}`, outcome, out, isExample);
  } catch {
    $("result").replaceChildren(copy("cannot-run"));
  } finally {
    bitmap.close();
  }
}

// The advice for every outcome and set of ticks was looked up at export.
function advise() {
  const boxes = [...$("questions").elements];
  const ticks = boxes.reduce((sum, box, index) => sum + (box.checked << index), 0);
  const given = settings.advice[settings.lookup[ownOutcome ?? "none"][ticks]];
  for (const rule of document.querySelectorAll("[data-rule]")) rule.hidden = !given.includes(rule.dataset.rule);
  for (const box of boxes) document.querySelector(`[data-question="${box.name}"]`).hidden = !box.checked;
  slots("with-photo")[0].hidden = !$("with-photo").control.checked;
}

const video = document.querySelector("video");

function closeCamera() {
  for (const track of video.srcObject?.getTracks() ?? []) track.stop();
  video.srcObject = null;
  $("viewfinder").hidden = true;
}

$("camera").onclick = async () => {
  closeCamera();
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "user", height: 1080 } });
    await video.play();
    $("viewfinder").hidden = false;
  } catch {
    clear();
    $("result").replaceChildren(copy("no-camera"));
  }
};
$("shoot").onclick = () => check(video).finally(closeCamera);
$("close").onclick = closeCamera;
$("photo").onchange = ({ target }) => target.files[0] && check(target.files[0]);
$("remove").onclick = () => {
  clear();
  $("result").replaceChildren(copy("removed"));
};
$("questions").onchange = $("with-photo").onchange = advise;
for (const button of document.querySelectorAll("[data-example]")) {
  button.onclick = () => check(example(button), true);
}
advise();
