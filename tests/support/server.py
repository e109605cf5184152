"""Runs the real `collex` program on a data folder of its own."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import requests

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(sys.executable).with_name("collex")
ADMINISTRATOR = "admin"
PASSWORD = "a long test password"


def wait_for(condition, seconds=120, what="the condition"):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return value


class Collex:
    """An installation. As a context manager, it stops whatever it started."""

    def __init__(self, folder, program=PROGRAM, **environment):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data_dir = self.folder / "data"
        self.program = program
        self.environment = os.environ | {"COLLEX_DATA_DIR": str(self.data_dir)} | environment
        self.environment.pop("DJANGO_SETTINGS_MODULE", None)
        self.started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self.started):
            process.stop()
        if self.postgres_pid():  # Left by a process that a test killed. The last one out stops it.
            self.python("", check=False)

    def run(self, *arguments, check=True, **options):
        """Runs `collex ARGUMENTS` to its end, and returns the CompletedProcess."""
        return self._run([self.program, *arguments], check, **options)

    def manage(self, *arguments, check=True, **options):
        return self._run([sys.executable, ROOT / "manage.py", *arguments], check, **options)

    def python(self, code, *arguments, check=True, **options):
        """Runs code with Django set up on this installation's database, and returns what it prints."""
        code = f"from collex_site import bootstrap; bootstrap.start()\n{code}"
        return self._run([sys.executable, "-c", code, *arguments], check, **options).stdout

    def _run(self, command, check, **options):
        defaults = {"cwd": self.folder, "env": self.environment, "timeout": 600, "encoding": "utf-8"}
        defaults |= {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        done = subprocess.run([str(part) for part in command], **(defaults | options))
        assert not check or done.returncode == 0, done.stderr
        return done

    def start(self, *arguments):
        """Starts `collex ARGUMENTS` in the background."""
        return Process(self, arguments)

    def serve(self, *arguments):
        """Starts `collex serve` on a free port, with one worker, and waits until it answers."""
        return Server(self, ["serve", "--port", "0", "--workers", "1", *arguments])

    def postgres_pid(self):
        with suppress(FileNotFoundError, IndexError):
            return int((self.data_dir / "postgres/postmaster.pid").read_text().split()[0])
        return None

    def pid(self, name):
        """The process group of serve's "web", "worker" or "redis"."""
        return int((self.data_dir / f"run/{name}.lock").read_text() or 0)


class Process:
    def __init__(self, collex, arguments):
        self.collex = collex
        self._log = collex.folder / f"output-{len(collex.started)}.log"
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [collex.program, *map(str, arguments)],
                cwd=collex.folder,
                env=collex.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        collex.started.append(self)

    @property
    def output(self):
        """Standard output and standard error so far."""
        return self._log.read_text(errors="replace")

    def expect(self, pattern):
        """Waits for the pattern in the output, and returns the match."""

        def search():
            ended = self.process.poll() is not None
            found = re.search(pattern, self.output)
            assert found or not ended, self.output
            return found

        return wait_for(search, what=pattern)

    def stop(self, number=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(number)
        try:
            return self.process.wait(60)
        finally:
            self.process.kill()


class Server(Process):
    def __init__(self, collex, arguments):
        super().__init__(collex, arguments)
        self.url = self.expect(r"running at (\S+)/\n")[1]

    @property
    def setup_link(self):
        return self.expect(r"\S+/accounts/setup/\S+")[0]

    def get(self, path, **options):
        """A request by someone who is not signed in."""
        return Visitor(self.url).get(path, **options)

    def create_administrator(self):
        """Uses the one-time link, and returns the signed-in Visitor."""
        visitor = Visitor(self.url)
        visitor.submit(self.setup_link, username=ADMINISTRATOR, password1=PASSWORD, password2=PASSWORD)
        return visitor

    def create_user(self, name):
        code = "import sys; from django.contrib.auth.models import User\n"
        self.collex.python(code + "User.objects.create_user(sys.argv[1], None, sys.argv[2])", name, PASSWORD)

    def sign_in(self, name=ADMINISTRATOR):
        visitor = Visitor(self.url)
        visitor.submit("/accounts/login/", username=name, password=PASSWORD)
        return visitor

    def sign_in_page(self, page, name=ADMINISTRATOR):
        """Signs a Playwright page in, and leaves it on the home page."""
        page.goto(f"{self.url}/accounts/login/")
        page.fill("[name=username]", name)
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url(lambda url: "/accounts/login/" not in url)


class Visitor(requests.Session):
    """An HTTP client that takes paths, and sends the CSRF token as a page's scripts would."""

    def __init__(self, url):
        super().__init__()
        self.url = url
        self.trust_env = False  # No proxy.

    def request(self, method, url, **options):
        if token := self.cookies.get("csrftoken"):
            self.headers["X-CSRFToken"] = token
        url = self.url + url if url.startswith("/") else url
        return super().request(method, url, **({"timeout": 120} | options))

    def submit(self, path, **fields):
        """Opens a form's page and posts the fields. The form must accept them."""
        self.get(path).raise_for_status()
        response = self.post(path, data=fields, allow_redirects=False)
        assert response.is_redirect, response.text
