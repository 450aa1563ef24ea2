// Sends every key and button of an open case, in order. Streamlit merges quick presses of its own
// buttons, and an edit would then land on another photo. So this sends all presses so far.
// It runs once with the page, to listen, and once more in each case, which is drawn before it loads.
export default function ({ data, setStateValue }) {
  window.rosaceaKeys ??= listen();
  const name = new TextDecoder().decode(data);
  if (!name) return;
  const keys = keysOf(name);
  const waiting = !keys.send && keys.pressed.length;
  keys.send = () => setStateValue("pressed", [...keys.pressed]);
  if (waiting) keys.send();
}

function keysOf(name) {
  window.rosaceaKeys[name] ??= { pressed: [] };
  return window.rosaceaKeys[name];
}

function press(key) {
  const keys = keysOf(document.querySelector(".rc.keys").dataset.name);
  keys.pressed.push(key);
  keys.send?.();
}

function listen() {
  const onKey = (event) => {
    const key = event.key.toLowerCase();
    const isOurs = document.querySelector(key === "escape" ? ".rc.keys" : `.rc.keys [data-key="${CSS.escape(key)}"]`);
    if (!isOurs || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit would close the case before the earlier keys had been sent.
    if (!event.repeat || key.startsWith("arrow")) press(key);
  };
  const onClick = ({ target, detail }) => {
    const key = target.closest(".rc [data-key]")?.dataset.key;
    if (key && (detail < 2 || key.startsWith("arrow"))) press(key);
  };
  window.addEventListener("keydown", onKey, { capture: true });
  document.addEventListener("click", onClick, { capture: true });
  return {};
}
