const SECOND = 1000;
const MINUTE = 60 * SECOND;
const KIB = 1024;

/** Every limit of the gateway, with its default. Each is above what people really bring. */
export const DEFAULT_LIMITS = {
  helloMs: 10 * SECOND,
  placementMs: 120 * SECOND,
  turnMs: 300 * SECOND,
  resumeMs: 60 * SECOND,
  /** How long chat goes on after the end. */
  afterglowMs: 5 * SECOND,
  idleSeatMs: 10 * MINUTE,
  seatPortAfterEndMs: 10 * MINUTE,
  walkUpAfterEndMs: 60 * MINUTE,
  remoteReplyMs: 10 * SECOND,
  pingMs: 15 * SECOND,
  nameBytes: 256,
  chatBytes: 256 * KIB,
  chatBurst: 200,
  chatASecond: 20,
  unsentBytes: 4096 * KIB,
  feedInboundBytes: KIB,
  connectionsAnAddress: 1000,
  seatsAnAddress: 200,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;
