// What programs in the usual languages print when a port is the trouble.

/** The program tried to reach another program, at a port of its own choosing, and nothing was listening there. */
export const DIALS_ELSEWHERE = /connection refused|ECONNREFUSED|actively refused/i;

export const PORT_TAKEN = /address already in use|EADDRINUSE|only one usage of each socket address/i;
