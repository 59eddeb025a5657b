// Gives Node the little of a browser that LiteRT.js needs: to load a script, and to fetch a file.
const fs = require("node:fs");
const path = require("node:path");

globalThis.self = globalThis;
globalThis.navigator ??= {};
globalThis.fetch = async (file) => new Response(fs.readFileSync(file));
globalThis.importScripts = (file) => {
  const source = `${fs.readFileSync(file)}; return ModuleFactory`;
  const names = ["require", "__filename", "__dirname"];
  self.ModuleFactory = new Function(...names, source)(require, file, path.dirname(file));
};
