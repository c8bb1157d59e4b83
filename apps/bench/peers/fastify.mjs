import { parse } from "node:querystring";
import Fastify from "fastify";
import { announce, answer } from "./referee.mjs";

const app = Fastify();
app.addContentTypeParser("application/x-www-form-urlencoded", { parseAs: "string" }, (_request, body, done) =>
  done(null, parse(body)),
);
app.post("/", (request, reply) => {
  const { x, y } = request.body ?? request.query;
  const result = answer(Number(x), Number(y));
  reply.code(result ? 200 : 404).send(result);
});
await app.listen({ port: 0, host: "127.0.0.1", backlog: 4096 });
announce(app.server.address().port);
