import { readBody, shotOf } from "../serving/requests.ts";
import { sendAnswer } from "../serving/send.ts";
import type { Shortcut } from "../serving/server.ts";
import { MAX_BODY_BYTES } from "../wire/shot.ts";
import type { HttpContext } from "./context.ts";
import type { SeatDirectory } from "./seat-directory.ts";

const SEAT_URL = /^\/seats\/([\w~-]+)\/(?:\?|$)/;

/**
 * Nearly every request is a well-formed shot at a seat in play, and routing it would be a good part of its cost.
 * This takes such shots before Express does. All else, every mistake included, goes on to the routes.
 */
export function shotShortcut({ hub, network }: HttpContext, seats: SeatDirectory): Shortcut {
  return (request, response, route) => {
    const token = request.method === "POST" ? SEAT_URL.exec(request.url)?.[1] : undefined;
    const { "content-length": length = "0", "transfer-encoding": encoding } = request.headers;
    if (token === undefined || encoding || Number(length) > MAX_BODY_BYTES) return route();
    readBody(request, response, (error) => {
      // A body of a declared, allowed length can fail only by its client's hanging up, so there is nobody to answer.
      if (error) return;
      const seat = seats.inUse(token);
      const cell = shotOf(request);
      if (!seat || !cell.ok || network.site.isFromForeignPage(request)) return route();
      try {
        seat.shoot(cell.value, request.socket, (answer) => sendAnswer(response, answer));
      } catch (err) {
        hub.log.error({ err }, "a shot failed");
        response.destroy();
      }
    });
  };
}
