import assert from "node:assert/strict";
import test from "node:test";
import "./page.js";

const { best, localeOf } = await import("language");

test("a language is found in any case, for its country or for any", () => {
  const offered = ["en", "de", "es", "pt-BR", "pt-PT"];
  for (const [wanted, expected] of [
    [["ES"], "es"],
    [[null, "fr", "de-AT", "en"], "de"],
    [["pt_pt"], "pt-PT"],
    [["pt"], "pt-BR"],
    [["constructor", "zh"], "en"],
  ]) {
    assert.equal(best(offered, wanted), expected);
  }
});

test("numbers and dates take the visitor's country", () => {
  assert.equal(localeOf("en", ["de-DE", "en-GB"]), "en-GB");
  assert.equal(localeOf("es", ["en-MX"]), "es-MX");
  assert.equal(localeOf("pt-BR", ["pt"]), "pt-BR");
  assert.equal(localeOf("de", ["not a locale"]), "de");
});
