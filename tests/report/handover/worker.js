// Runs the web worker of Perfetto's UI, unchanged, on standard input and output.
//
// Usage: node worker.js FOLDER, where FOLDER has engine_bundle.js and trace_processor.wasm.
const fs = require("fs");
const path = require("path");
const vm = require("vm");

const read = (name) => fs.readFileSync(path.join(process.argv[2], name));

// All that the bundle asks of a browser.
const worker = vm.createContext({
  console: new console.Console(process.stderr),
  location: {href: "/"},
  performance, crypto: require("crypto").webcrypto, setTimeout, TextDecoder, Uint8Array,
  importScripts() {},
  XMLHttpRequest: class {
    open(method, url) { this.url = url; }
    send() { this.response = read(this.url); }
  },
});
worker.self = worker;
vm.runInContext(read("engine_bundle.js").toString(), worker);

const port = {postMessage: (bytes) => process.stdout.write(bytes)};
worker.onmessage({data: port});
process.stdin.on("data", (data) => port.onmessage({data}));
