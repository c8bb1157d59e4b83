/** Why the feed closes a connection, as WebSocket close codes. */
export const CLOSE = { matchOver: 1000, stopping: 1001, tooSlow: 1008, failed: 1011, redacted: 4000 } as const;
