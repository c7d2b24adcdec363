import json
import shutil
import ssl
import subprocess
from http.client import HTTPSConnection
from importlib.util import find_spec

from twisted.trial.unittest import SynchronousTestCase

from tests.gateways.web.browser import missing
from tests.processes import WAIT_SECONDS, Server, scratch


class TLSTests(SynchronousTestCase):
    def test_the_port_answers_a_client_that_names_its_protocols_as_browsers_do(self):
        if not (shutil.which("openssl") and find_spec("OpenSSL")):
            raise missing("openssl and xatro[tls]")
        folder = scratch(self)
        command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem"
        command += " -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        endpoint = "ssl:0:interface=127.0.0.1:privateKey=key.pem:certKey=cert.pem"
        server = Server(self, "--web", endpoint, folder=folder)
        context = ssl.create_default_context(cafile=folder / "cert.pem")
        context.set_alpn_protocols(["h2", "http/1.1"])
        client = HTTPSConnection(
            "127.0.0.1", server.web_port, timeout=WAIT_SECONDS, context=context
        )
        self.addCleanup(client.close)
        client.request("GET", "/schema.json")
        self.assertIn("lobby.join", json.load(client.getresponse())["$defs"])
        self.assertIn(f"The page is on https://127.0.0.1:{server.web_port}/", server.log())
