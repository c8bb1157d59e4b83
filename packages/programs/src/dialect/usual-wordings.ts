import { PROTOCOL_WORDING, type Wording } from "@battleship/http/wire";

/** What clients that cannot read the protocol's reply usually want in its place. */
export const OTHER_WORDINGS: readonly Wording[] = [
  { miss: "hit=0&sink=0", hit: "hit=1&sink=0", sink: "hit=1&sink={ship}" },
  { miss: "hit=0", hit: "hit=1", sink: "hit=1\\&sink={ship}" },
  { miss: "hit=0", hit: "hit=1", sink: "hit=1&sunk={ship}" },
  { miss: "Hit=0", hit: "Hit=1", sink: "Hit=1&sink={ship}" },
  { miss: "miss=1", hit: "hit=1", sink: "hit=1&sink={ship}" },
  { miss: "x={x}&y={y}&hit=0", hit: "x={x}&y={y}&hit=1", sink: "x={x}&y={y}&hit=1&sink={ship}" },
  { miss: '{"hit": 0}', hit: '{"hit": 1}', sink: '{"hit": 1, "sink": "{ship}"}' },
  { miss: "miss", hit: "hit", sink: "sunk {ship}" },
  { miss: "Miss", hit: "Hit", sink: "Sunk {ship}" },
  { ...PROTOCOL_WORDING, header: "result" },
  { miss: "0", hit: "1", sink: "1", header: "hit" },
];
