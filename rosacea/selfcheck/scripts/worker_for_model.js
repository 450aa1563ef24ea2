// Runs the model away from the page, which so stays quick. The first message brings the runtime,
// the second the model, and each later one a photo. The answer to a failure is null.
let ort;
let session;

// judge_on_device.js puts the decoder in front of this script.
const unpack = (bytes) =>
  new Response(new self["xz-decompress"].XzReadableStream(new Response(bytes).body)).arrayBuffer();

const steps = {
  async runtime(packed) {
    const [code, wasm] = await Promise.all(packed.map(unpack));
    // In a page opened from a file, WebKit's workers cannot read a blob.
    ort = await import(`data:text/javascript,${encodeURIComponent(new TextDecoder().decode(code))}`);
    Object.assign(ort.env.wasm, { wasmBinary: wasm, numThreads: 1 });
    ort.env.logLevel = "fatal";
    // The runtime starts only when it is given a model. An empty one starts it now, while the
    // real one is still arriving.
    await ort.InferenceSession.create(new Uint8Array(1), { logSeverityLevel: 4 }).catch(() => {});
    return true;
  },

  async model(packed) {
    // The graph was optimised when it was built. Doing so again would only delay the start.
    session = await ort.InferenceSession.create(await unpack(packed), {
      graphOptimizationLevel: "disabled",
      logSeverityLevel: 4,
    });
    return true;
  },

  async photo({ data, dims }) {
    const out = await session.run({ photo: new ort.Tensor("uint8", data, dims) });
    return Object.fromEntries(Object.entries(out).map(([name, { data, dims }]) => [name, { data, dims }]));
  },
};

self.onmessage = async ({ data: [step, given] }) => self.postMessage(await steps[step](given).catch(() => null));
