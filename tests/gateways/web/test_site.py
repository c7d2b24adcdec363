import json
import re
from base64 import b64encode
from hashlib import sha256
from random import Random

from twisted.logger import LogLevel, capturedLogs
from twisted.trial.unittest import SynchronousTestCase

from tests.gateways.web.client import HOST, Client, WebRig
from tests.rig import disk_full
from xatro.gateways.web.connection import REQUEST_BYTES


class SiteTests(SynchronousTestCase):
    def setUp(self):
        self.rig = WebRig(self)

    def test_health_follows_the_journal(self):
        status, _, body = self.rig.get("/health", Host="a-container")
        self.assertEqual((status, json.loads(body)["status"]), (200, "ok"))
        red = self.rig.client("red")
        self.rig.journal.before_commit = disk_full
        self.assertEqual(red.refusal("create", "guessing").code, "storage-failed")
        self.assertEqual(self.rig.get("/health")[0], 503)
        self.rig.journal.before_commit = lambda: None
        red.call("create", "guessing")
        self.assertEqual(self.rig.get("/health")[0], 200)

    def test_page_runs_only_its_own_scripts_and_cannot_be_framed(self):
        status, head, body = self.rig.get("/")
        page = body.decode()
        scripts = re.findall(r"<script>(.*?)</script>", page, re.DOTALL)
        hashes = [f"'sha256-{b64encode(sha256(s.encode()).digest()).decode()}'" for s in scripts]
        self.assertEqual(status, 200)
        self.assertIn(f"default-src 'none'; script-src {' '.join(hashes)};", page)
        self.assertIn("frame-ancestors 'none'", head)
        self.assertNotIn("cookie", head.lower())

    def test_a_game_that_cannot_be_loaded_takes_nothing_else_down(self):
        self.rig.games["raiinet"] = object
        names = [game["name"] for game in self.rig.client().call("games")]
        self.assertEqual(("christmas" in names, "raiinet" in names), (True, False))
        self.assertEqual(self.rig.get("/schema.json")[0], 200)
        self.assertEqual(len(self.flushLoggedErrors()), 1)

    def test_no_other_path_is_served(self):
        for path in ("/page/app.js", "/../journal.sqlite", "/health/", "/%00"):
            self.assertEqual(self.rig.get(path)[0], 404, path)
        self.assertEqual(self.rig.get("/socket")[0], 400)

    def test_names_that_cannot_have_been_rebound_are_served(self):
        for host in ("localhost:8788", "[::1]:8788", "192.168.1.9", "games.example:80"):
            self.assertEqual(self.rig.get("/", Host=host)[0], 200, host)

    def test_a_name_pointed_at_this_machine_is_refused(self):
        for host in ("evil.example:8788", "127.0.0.1.evil.example", "", "[", "é"):
            status, _, body = self.rig.get("/", Host=host)
            self.assertEqual(status, 403, host)
            self.assertIn(b"--web-name", body)
        rebound = Client(self.rig, host="evil.example:8788", Origin="http://evil.example:8788")
        self.assertFalse(rebound.accepted)

    def test_only_the_page_itself_or_a_program_opens_the_socket(self):
        self.assertTrue(Client(self.rig).accepted)
        self.assertTrue(Client(self.rig, Origin=f"http://{HOST}").accepted)
        for origin in ("http://evil.example", "http://127.0.0.1:9999", "null", ""):
            self.assertFalse(Client(self.rig, Origin=origin).accepted, origin)

    def test_a_request_that_never_ends_is_cut_off(self):
        connection = self.rig.open()
        head = f"POST / HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: 999999999\r\n\r\n"
        connection.dataReceived(head.encode() + b"x" * REQUEST_BYTES)
        self.rig.clock.advance(0)
        self.assertTrue(connection.transport.disconnecting)

    def test_garbled_requests_and_frames_log_no_error(self):
        handshake = (
            f"GET /socket?a=b HTTP/1.1\r\nHost: {HOST}\r\nOrigin: http://{HOST}\r\nCookie: a=b\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Protocol: a\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        ).encode()
        login = b'{"id": 1, "call": "loginAnonymous"}'
        frames = b"".join(
            bytes([0x80 | kind, 0x80 | len(body), 0, 0, 0, 0]) + body
            for kind, body in [(1, login), (9, b"ping"), (8, b""), (9, b""), (2, login), (8, b"")]
        )
        random = Random(1)
        with capturedLogs() as logged, self.assertNoLogs("websockets", "WARNING"):
            for _ in range(500):
                parts = [bytearray(handshake), bytearray(frames)]
                garbled = random.choice(parts)
                garbled[random.randrange(len(garbled))] = random.randrange(256)
                connection = self.rig.open()
                for part in parts:
                    connection.dataReceived(bytes(part))
                connection.connectionLost()
        self.assertEqual([e for e in logged if e["log_level"] > LogLevel.warn], [])

    def test_an_idle_connection_is_cut_off(self):
        connection = self.rig.open()
        self.rig.clock.advance(self.rig.limits.login_seconds)
        self.assertTrue(connection.transport.disconnecting)
