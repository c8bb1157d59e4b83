import type { HubControl, Journal } from "@battleship/hub";

const CHECK_MS = 1000;

/** Logs when the journal is locked or its disk is nearly full, and when that is over. Gives a function that stops it. */
export function logJournalTrouble({ hub, isStuck }: HubControl, journal: Journal): () => void {
  const troubles = [
    {
      isThere: isStuck,
      came: "the journal is not taking commits, so nothing is answered. Another program may have it locked",
      went: "the journal takes commits again",
    },
    {
      isThere: () => journal.isNearlyFull(),
      came: "the data folder's disk is nearly full, so new seats and chat are refused. Free some space",
      went: "the disk has room again",
    },
  ].map((trouble) => ({ ...trouble, wasThere: false }));
  const timer = setInterval(() => {
    for (const trouble of troubles) {
      if (trouble.isThere() === trouble.wasThere) continue;
      trouble.wasThere = !trouble.wasThere;
      if (trouble.wasThere) hub.log.warn(trouble.came);
      else hub.log.info(trouble.went);
    }
  }, CHECK_MS).unref();
  return () => clearInterval(timer);
}
