/** A browser's store. Where the user has forbidden it or it is full, the page works on and remembers nothing. */
export interface Store {
  get(key: string): string | undefined;
  /** With no value, it forgets the key. */
  set(key: string, value: string | undefined): void;
  keys(): string[];
}

/** Several gateways may share one site, each under a path of its own. */
const PREFIX = `battleship:${new URL(".", location.href).pathname}:`;

function storeIn(open: () => Storage): Store {
  function using<Value>(use: (storage: Storage) => Value): Value | undefined {
    try {
      return use(open());
    } catch {
      return undefined;
    }
  }
  return {
    get: (key) => using((storage) => storage.getItem(PREFIX + key)) ?? undefined,
    set: (key, value) =>
      using((storage) =>
        value === undefined ? storage.removeItem(PREFIX + key) : storage.setItem(PREFIX + key, value),
      ),
    keys: () => (using(Object.keys) ?? []).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [])),
  };
}

export const tabStore = storeIn(() => sessionStorage);
export const browserStore = storeIn(() => localStorage);
