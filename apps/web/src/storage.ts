/** The browser's storage, wrapped so that the page keeps working when storage is forbidden or full. */
export interface Store {
  get(key: string): string | undefined;
  /** With no value, it forgets the key. */
  set(key: string, value: string | undefined): void;
  keys(): string[];
}

/** Several gateways may share one site, each under a path of its own. */
const PREFIX = `battleship:${new URL(".", location.href).pathname}:`;

/** A value that cannot be stored is kept in memory, for as long as the page is open. */
function storeIn(open: () => Storage): Store {
  const unsaved = new Map<string, string | undefined>();
  function using<Value>(use: (storage: Storage) => Value): Value | undefined {
    try {
      return use(open());
    } catch {
      return undefined;
    }
  }
  return {
    get: (key) =>
      unsaved.has(key) ? unsaved.get(key) : (using((storage) => storage.getItem(PREFIX + key)) ?? undefined),
    set(key, value) {
      unsaved.set(key, value);
      using((storage) => {
        if (value === undefined) storage.removeItem(PREFIX + key);
        else storage.setItem(PREFIX + key, value);
        unsaved.delete(key);
      });
    },
    keys: () => (using(Object.keys) ?? []).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [])),
  };
}

export const tabStore = storeIn(() => sessionStorage);
export const browserStore = storeIn(() => localStorage);
