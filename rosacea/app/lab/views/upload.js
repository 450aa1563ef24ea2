// Sends the chosen files to api/upload, and goes on after a lost link. The server sets the limits.
const states = {};

export default function ({ data: bytes, parentElement, setTriggerValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const input = parentElement.querySelector("input");
  const status = parentElement.querySelector("[role=status]");
  states[data.label] ??= { text: "" };
  const state = Object.assign(states[data.label], { setTriggerValue });
  state.say = (text, failed = false) => {
    Object.assign(state, { text, failed });
    Object.assign(status, { textContent: text, className: failed ? "rc note failure" : "" });
  };
  state.say(state.text, state.failed);
  parentElement.querySelector("span").textContent = data.label;
  Object.assign(input, { accept: data.accept, webkitdirectory: data.folder });
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) send(files, data, state);
  };
}

async function send(files, { key, kind, about, words }, state) {
  const upload = `${Date.now()}`;
  const size = files.reduce((sum, file) => sum + file.size, 0);
  state.upload = upload;
  const stay = (event) => event.preventDefault();
  addEventListener("beforeunload", stay);
  try {
    for (let done = 0; done < files.length && state.upload === upload;) {
      const file = files[done];
      state.say(`${words.sending} ${done + 1} / ${files.length}`);
      const query = new URLSearchParams({
        lab: key,
        upload,
        kind,
        about,
        size,
        count: files.length,
        file: file.webkitRelativePath || file.name,
      });
      const post = (body, more = "") => fetch(`api/upload?${query}${more}`, { method: "POST", body }).catch(() => null);
      // A browser may miss a refusal that comes while it is still sending, so it asks first.
      let reply = done ? null : await post("", "&ask");
      if (done || reply?.ok) reply = await post(file);
      if (reply?.ok) {
        done += 1;
      } else if (reply && ![408, 502, 504].includes(reply.status)) {
        return state.say(
          reply.headers.get("Content-Type")?.startsWith("text/plain") ? await reply.text() : words.refused,
          true,
        );
      } else {
        if (
          !(await file
            .slice(0, 1)
            .arrayBuffer()
            .catch(() => null))
        )
          return state.say(words.unreadable, true);
        state.say(words.waiting);
        await new Promise((resolve) => setTimeout(resolve, 2000));
      }
    }
    if (state.upload === upload) state.say("");
    state.setTriggerValue("sent", upload);
  } finally {
    removeEventListener("beforeunload", stay);
  }
}
