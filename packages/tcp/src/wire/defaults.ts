export const DEFAULT_PASSWORD = "xyzzy";

/** How a gateway begins the last line to a client whose seat it takes away. The cause follows. */
export const CLOSING = "Closing the connection: ";
