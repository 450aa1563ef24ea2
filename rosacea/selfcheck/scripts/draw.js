// Makes the markup show the state. The markup says what goes where, with these attributes:
//   <template data-when="a b !c">  its content is on the page while a or b is a fact, or c is not
//   <template data-each="name">    its one element is repeated for each { facts, values } in that list
//   data-slot="name"               its text, or a picture's address, is the value of that name
//   data-number="name"             its CSS variable --number is that value
//   data-style="name"              its CSS variables are that object's entries
//   data-default="name"            a field starts with that value
//   data-label="name"              its aria-label is that value
//   data-row                       its data-id is the value `id`
//   data-names="name"              its data-rule is that value
//   data-pressed, data-enabled, data-current="a b !c"  it is so while that holds
//   data-count="1234"              its text is that number, as the visitor writes it
//   data-answer="name"             a control that shows that value
//   data-apart                     its inside is drawn by another call
import { written } from "language";

const shownNodes = new WeakMap();

export function draw(root, facts, values) {
  for (let child = root.firstElementChild; child; child = child.nextElementSibling) {
    if (child.dataset.when) {
      showIfTrue(child, facts);
    } else if (child.dataset.each) {
      child = repeat(child, values[child.dataset.each]);
    } else {
      fill(child, facts, values);
      if (!("apart" in child.dataset)) draw(child, facts, values);
      answer(child, values);
    }
  }
}

const holds = (words, facts) =>
  words.split(" ").some((word) => (word.startsWith("!") ? !facts.has(word.slice(1)) : facts.has(word)));

function showIfTrue(template, facts) {
  if (!holds(template.dataset.when, facts)) {
    hide(template);
  } else if (!shownNodes.has(template)) {
    const content = document.importNode(template.content, true);
    shownNodes.set(template, [...content.childNodes]);
    template.after(content);
  }
}

// Returns the last element that it has drawn.
function repeat(template, items) {
  const made = shownNodes.get(template) ?? [];
  shownNodes.set(template, made);
  for (const extra of made.splice(items.length)) extra.remove();
  items.forEach(({ facts, values }, index) => {
    if (!made[index]) {
      made[index] = document.importNode(template.content.firstElementChild, true);
      (made[index - 1] ?? template).after(made[index]);
    }
    const own = new Set(facts);
    fill(made[index], own, values);
    draw(made[index], own, values);
  });
  return made.at(-1) ?? template;
}

function hide(template) {
  for (const node of shownNodes.get(template) ?? []) {
    hide(node);
    node.remove();
  }
  shownNodes.delete(template);
}

function fill(element, facts, values) {
  const { slot, number, style, label, names, count, pressed, enabled, current } = element.dataset;
  if (slot) set(element, { IMG: "src", PROGRESS: "value" }[element.tagName] ?? "textContent", values[slot] ?? "");
  if (number) element.style.setProperty("--number", values[number]);
  for (const [name, each] of Object.entries(values[style] ?? {})) element.style.setProperty(`--${name}`, each);
  if (element.dataset.default) set(element, "defaultValue", values[element.dataset.default]);
  if (label) element.setAttribute("aria-label", values[label]);
  if ("row" in element.dataset) element.dataset.id = values.id;
  if (pressed) element.setAttribute("aria-pressed", holds(pressed, facts));
  if (enabled) element.disabled = !holds(enabled, facts);
  if (current && holds(current, facts)) element.setAttribute("aria-current", "true");
  else if (current) element.removeAttribute("aria-current");
  if (names) element.dataset.rule = values[names];
  if (count) set(element, "textContent", written(Number(count), "NumberFormat"));
}

// A field that is being typed in may hold more than the state does, such as half a date.
function answer(control, values) {
  const name = control.dataset.answer;
  if (!name) return;
  if (control.type === "checkbox") set(control, "checked", Boolean(values[name]));
  else if (control.type === "radio") set(control, "checked", String(values[name]) === control.value);
  else if (control !== document.activeElement) set(control, "value", String(values[name] ?? ""));
}

function set(element, property, value) {
  if (element[property] !== value) element[property] = value;
}
