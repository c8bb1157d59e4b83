// Loaded ahead of each Node server, so that the benchmark can ask for its live heap. It is idle otherwise.
process.on("message", () => {
  for (let pass = 0; pass < 3; pass++) globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  process.send(heapUsed + arrayBuffers);
});
process.channel.unref();
