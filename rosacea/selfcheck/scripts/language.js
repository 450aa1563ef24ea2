// Which language to show: the visitor's choice, the address's, the browser's, or else the first.
const KEY = "rosacea language";
const markup = Object.fromEntries(
  [...document.querySelectorAll("[data-language]")].map((each) => [each.dataset.language, each]),
);
let chosen = null;

// A browser that stores nothing still switches, until the page is closed.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function choose(code) {
  chosen = code;
  stored((storage) => storage.setItem(KEY, code));
}

export const forget = () => stored((storage) => storage.removeItem(KEY));

export function content() {
  const asked = [chosen, stored((storage) => storage.getItem(KEY)), new URLSearchParams(location.search).get("lang")];
  const wanted = [...asked, ...navigator.languages].flatMap((code) => [code, code?.split("-")[0]]);
  const code = wanted.find((each) => Object.hasOwn(markup, each)) ?? Object.keys(markup)[0];
  document.documentElement.lang = code;
  return markup[code].content.cloneNode(true);
}
