// CommonJS has no `import.meta.url`, so the build puts this in its place.
import { pathToFileURL } from "node:url";

const url = pathToFileURL(__filename).href;

export { url as "import.meta.url" };
