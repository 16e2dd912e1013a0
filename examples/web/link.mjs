// @ts-check
// Links with libspvld as WebAssembly. All but the last lines would run in a browser too.
//
//     node link.mjs spvld_c.wasm OUTPUT INPUT... [--OPTION[=VALUE]...]

import { readFileSync, writeFileSync } from "node:fs";

const PAGE = 1 << 16;

/**
 * Each call has an instance of its own, so nothing needs freeing.
 * @param {WebAssembly.Module} library
 * @param {[name: string, bytes: Uint8Array][]} inputs
 * @param {[name: string, value?: string][]} options
 * @returns {Uint8Array}
 */
function link(library, inputs, options) {
  const spvld = /** @type {any} */ (new WebAssembly.Instance(library).exports);
  const memory = () => new Uint8Array(spvld.memory.buffer);
  /** Copies into new pages, which the library's allocator leaves alone. @param {Uint8Array} bytes */
  const put = (bytes) => {
    const address = spvld.memory.grow(Math.floor(bytes.length / PAGE) + 1) * PAGE;
    memory().set(bytes, address);
    return address;
  };
  /** @param {string} [text] */
  const string = (text) => (text === undefined ? 0 : put(new TextEncoder().encode(text)));
  /** @param {number} address */
  const pointerAt = (address) => new DataView(spvld.memory.buffer).getUint32(address, true);
  const result = put(new Uint8Array(8)), diagnostics = result + 4;
  /** @param {number} status */
  const check = (status) => {
    const start = spvld.spvld_diagnostics_text(pointerAt(diagnostics));
    const said = new TextDecoder().decode(memory().slice(start, memory().indexOf(0, start))).trimEnd();
    if (status !== 0) throw new Error(said);
    if (said) console.warn(said);
    return pointerAt(result);
  };

  const chosen = spvld.spvld_options_new();
  for (const [name, value] of options) {
    check(spvld.spvld_options_set(chosen, string(name), string(value), diagnostics));
  }
  const opened = inputs.map(([name, bytes]) =>
    check(spvld.spvld_input_open_borrowed(string(name), put(bytes), bytes.length, result, diagnostics)));
  const list = put(new Uint8Array(Uint32Array.from(opened).buffer));
  const module = check(spvld.spvld_link(list, opened.length, chosen, result, diagnostics));
  const words = spvld.spvld_module_words(module), count = spvld.spvld_module_word_count(module);
  return memory().slice(words, words + 4 * count);
}

const [library, output, ...rest] = process.argv.slice(2);
const files = rest.filter((word) => !word.startsWith("--"));
const flags = rest.filter((word) => word.startsWith("--")).map((flag) => flag.slice(2).split(/=(.*)/));
writeFileSync(output, link(
  new WebAssembly.Module(readFileSync(library)),
  files.map((file) => [file, readFileSync(file)]),
  flags.map(([name, value]) => [name, value]),
));
