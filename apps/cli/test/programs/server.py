"""A 10x10 server on the standard library, with two of the usual departures: it reads only the body,
and puts its result in the reason phrase. Usage: server.py PORT BOARD"""

import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

with open(sys.argv[2]) as file:
    grid = [list(line) for line in file.read().split()]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode())
        try:
            x, y = int(form["x"][0]), int(form["y"][0])
        except (KeyError, ValueError):
            return self.send_error(400)
        if self.path != "/":
            return self.send_error(400)
        if not (0 <= x < 10 and 0 <= y < 10):
            return self.send_error(404)
        ship = grid[y][x]
        if ship in "XO":
            return self.send_error(410)
        grid[y][x] = "O" if ship == "_" else "X"
        sink = "" if any(ship in row for row in grid) else f"&sink={ship}"
        self.send_response(200, "hit=0" if ship == "_" else f"hit=1{sink}")
        self.end_headers()


server = HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
print("port", server.server_port, flush=True)
server.serve_forever()
