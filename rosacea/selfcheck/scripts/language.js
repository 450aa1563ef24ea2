// Which language to show, and how its numbers and dates are written.
const KEY = "rosacea language";
let chosen = null;
let locale = "en";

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

const plain = (code) => code.toLowerCase().replace("_", "-");
const base = (code) => plain(code).split("-")[0];

// The first of `wanted` that is offered, for its country or else for any.
export function best(offered, wanted) {
  const match = (code) =>
    offered.find((each) => plain(each) === plain(code)) ?? offered.find((each) => base(each) === base(code));
  return wanted.filter(Boolean).map(match).find(Boolean) ?? offered[0];
}

// Numbers and dates follow the visitor's country, so en-GB has the day first.
export function localeOf(code, languages) {
  const own = languages.find((each) => base(each) === base(code)) ?? languages[0] ?? code;
  try {
    return new Intl.Locale(code, { region: new Intl.Locale(own).region }).baseName;
  } catch {
    return code;
  }
}

// The page in the visitor's choice of language, the address's, the browser's, or else the first.
export function content() {
  const all = [...document.querySelectorAll("[data-language]")];
  const offered = all.map(({ dataset }) => dataset.language);
  const asked = [chosen, stored((storage) => storage.getItem(KEY)), new URLSearchParams(location.search).get("lang")];
  const code = best(offered, [...asked, ...navigator.languages]);
  document.documentElement.lang = code;
  locale = localeOf(code, navigator.languages);
  return all[offered.indexOf(code)].content.cloneNode(true);
}

// From 1 for Monday to 7 for Sunday.
export function firstWeekday() {
  const own = new Intl.Locale(locale);
  return (own.getWeekInfo?.() ?? own.weekInfo)?.firstDay ?? 1;
}

const formats = {};

// `kind` is NumberFormat or DateTimeFormat.
export function written(value, kind, options = {}) {
  const key = JSON.stringify([locale, kind, options]);
  formats[key] ??= new Intl[kind](locale, options);
  return formats[key].format(value);
}
