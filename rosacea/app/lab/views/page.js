// Tells Python which browser this is and what was pressed, and zooms in on an open case.
const KEY = "rosacea lab";
const MOST_ZOOM = 16;

// A cookie would not pass every host's proxy. Without storage, the name lasts until a reload.
function visitor() {
  const made = Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, 0)).join("");
  try {
    localStorage[KEY] ??= made;
    return localStorage[KEY];
  } catch {
    return made;
  }
}

// Keeps the point under the pointer where it is.
function zoom(frame, factor, { clientX, clientY }) {
  const old = Number(frame.style.getPropertyValue("--zoom") || 1);
  const now = Math.min(Math.max(old * factor, 1), MOST_ZOOM);
  const box = frame.getBoundingClientRect();
  const [x, y] = [clientX - box.left, clientY - box.top];
  const [left, top] = [frame.scrollLeft + x, frame.scrollTop + y];
  frame.style.setProperty("--zoom", now);
  frame.scrollTo((left * now) / old - x, (top * now) / old - y);
}

export default function ({ setStateValue, setTriggerValue }) {
  window.rosaceaVisitor ??= visitor();
  window.rosaceaListening?.abort();
  window.rosaceaListening = new AbortController();
  setStateValue("visitor", window.rosaceaVisitor);

  const options = { signal: window.rosaceaListening.signal, capture: true, passive: false };
  const on = (name, selector, act) =>
    document.addEventListener(
      name,
      (event) => {
        const element = event.target.closest?.(selector);
        if (element) act(element, event);
      },
      options,
    );
  window.rosaceaPress = (action, value) => setTriggerValue("pressed", [action, value]);
  on("click", ".rc [data-action]", ({ dataset }, { detail }) => {
    if (detail < 2) window.rosaceaPress(dataset.action, dataset.value);
  });
  // On a phone, a cell's cases lie below the screen.
  on("click", ".matrix button", () => {
    const cases = document.querySelector(".st-key-cases");
    if (cases.getBoundingClientRect().top > innerHeight / 2) cases.scrollIntoView({ behavior: "smooth" });
  });
  // The second tap of a double tap would land on the finding that has moved up.
  on("click", "[class*=st-key-exclude]", (_, event) => event.detail > 1 && event.stopPropagation());
  on("pointerover", ".js-plotly-plot", (chart) => {
    chart.pressed ??= ({ points: [{ data, customdata }] }) => data.meta && window.rosaceaPress(data.meta, customdata);
    chart.removeListener("plotly_click", chart.pressed);
    chart.on("plotly_click", chart.pressed);
  });

  let dragged = 0;
  on("pointerdown", ".zoom", () => {
    dragged = 0;
  });
  on("pointermove", ".zoom", (frame, { buttons, pointerType, movementX, movementY }) => {
    if (!buttons || pointerType !== "mouse") return;
    dragged += Math.hypot(movementX, movementY);
    frame.scrollBy(-movementX, -movementY);
  });
  on("click", ".zoom", (frame, event) => {
    if (dragged < 5) zoom(frame, frame.style.getPropertyValue("--zoom") > 5 ? 0 : 2.5, event);
  });
  on("wheel", ".zoom", (frame, event) => {
    event.preventDefault();
    zoom(frame, 1.002 ** -event.deltaY, event);
  });
  on("click", "[data-zoom]", ({ dataset }) => {
    const frame = document.querySelector(".zoom");
    const { left, top, width, height } = frame.getBoundingClientRect();
    zoom(frame, dataset.zoom, { clientX: left + width / 2, clientY: top + height / 2 });
  });
}
