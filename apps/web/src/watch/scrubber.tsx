import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

const STEP_MS = 350;

interface ScrubberProps {
  readonly shots: number;
  /** How many shots are shown. If it is undefined, all are, and new ones as they come. */
  readonly shot: number | undefined;
  readonly isLive: boolean;
  onSeek(shot: number | undefined): void;
}

export function Scrubber({ shots, shot, isLive, onSeek }: ScrubberProps): VNode {
  const [isPlaying, setPlaying] = useState(false);
  const at = Math.min(shot ?? shots, shots);
  const seek = (to: number): void => onSeek(to >= shots ? undefined : Math.max(0, to));

  useEffect(() => {
    if (shot === undefined) setPlaying(false);
    const timer = isPlaying && shot !== undefined ? setTimeout(seek, STEP_MS, shot + 1) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, shot]);

  function toggle(): void {
    if (shot === undefined) seek(0);
    setPlaying(!isPlaying);
  }

  function step(by: number): void {
    setPlaying(false);
    seek(at + by);
  }

  return (
    <div class="card row scrubber">
      <button type="button" class="toggle" disabled={shots === 0} onClick={toggle}>
        {isPlaying ? "Pause" : "Replay"}
      </button>
      <button type="button" aria-label="Previous shot" disabled={at === 0} onClick={() => step(-1)}>
        <span class="arrow back" />
      </button>
      <button type="button" aria-label="Next shot" disabled={at === shots} onClick={() => step(1)}>
        <span class="arrow" />
      </button>
      <input
        type="range"
        aria-label="Shots fired"
        min={0}
        max={shots}
        value={at}
        onInput={(event) => seek(event.currentTarget.valueAsNumber)}
      />
      <span class="count">
        {at} / {shots}
      </span>
      {isLive && (
        <button type="button" disabled={shot === undefined} onClick={() => onSeek(undefined)}>
          <span class="pulse" /> Live
        </button>
      )}
    </div>
  );
}
