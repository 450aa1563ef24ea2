// The full-screen camera. It holds one stream at most, and none once it is closed or out of sight.
import { draw } from "draw";
import { tellHeight } from "hosting";
import { hint } from "light";
import { surface } from "pictures";

const dialog = () => document.getElementById("camera");
const video = () => dialog().querySelector("video");
let attempt = 0;
let watching;
let taken;
let ghost;

const show = (...facts) => draw(dialog(), new Set([...facts, ghost && "ghost"]), ghost ?? {});

// `onTaken` gets the photo as a JPEG file, and the frame that the outline made on it.
// `earlier` is a diary photo to show faintly in the outline.
export function open(onTaken, earlier) {
  if (dialog().open) return;
  taken = onTaken;
  ghost = earlier;
  dialog().onclose = () => {
    if (!dialog().open) stop();
    tellHeight();
  };
  dialog().showModal();
  tellHeight();
  start();
}

export function close() {
  stop();
  dialog().close();
}

// Takes what the preview shows, and nobody who stands outside it.
export function shoot() {
  const { videoWidth, videoHeight, srcObject } = video();
  if (!srcObject || !videoWidth) return;
  const [width, height] = inVideo(video()).slice(2).map(Math.round);
  const [left, top] = [(videoWidth - width) >> 1, (videoHeight - height) >> 1];
  const context = surface(width, height);
  context.drawImage(video(), -left, -top);
  const [, ovalTop, ovalWidth, ovalHeight] = outlined();
  const frame = { x: 0.5, y: (ovalTop - top + ovalHeight / 2) / height, zoom: width / ovalWidth, turn: 0 };
  close();
  context.canvas.toBlob((file) => taken(file, frame), "image/jpeg", 0.95);
}

async function start() {
  stop();
  const mine = attempt;
  show("starting");
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "user", height: 1080 } });
    if (mine !== attempt) return release(stream);
    stream.getVideoTracks()[0].onended = () => mine === attempt && refuse();
    video().srcObject = stream;
    await video().play();
    if (mine !== attempt) return;
    watch();
    watching = setInterval(watch, 500);
    dialog().querySelector("[data-action=shoot]").focus();
  } catch {
    if (mine === attempt) refuse();
  }
}

function refuse() {
  stop();
  show("refused");
}

function watch() {
  show("live", `hint:${hint(video(), outlined())}`);
}

const outlined = () => inVideo(dialog().querySelector(".outline"));

// The left, top, width and height of a centred element, in the video's pixels.
function inVideo(element) {
  const { videoWidth, videoHeight } = video();
  const [view, box] = [video(), element].map((each) => each.getBoundingClientRect());
  const scale = Math.max(view.width / videoWidth, view.height / videoHeight);
  const [width, height] = [box.width / scale, box.height / scale];
  const top = videoHeight / 2 + (box.top - view.top - view.height / 2) / scale;
  return [(videoWidth - width) / 2, top, width, height];
}

function release(stream) {
  for (const track of stream?.getTracks() ?? []) track.stop();
}

function stop() {
  attempt += 1;
  clearInterval(watching);
  release(video().srcObject);
  video().srcObject = null;
}

document.addEventListener("visibilitychange", () => dialog().open && (document.hidden ? stop() : start()));
