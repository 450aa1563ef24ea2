// Brings a new outcome into view, once.
if (window.rosaceaRevealed !== "MARK") {
  window.rosaceaRevealed = "MARK";
  requestAnimationFrame(() => {
    const card = document.querySelector("[data-outcome]");
    card?.focus({ preventScroll: true });
    card?.scrollIntoView({ block: "nearest" });
  });
}
