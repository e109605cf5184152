"""Stands in for the servers from which Stanza's published models come, on this machine only."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ModelServer:
    """Serves a model folder. Put `environment` into the environment of whatever downloads.

    `fault` may be "missing", "cut off" or "damaged"; it strikes paths that contain `faulty`.
    """

    def __init__(self, folder):
        self.requests = []
        self.fault = None
        self.faulty = ""
        self.index = json.loads((folder / "resources.json").read_text())
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                server.requests.append(self.path)
                fault = server.fault if server.faulty in self.path else None
                if fault == "missing":
                    self.send_error(404)
                    return
                is_index = self.path.endswith(".json")
                body = (
                    json.dumps(server.index).encode() if is_index else (folder / self.path[1:]).read_bytes()
                )
                self.send_response(200)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write({"cut off": body[:100], "damaged": body[::-1]}.get(fault, body))

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        address = f"http://127.0.0.1:{self._http.server_port}"
        self.index["url"] = address + "/{lang}/{filename}"
        self.environment = {
            "STANZA_RESOURCES_URL": address,
            "STANZA_MODEL_URL": "default",
            "no_proxy": "127.0.0.1",
        }

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
