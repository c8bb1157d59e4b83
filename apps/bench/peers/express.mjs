import express from "express";
import { announce, answer } from "./referee.mjs";

const app = express();
app.use(express.urlencoded());
app.post("/", (request, response) => {
  const { x, y } = request.body?.x ? request.body : request.query;
  const result = answer(Number(x), Number(y));
  if (result) response.type("text").send(result);
  else response.sendStatus(404);
});
const server = app.listen(0, "127.0.0.1", 4096, () => announce(server.address().port));
