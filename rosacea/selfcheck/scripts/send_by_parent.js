// Like send_by_request.js, in the frame of a Streamlit page, whose connection takes the photo.
import { settings } from "settings";

export function send(body, query, { report, signal }) {
  if (body.size > settings.upload.relayedBytes) return [413];
  report("checking");
  return new Promise((resolve) => {
    const lost = () => resolve([0]);
    setTimeout(lost, 1000 * (settings.silenceSeconds + body.size / settings.upload.slowestBytesPerSecond));
    signal.addEventListener("abort", lost);
    (parent.rosaceaCheck?.(body, query) ?? Promise.reject()).then(resolve, lost);
  });
}
