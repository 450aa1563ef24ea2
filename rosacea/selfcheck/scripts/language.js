// Which language to show, and how its numbers and dates are written.
import { settings } from "settings";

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

const template = (code) => document.querySelector(`[data-language="${code}"]`);

// The visitor's choice of language, the address's, the host's, the browser's, or else the first.
function wanted(offered) {
  const asked = [chosen, stored((storage) => storage.getItem(KEY)), new URLSearchParams(location.search).get("lang")];
  return best(offered, [...asked, settings.hostLanguage, ...navigator.languages]);
}

// A site's page carries one language. `part` gives another, or fails, and the page stays as it is.
export async function fetchWanted(part) {
  const code = wanted(settings.languages);
  if (template(code)) return;
  try {
    const unpacked = (await part(`language-${code}`)).stream().pipeThrough(new DecompressionStream("gzip"));
    const made = document.createElement("template");
    made.innerHTML = await new Response(unpacked).text();
    made.dataset.language = code;
    document.head.append(made);
  } catch {}
}

export function content() {
  const code = wanted(settings.languages.filter(template));
  document.documentElement.lang = code;
  locale = localeOf(code, navigator.languages);
  return template(code).content.cloneNode(true);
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
