import { formOf, SHAPE_NAMES, type ShapeName, shapeShot } from "@battleship/http/wire";
import { type RequestForm, requestFormOf, X, Y } from "@battleship/programs";

/** A way to write a shot. */
export interface Form {
  readonly bytes: RequestForm;
  /** The value of `--fire` that suits a server which takes this form. */
  readonly shape?: ShapeName;
}

function shaped(shape: ShapeName): Form {
  return { bytes: requestFormOf((cell) => shapeShot(shape, cell)), shape };
}

export const IN_BODY = shaped("body");
export const IN_QUERY: Form = {
  bytes: requestFormOf((cell) => ({ line: `POST /?${formOf(cell)}`, body: "" })),
  shape: "both",
};
/** The form with x and y in both the query and the body comes last, since some servers take it for two shots. */
export const PROTOCOL_FORMS: readonly Form[] = [IN_BODY, IN_QUERY, shaped("both")];
export const OTHER_FORMS = SHAPE_NAMES.filter((shape) => shape !== "body" && shape !== "both").map(shaped);

const Y_FIELD = new RegExp(`(&|, ?)?["']?y["']?[=:] ?["']?${Y}["']?`, "g");

/** A request with any text for x and y, or with no y at all. The length that it declares is made to fit. */
export function spell({ bytes }: Form, x: string, y: string | undefined): string {
  const fill = (part: string): string =>
    (y === undefined ? part.replaceAll(Y_FIELD, "") : part).replaceAll(X, x).replaceAll(Y, y ?? "");
  const [, head = "", rest = ""] = /^(.*?content-length: *)\d+(.*)$/is.exec(bytes) ?? [];
  if (!head) return fill(bytes);
  const body = /\n\r?\n(.*)$/s.exec(rest)?.[1] ?? rest.trim().split("\n").at(-1) ?? "";
  return fill(head) + fill(body).length + fill(rest);
}
