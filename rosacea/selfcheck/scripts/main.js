// Starts the page, without waiting for the model, which may still be arriving.
import * as diary from "diary";
import { keepOffline, untouched } from "hosting";
import * as language from "language";
import { part } from "parts";
import * as selfcheck from "selfcheck";
import * as views from "views";
import { isEmpty, visit } from "visit";

const app = document.getElementById("app");
const actions = { ...selfcheck.actions, ...diary.actions };

function mount() {
  app.replaceChildren(language.content());
  views.show(visit.place);
}

async function illustrate() {
  try {
    const sheet = new Blob([await part("signs")], { type: "image/webp" });
    app.style.setProperty("--signs", `url(${URL.createObjectURL(sheet)})`);
  } catch {
    addEventListener("online", illustrate, { once: true });
  }
}

// Someone who keeps a diary lands on today, unless they came for something else.
async function land(asked) {
  const isKept = await diary.start();
  if (!isKept || asked || !isEmpty() || !untouched) return;
  views.rename("diary");
  views.show();
}

views.before((name, element) => {
  const card = name === "model_card" && document.getElementById("model-card");
  if (card) element.replaceChildren(card.content.cloneNode(true));
  return diary.arrive(selfcheck.arrive(name, element));
});
const speaking = language.fetchWanted(part);
illustrate();
selfcheck.start(keepOffline).then(() => speaking.then(diary.lineUp));
await speaking;
// The model's card and the mean faces may come after the first screen.
document.addEventListener("DOMContentLoaded", () =>
  location.hash === "#model_card" ? views.show() : selfcheck.render(),
);
const asked = location.hash;
mount();
land(asked).then(diary.lineUp);

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  selfcheck.resume();
  // This closes a question that was left open.
  views.show();
  diary.start();
});

let acted = false;
app.addEventListener("click", (event) => {
  const control = event.target.closest("[data-action], a[href^='#']:not([target])");
  // The second tap of a double tap would land on whatever the first one put there.
  if (event.detail > 1 && acted) return event.preventDefault();
  acted = control && !["turn_page", "diary_undo", "compare"].includes(control.dataset.action);
  if (control?.dataset.action) actions[control.dataset.action](control);
  if (!control?.hash || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  views.go(control.hash.slice(1));
});
app.addEventListener("change", async ({ target }) => {
  if (target.id !== "language") return;
  language.choose(target.value);
  await language.fetchWanted(part);
  mount();
  document.getElementById("language").focus();
});
