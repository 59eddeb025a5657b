// Runs the graph that its argument names on onnxruntime-web. launch.py says how it is spoken to.
const readline = require("node:readline");
const ort = require("onnxruntime-web");

async function serve(path) {
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(path);
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const bytes = new Uint8Array(session.inputMetadata[0].shape[0]);
    const typed = Buffer.from(line, "hex");
    typed.copy(bytes);
    if (typed.length >= bytes.length) bytes[bytes.length - 1] = 1;
    const outputs = Object.entries(await session.run({ text: new ort.Tensor(bytes) }));
    const plain = outputs.map(([name, { type, data, dims }]) => [name, [type, [...data], dims]]);
    console.log(JSON.stringify(Object.fromEntries(plain)));
  }
}

serve(process.argv[2]);
