// Lines a photo up by dragging and pinching, so that it stays under the fingers.
import { settings } from "settings";

const clamped = (name, value) =>
  Math.min(Math.max(value, settings.diary.frameLimits[name][0]), settings.diary.frameLimits[name][1]);

// The frame once one finger or two have moved. Points are [x, y] from the middle of the box, in
// its widths, and `tall` is the photo's height over its width.
export function moved(frame, before, after, tall) {
  const span = (points) => [0, 1].map((axis) => points.at(-1)[axis] - points[0][axis]);
  const angle = (points) => (Math.atan2(...span(points).reverse()) * 180) / Math.PI;
  const zoom = clamped("zoom", frame.zoom * (Math.hypot(...span(after)) / Math.hypot(...span(before)) || 1));
  const turn = clamped("turn", frame.turn + ((angle(after) - angle(before) + 540) % 360) - 180);
  // From the frame's middle to the first finger, in shares of the photo.
  const reach = ([x, y], zoom, turn) => {
    const [cos, sin] = [Math.cos, Math.sin].map((of) => of((turn * Math.PI) / 180));
    return [(x * cos + y * sin) / zoom, (y * cos - x * sin) / zoom / tall];
  };
  const [was, is] = [reach(before[0], frame.zoom, frame.turn), reach(after[0], zoom, turn)];
  return { x: clamped("x", frame.x + was[0] - is[0]), y: clamped("y", frame.y + was[1] - is[1]), zoom, turn };
}

// `move` gets a function from the old frame to the new, and a name for the gesture.
export function listen(move) {
  const fingers = new Map();
  let gesture;
  function place({ target, clientX, clientY }) {
    const { x, y, width, height } = target.getBoundingClientRect();
    return [(clientX - x) / width - 0.5, (clientY - y - height / 2) / width];
  }
  document.addEventListener("pointerdown", (event) => {
    if (event.target.id !== "lining") return;
    if (event.isPrimary) fingers.clear();
    if (event.isPrimary) gesture = `gesture ${event.timeStamp}`;
    event.target.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, place(event));
  });
  document.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId) || event.target.id !== "lining") return;
    const before = [...fingers.values()];
    fingers.set(event.pointerId, place(event));
    const { naturalWidth, naturalHeight } = event.target.querySelector("img");
    if (naturalWidth)
      move((frame) => moved(frame, before, [...fingers.values()], naturalHeight / naturalWidth), gesture);
  });
  document.addEventListener("lostpointercapture", ({ pointerId }) => fingers.delete(pointerId));
}
