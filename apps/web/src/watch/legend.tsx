import type { VNode } from "preact";

const MARKS = { miss: "Miss", hit: "Hit", sunk: "Sunk", hull: "Ship", last: "Last shot" };

export function Legend(): VNode {
  return (
    <ul class="legend" aria-label="Legend">
      {Object.entries(MARKS).map(([classes, meaning]) => (
        <li key={meaning}>
          <span class={`swatch ${classes}`} /> {meaning}
        </li>
      ))}
    </ul>
  );
}
