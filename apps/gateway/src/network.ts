import { lookup } from "node:dns/promises";
import type { Hub } from "@battleship/hub";
import { ConnectionRegistry, causeOf, FairQueue, type Network, type Site, UnsentLimit } from "@battleship/sockets";

/**
 * The address on which to listen for a host that `flag` gave. If a name has several addresses, it takes an IPv4 one,
 * because students' Java and Python clients try only those.
 */
export async function listeningAddress(host: string, flag: string): Promise<string> {
  if (host.toLowerCase() === "localhost") return "127.0.0.1";
  const found = await lookup(host, { all: true }).catch((error) => {
    throw new Error(`cannot listen on ${host}: ${causeOf(error)}. Check ${flag}.`);
  });
  return (found.find(({ family }) => family === 4) ?? found[0])?.address ?? host;
}

export function makeNetwork(hub: Hub, site: Site): Network {
  const { connectionsAnAddress, unsentBytesAnAddress, unsentBytesInAll } = hub.limits;
  const isLimited = (address: string): boolean => site.isLimited(address);
  const queue = new FairQueue();
  const connections = new ConnectionRegistry({
    connectionsAnAddress,
    isLimited,
    isProxy: (address) => site.isProxy(address),
    onConnection: () => queue.noteConnection(),
    onRefusal: (protocol) => hub.countRefusal(protocol, "too-many-connections"),
  });
  const unsent = new UnsentLimit({
    bytesAnAddress: unsentBytesAnAddress,
    bytesInAll: unsentBytesInAll,
    isLimited,
    onEviction: (socket) => hub.countRefusal(connections.protocolOf(socket) ?? "http", "slow-reader"),
  });
  return { site, connections, unsent, queue };
}
