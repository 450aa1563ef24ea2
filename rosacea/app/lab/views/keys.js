// Sends every key and button of an open case, in order. Streamlit merges quick presses of its own
// buttons, and an edit would then land on another photo. So this sends all presses so far.
export default function ({ data, setStateValue }) {
  const name = new TextDecoder().decode(data);
  if (window.rosaceaKeys?.name !== name) window.rosaceaKeys = { name, pressed: [] };
  const keys = window.rosaceaKeys;
  keys.listening?.abort();
  keys.listening = new AbortController();
  const { signal } = keys.listening;
  const press = (key) => {
    keys.pressed.push(key);
    setStateValue("pressed", [...keys.pressed]);
  };

  const onKey = (event) => {
    const key = event.key.toLowerCase();
    const isOurs = key === "escape" || document.querySelector(`.rc [data-key="${CSS.escape(key)}"]`);
    if (!isOurs || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit would close the case before the earlier keys had been sent.
    if (!event.repeat || key.startsWith("arrow")) press(key);
  };
  const onClick = ({ target, detail }) => {
    const key = target.closest(".rc [data-key]")?.dataset.key;
    if (key && (detail < 2 || key.startsWith("arrow"))) press(key);
  };
  window.addEventListener("keydown", onKey, { signal, capture: true });
  document.addEventListener("click", onClick, { signal, capture: true });
  return () => keys.listening.signal === signal && keys.listening.abort();
}
