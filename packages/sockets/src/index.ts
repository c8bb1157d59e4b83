export * from "./address.ts";
export * from "./doorman.ts";
export * from "./listen.ts";
export * from "./outlet.ts";
export * from "./site.ts";
