import { openSession, type Session } from "@battleship/sessions";
import { interrupted } from "./exit.ts";

export type OpenSession = typeof openSession;

/** Runs a command's work until it is done or the user stops it. Either way, every seat that it took is given up. */
export async function withSessions(work: (open: OpenSession, stopped: AbortSignal) => Promise<void>): Promise<void> {
  const sessions = new Set<Session>();
  const stop = new AbortController();

  const open: OpenSession = async (...how) => {
    const opened = await openSession(...how);
    let closing: Promise<void> | undefined;
    const close = (): Promise<void> => {
      closing ??= opened.close().finally(() => sessions.delete(session));
      return closing;
    };
    const session = { ...opened, close };
    sessions.add(session);
    if (stop.signal.aborted) await close();
    stop.signal.throwIfAborted();
    return session;
  };

  // A closing TCP session does not keep Node running. Without this timer, Node could exit with 0 before the work is
  // done.
  const staying = setInterval(() => {}, 60_000);
  try {
    await Promise.race([interrupted(), work(open, stop.signal)]);
  } finally {
    stop.abort();
    await Promise.all([...sessions].map((session) => session.close())).finally(() => clearInterval(staying));
  }
}
