import { expect, test } from "vitest";
import { httpUrl } from "./arguments.ts";

test.each([
  ["8080", "http://localhost:8080/"],
  [":8080", "http://localhost:8080/"],
  ["http://8080/", "http://localhost:8080/"],
  ["lab:8080", "http://lab:8080/"],
  ["https://games.example/ships", "https://games.example/ships/"],
])("the gateway %j is %s", (text, url) => {
  expect(httpUrl(text).href).toBe(url);
});
