import { connect, type Socket } from "node:net";

/** Every read lands here, which spares the load an allocation for each. Copy what must be kept. */
const SHARED_BUFFER = Buffer.allocUnsafe(64 * 1024);

/** A loopback connection. A failure ends the benchmark, since figures from a broken load mean nothing. */
export function openLine(port: number, onBytes: (bytes: Buffer) => void): Socket {
  function callback(length: number): boolean {
    onBytes(SHARED_BUFFER.subarray(0, length));
    return true;
  }
  return connect({ port, host: "127.0.0.1", noDelay: true, onread: { buffer: SHARED_BUFFER, callback } });
}
