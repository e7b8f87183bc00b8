"""debuginfod.py FOLDER: serve FOLDER's buildid/ID/KIND on loopback. It prints its address, and logs to `requests`.

An address may go on with /slow, which answers after a second, /drip, which never ends, or /mute, which never answers.
"""
import http.server
import pathlib
import sys
import time


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        manner, _, rest = self.path.partition("/buildid/")
        file = pathlib.Path(sys.argv[1], "buildid", rest)
        with open("requests", "a") as log:
            print(rest, file=log)
        if manner == "/mute":
            time.sleep(100)
        if not file.is_file():
            self.send_error(404)
            return
        time.sleep(1 if manner == "/slow" else 0)
        self.send_response(200)
        self.send_header("Content-Length", file.stat().st_size)
        self.end_headers()
        while manner == "/drip":
            self.wfile.write(b".")
            time.sleep(0.2)
        self.wfile.write(file.read_bytes())


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
