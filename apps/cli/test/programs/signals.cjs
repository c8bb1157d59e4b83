// Preloaded into the command on Windows. It raises each signal that the test names, as a console does for Ctrl-C.
process.on("message", (signal) => process.emit(signal, signal) || process.exit(1));
process.channel?.unref();
// Node programs that the command forks must not load this file too.
process.execArgv = [];
