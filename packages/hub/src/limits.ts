const SECOND = 1000;
const MINUTE = 60 * SECOND;
const KIB = 1024;
const MIB = 1024 * KIB;

/** Every limit of the gateway, with its default. Each is above what people really bring. */
export const DEFAULT_LIMITS = {
  helloMs: 10 * SECOND,
  placementMs: 120 * SECOND,
  turnMs: 300 * SECOND,
  resumeMs: 60 * SECOND,
  /** How long chat goes on after the end. */
  chatAfterEndMs: 5 * SECOND,
  idleSeatMs: 10 * MINUTE,
  seatPortAfterEndMs: 10 * MINUTE,
  walkUpAfterEndMs: 60 * MINUTE,
  remoteReplyMs: 10 * SECOND,
  pingMs: 15 * SECOND,
  /** How long a spectator that is far behind may read nothing. */
  stuckReaderMs: 5 * SECOND,
  nameBytes: 256,
  /** Chat is counted in the bytes that the journal stores for it. */
  chatBytes: 320 * KIB,
  chatBurst: 200,
  chatASecond: 20,
  /** What one address may store at once, and then each second: in chat, and in seats and shots. */
  addressChatBytes: 32 * MIB,
  addressChatBytesASecond: 32 * KIB,
  addressPlayBytes: 256 * MIB,
  addressPlayBytesASecond: 128 * KIB,
  unsentBytes: 4 * MIB,
  unsentBytesAnAddress: 64 * MIB,
  unsentBytesInAll: 128 * MIB,
  feedInboundBytes: KIB,
  connectionsAnAddress: 1000,
  seatsAnAddress: 200,
  /** Seat ports that are still open after their match. */
  finishedSeatPorts: 1000,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;
