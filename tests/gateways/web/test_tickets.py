"""The ticket in the organiser's link."""

from twisted.trial.unittest import SynchronousTestCase

from tests.gateways.web.client import Client, WebRig
from xatro.host.lobby.tickets import TICKET_SECONDS


class Tickets(SynchronousTestCase):
    def setUp(self):
        self.rig = WebRig(self)
        self.ticket = self.rig.client("organiser").call("newTicket")

    def assertUseless(self, ticket):
        self.assertEqual(self.rig.client().refusal("redeem", ticket).code, "bad-ticket")

    def test_it_is_good_once(self):
        self.rig.clock.advance(TICKET_SECONDS - 1)
        self.assertEqual(self.rig.client().call("redeem", self.ticket), self.rig.token("organiser"))
        self.assertUseless(self.ticket)

    def test_it_expires(self):
        self.rig.clock.advance(TICKET_SECONDS)
        self.assertUseless(self.ticket)

    def test_it_is_no_token_and_a_token_is_no_ticket(self):
        refusal = Client(self.rig).refusal("login", "organiser", self.ticket)
        self.assertEqual(refusal.code, "bad-token")
        self.assertUseless(self.rig.token("organiser"))

    def test_a_team_gets_none(self):
        self.assertEqual(self.rig.client("red").refusal("newTicket").code, "unknown-command")

    def test_one_sent_in_the_clear_from_afar_is_refused_and_spent(self):
        far = Client(self.rig, "10.0.0.2")
        far.call("loginAnonymous")
        self.assertEqual(far.refusal("redeem", self.ticket).code, "insecure-connection")
        self.assertUseless(self.ticket)
