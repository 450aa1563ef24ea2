// Shows the view that the address names. All views are in the page, so moving loses nothing.
//   data-view="a b"   the names that show it
//   data-under="tab"  the tab that it belongs to
//   data-title        the page's title, where its heading is no use, or too private for a history
const places = {};
let arriving;
let element;
let current;

// The listener hears a name and its element before that view is shown. It returns the name to show.
export function before(listener) {
  arriving = listener;
}

// In a Streamlit page's frame, a bare "#name" would be read against the outer page's address.
const address = (name) => new URL(`#${name}`, location.href);

// Names another view in the address, with no step in the history.
export const rename = (name) => history.replaceState(null, "", address(name));

export function go(name) {
  if (name !== current) history.pushState(null, "", address(name));
  show();
}

export function show(fallback = "check") {
  const views = [...document.querySelectorAll("[data-view]")];
  const named = (name) => views.find((each) => each.dataset.view.split(" ").includes(name));
  const asked = named(location.hash.slice(1)) ? location.hash.slice(1) : fallback;
  const name = arriving(asked, named(asked));
  rename(name);

  const moved = current && current !== name;
  // Only an article opens where it was left.
  if (moved && element.matches("article")) places[current] = scrollY;
  [current, element] = [name, named(name)];
  // After Back, a dialog would stay, and lock the page.
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  for (const each of views) each.hidden = each !== element;
  for (const tab of document.querySelectorAll("[data-tab]")) {
    if (tab.dataset.tab === element.dataset.under) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
  document.title = element.dataset.title ?? element.querySelector("h1").textContent;
  if (!moved) return;
  element.focus({ preventScroll: true });
  // Unlike scrollTo, this also moves the page around a frame.
  document.body.scrollIntoView();
  scrollTo(0, places[name] ?? 0);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", () => show());
