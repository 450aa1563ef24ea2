// The large parts of a page that lie beside it as files.
import { download } from "download";
import { settings } from "settings";

export async function part(name, arrived) {
  if (location.protocol === "file:") throw new Error("needs_server");
  return download(settings.parts[name], settings.stallSeconds, arrived);
}
