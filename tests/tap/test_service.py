"""Starting, configuring and stopping the installed server."""

import os
import re
import signal
import socket
import stat
from unittest import SkipTest

import ifaddr
from ifaddr import IP, Adapter
from twisted.internet.testing import MemoryReactor
from twisted.trial.unittest import SynchronousTestCase

from tests.processes import Server, run, scratch, start, wait_until
from xatro.gateways.addresses import room_host
from xatro.tap import Options
from xatro.tap.config import CannotStart
from xatro.tap.ports import Port, endpoint_string

FREE_PORTS = ["--pb", 0, "--web", 0]
SHORT_DEMO = [f"--set=xatrobots.{s}" for s in ("time_limit_seconds=1", "prestart_seconds=0")]


class Starting(SynchronousTestCase):
    def assertCannotStart(self, folder, words, *options):
        for program in (["twistd", "-n", "--pidfile="], ["twistd", "--pidfile="], ["twist"]):
            result = run(folder, *program, "xatrobots", *options)
            (line,) = (result.stdout + result.stderr).splitlines()
            self.assertEqual(result.returncode, 1)
            self.assertIn(words, line)

    def test_a_taken_port(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port = taken.getsockname()[1]
            self.assertCannotStart(scratch(self), f"{port}: Address already in use", "--pb", port)

    def test_a_bad_setting(self):
        self.assertCannotStart(
            scratch(self), "rows must be int from 1", "--set", "xatrobots.rows=0"
        )

    def test_a_folder_that_another_server_holds(self):
        self.assertCannotStart(Server(self).folder, "another server is using", *FREE_PORTS)

    def test_an_empty_data_folder_is_pointed_out(self):
        server = Server(self)
        server.xatro("team", "add", "red")
        server.stop()
        server.start()
        server.wait_for_log("(?s)xatro-data is new and empty.*0 unfinished matches carry on")

    def test_a_real_daemon_holds_its_folder_plays_and_stops_cleanly(self):
        folder = scratch(self)
        self.assertEqual(run(folder, "twistd", "xatrobots", *FREE_PORTS).returncode, 0)
        pid = int((folder / "twistd.pid").read_text())
        try:
            address = (folder / "xatro-data" / "address").read_text().strip()
            arguments = "battleboard", "strong", "--against", "random", "--server", address
            self.assertRegex(run(folder, "xatro", "join", *arguments).stdout, r"Match 1: \S+ wins")
            second = run(folder, "twistd", "-n", "--pidfile=", "xatrobots", *FREE_PORTS)
            self.assertIn("another server", second.stderr)
            self.assertEqual(run(folder, "xatro", "backup", "copy").returncode, 0)
            for path in (folder / "xatro-data", *(folder / "copy").iterdir()):
                self.assertEqual(stat.S_IMODE(path.stat().st_mode) & 0o077, 0, path)
        finally:
            os.kill(pid, signal.SIGTERM)
            wait_until(lambda: not (folder / "twistd.pid").exists(), "the daemon to stop")
        self.assertNotIn("Traceback", (folder / "twistd.log").read_text())
        restored = Server(self, "--data", "copy", folder=folder)
        self.assertIn("strong", restored.xatro("team", "list", "--data", "copy").stdout)
        guest = restored.xatro("join", "1", "random", "--server", restored.address)
        self.assertIn("match 1 has ended", guest.stderr)

    def test_the_demo_logs_a_result_and_its_bots_come_back_after_kill_9(self):
        server = Server(self, "--demo", *SHORT_DEMO)
        server.wait_for_log("Demo match 1: ")
        server.kill()
        server.start()
        server.wait_for_log(r"Match 1 of xatrobots is over: .*\((time-limit|all-pylons)\)")
        server.stop()
        self.assertIn("Server Shut Down.", server.log())
        self.assertNotIn("Traceback", server.log())

    def test_registration_closes_when_a_port_is_not_on_loopback(self):
        server = Server(self, "--pb", "tcp:0")
        self.assertIn("Registration is closed", server.log())
        self.assertIn(f"Broker is on {room_host('0.0.0.0')}:{server.port}.", server.log())
        join = "join", "battleboard", "random", "--against", "random", "--server", server.address
        self.assertIn("set XATRO_TOKEN", server.xatro(*join).stderr)
        team, token = server.xatro("team", "add", "red").stdout.split()
        self.assertIn("wins", server.xatro(*join, "--team", "RED", XATRO_TOKEN=token).stdout)
        join = "join", "battleboard", "random", "--server", server.address, "--team", team
        waiting = start(self, server.folder, "xatro", *join, XATRO_TOKEN=token)
        self.assertIn("waiting for 1 more team", waiting.stdout.readline())
        server.xatro("team", "revoke", "red")
        self.assertIn("not the token of red", waiting.communicate(timeout=30)[0])
        self.assertRegex(server.xatro("team", "list").stdout, r"red\s+revoked")


class Addresses(SynchronousTestCase):
    def test_a_port_on_every_interface_is_given_by_an_address_that_others_can_use(self):
        adapters = [
            Adapter(name, name, [IP(address, 24, name)])
            for name, address in [("docker0", "172.17.0.1"), ("wlan0", "192.168.4.20")]
        ]
        self.patch(ifaddr, "get_adapters", lambda: adapters)
        port = Port(MemoryReactor(), "--web", endpoint_string(None, 8788, lan=True))
        self.assertEqual(
            [port.room_address, port.room_url, port.local_url],
            ["192.168.4.20:8788", "http://192.168.4.20:8788/", "http://127.0.0.1:8788/"],
        )


class TLS(SynchronousTestCase):
    def test_the_client_checks_the_certificate(self):
        folder = scratch(self)
        for name in ("trusted", "other"):
            (folder / name).mkdir()
            certify(folder / f"{name}.key", folder / name / "server.pem")
        endpoint = "ssl:0:interface=127.0.0.1:privateKey=trusted.key:certKey=trusted/server.pem"
        server = Server(self, "--pb", endpoint, folder=folder)

        def join(address):
            return server.xatro(
                "join", "battleboard", "strong", "--against", "random", "--server", address
            )

        self.assertIn("wins", join(f"tls:localhost:{server.port}:trustRoots=trusted").stdout)
        for address, words in [
            (f"tls:localhost:{server.port}:trustRoots=other", "certificate verify failed"),
            (f"tls:127.0.0.1:{server.port}:trustRoots=trusted", "127.0.0.1"),
            (f"ssl:localhost:{server.port}", "checks no certificate"),
        ]:
            refused = join(address)
            self.assertEqual((refused.returncode, refused.stderr.count("\n")), (1, 1), refused)
            self.assertIn(words, refused.stderr)


def certify(key_path, certificate_path):
    """A self-signed certificate for localhost."""
    try:
        from cryptography import x509
        from cryptography.hazmat.primitives import hashes, serialization
        from cryptography.hazmat.primitives.asymmetric import ec
    except ImportError:
        raise SkipTest("the tls extra is not installed") from None
    from datetime import UTC, datetime, timedelta

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")])
    day = timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False)
    pem = serialization.Encoding.PEM
    certificate_path.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    unlocked = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    key_path.write_bytes(key.private_bytes(pem, *unlocked))


class Configuring(SynchronousTestCase):
    def config(self, *arguments, file=None):
        if file is not None:
            self.path = scratch(self) / "server.toml"
            self.path.write_bytes(file.encode())
            arguments = "--config", str(self.path), *arguments
        options = Options()
        options.parseOptions(arguments)
        return options.config

    def test_the_command_line_overrides_the_file(self):
        file = 'pb = 9000\ndata = "d"\n[set.xatrobots]\nrows = 5\ncolumns = 6\n[limits]\nteams = 7'
        config = self.config("--pb", "9001", "--set", "Xatrobots.Rows=2", file=file)
        self.assertEqual((config.pb, config.limits.teams), ("9001", 7))
        self.assertEqual(config.set, {"xatrobots": {"rows": 2, "columns": 6}})
        self.assertEqual(config.data, str(self.path.parent / "d"))

    def test_a_file_from_a_windows_editor(self):
        config = self.config(file="\ufeffLAN = true\r\n\r\n[Xatrobots]\r\nTime-Limit-Seconds = 9")
        self.assertEqual((config.lan, config.set), (True, {"xatrobots": {"time_limit_seconds": 9}}))

    def test_each_mistake_is_named(self):
        for arguments, file, words in [
            (["--set", "rows=3"], None, "GAME.NAME=VALUE"),
            (["--set", "chess.rows=3"], None, "no game 'chess'"),
            (["--set", "xatrobots.row=3"], None, "did you mean rows"),
            (["--registration", "ajar"], None, "'ajar'.*registration"),
            (["--colour"], None, "--colour"),
            (["--config", "absent.toml"], None, "cannot read absent.toml"),
            ([], "pb = ", "cannot read .*server.toml"),
            ([], "[limits]\nteams = -1", "teams cannot be negative"),
            ([], "port = 1", "no option `port`"),
            ([], "[xatrobots]\nrows = 1\ncolumns = 1", "bad setting for xatrobots"),
        ]:
            error = self.assertRaises(CannotStart, self.config, *arguments, file=file)
            self.assertTrue(re.search(words, str(error)), error)

    def test_ports_are_on_loopback_unless_asked(self):
        self.assertEqual(endpoint_string(None, 8787), "tcp:8787:interface=127.0.0.1:backlog=1024")
        self.assertEqual(endpoint_string(None, 8787, lan=True), "tcp:8787:backlog=1024")
        self.assertIn("9000:interface=127.0.0.1", endpoint_string("9000", 8787, lan=True))
