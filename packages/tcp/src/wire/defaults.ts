export const DEFAULT_PASSWORD = "xyzzy";
