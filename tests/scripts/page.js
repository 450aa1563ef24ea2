// Lets Node.js import the page's scripts by their bare names, with the settings that Python writes.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { registerHooks } from "node:module";

const program = "import json; from rosacea.selfcheck import settings; print(json.dumps(settings.fixed()))";
export const settings = {
  ...JSON.parse(execFileSync(process.env.PYTHON ?? ".venv/bin/python", ["-c", program])),
  classes: ["normal", "rosacea", "lookalike"],
};
globalThis.document = { getElementById: () => ({ textContent: JSON.stringify(settings) }) };

registerHooks({
  resolve(name, context, next) {
    const script = new URL(`../../rosacea/selfcheck/scripts/${name}.js`, import.meta.url);
    return next(/^\w+$/.test(name) && existsSync(script) ? script.href : name, context);
  },
});
