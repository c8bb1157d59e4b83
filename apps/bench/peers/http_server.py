import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_POST(self):
        form = parse_qs(urlsplit(self.path).query)
        x, y = int(form["x"][0]), int(form["y"][0])
        if not (0 <= x < 10 and 0 <= y < 10):
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", "5")
        self.end_headers()
        self.wfile.write(b"hit=1" if y == 0 else b"hit=0")

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 4096

    def handle_error(self, *_):
        pass


server = Server(("127.0.0.1", 0), Handler)
print(json.dumps({"msg": "ready", "httpPort": server.server_port}), flush=True)
server.serve_forever()
