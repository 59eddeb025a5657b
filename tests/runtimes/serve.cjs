// Runs the graph that its argument names, on onnxruntime-web or LiteRT.js. launch.py says how it is
// spoken to.
const readline = require("node:readline");

async function startOnnx(path) {
  const ort = require("onnxruntime-web");
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(path);
  const run = (bytes) => session.run({ text: new ort.Tensor(bytes) });
  return [session.inputMetadata[0].shape[0], run, ({ type, data, dims }) => [type, [...data], dims]];
}

async function startLiteRt(path) {
  const folder = `${process.env.NODE_PATH}/@litertjs/core`;
  const { loadAndCompile, loadLiteRt, Tensor } = await import(`${folder}/dist/index.js`);
  await loadLiteRt(`${folder}/wasm`);
  const model = await loadAndCompile(path, { accelerator: "wasm" });
  const run = (bytes) => model.run({ text: new Tensor(bytes, [bytes.length]) });
  const plain = (out) => [out.type.dtype, [...out.toTypedArray()], [...out.type.layout.dimensions]];
  return [model.getInputDetails()[0].shape[0], run, plain];
}

async function serve(path) {
  const [length, run, plain] = await (path.endsWith(".onnx") ? startOnnx : startLiteRt)(path);
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const bytes = new Uint8Array(length);
    const typed = Buffer.from(line, "hex");
    typed.copy(bytes);
    if (typed.length >= length) bytes[length - 1] = 1;
    const outputs = Object.entries(await run(bytes)).map(([name, out]) => [name, plain(out)]);
    console.log(JSON.stringify(Object.fromEntries(outputs)));
  }
}

serve(process.argv[2]);
