// Runs the model away from the page, which so stays quick. Messages bring the runtime, the model
// and its weights, and then one photo each. The answer to a failure is null.
let ort;
let session;
const weights = {};
// The array that holds each type of tensor.
const ARRAYS = {
  bool: Uint8Array,
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
};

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

  async weights(packed) {
    const bytes = new Uint8Array(await unpack(packed));
    let at = bytes.indexOf(10) + 1;
    for (const [name, type, dims, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
      weights[name] = new ort.Tensor(type, new ARRAYS[type](bytes.slice(at, at + size).buffer), dims);
      at += size;
    }
    return true;
  },

  async photo({ data, dims }) {
    const out = await session.run({ ...weights, photo: new ort.Tensor("uint8", data, dims) });
    return Object.fromEntries(Object.entries(out).map(([name, { data, dims }]) => [name, { data, dims }]));
  },
};

self.onmessage = async ({ data: [step, given] }) => self.postMessage(await steps[step](given).catch(() => null));
