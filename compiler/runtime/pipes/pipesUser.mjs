// Loads a user.sjs, which is a CommonJS module written for a MarkLogic server.

const executorTypes = { BLOCK_EXECUTOR_DELEGATOR: 1, BLOCK_EXECUTOR_GENERATOR: 2 };

/**
 * @param {(module: any, exports: any, require: (path: string) => any) => void} define the file's text as a function
 * @param {(path: string) => any} [serverRequire]
 * @returns {any} what the file exports
 */
export function load(define, serverRequire) {
  let loading = true;
  // Such files require server modules at their top by habit. Off a server, only using one is an error.
  /** @type {(path: string) => any} */
  const absent = (path) => {
    const use = () => {
      if (!loading) throw new Error(`${path} exists only on a MarkLogic server`);
      return absent(path);
    };
    return new Proxy(function () {}, { get: use, apply: use, construct: use });
  };
  const module = { exports: {} };
  define.call(module.exports, module, module.exports, (path) => {
    if (/(^|\/)coreFunctions(\.sjs)?$/.test(path)) return new Proxy(executorTypes, { get: (known, name) => Reflect.get(known, name) ?? absent(path) });
    return (serverRequire ?? absent)(path);
  });
  loading = false;
  return { ...executorTypes, ...module.exports };
}
