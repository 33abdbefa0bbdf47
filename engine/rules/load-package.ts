import { createRequire } from "node:module";

/** Loads a dependency synchronously on first use, so that a fixture pays only for the parsers that its rules call. */
export const loadPackage = <Exports>(name: string): Exports => createRequire(import.meta.url)(name);

export function createLazyGetter<Value>(create: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= create());
}

declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

/** Compiles a dependency's WebAssembly file. Like `loadPackage`, it reads only installed code. */
export function compilePackagedWasm(name: string): object {
  const path = createRequire(import.meta.url).resolve(name);
  return new WebAssembly.Module(process.getBuiltinModule("node:fs").readFileSync(path));
}
